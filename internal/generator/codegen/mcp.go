package codegen

import (
	"errors"
	"strconv"
	"strings"
	"text/template"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/toolset"
	"github.com/project-apps/project-apps/internal/generator/spec"
)

// generateMCP makes gen/mcp: the surface's types in both casings, each tool's encoded definition, and
// a snapshot of the catalogue for review.
func generateMCP(job Job, out *Output) error {
	tools, err := describeTools(job.Schema)
	if err != nil {
		return err
	}
	definitions := definitionsOf(tools)
	all := toolset.New(job.Schema, definitions)
	if err := checkCatalog(job.Schema, all, tools); err != nil {
		return err
	}
	data := struct {
		Job
		Tools       []*mcpTool
		Definitions []toolset.Definition
		Catalog     *toolset.Catalog
	}{job, tools, definitions, all}
	snapshot, err := render("mcp/catalog.md.tmpl", data, template.FuncMap{
		"marker": func() string { return Marker },
		"cost":   func(p *schema.Profile) toolset.Cost { return all.Profile(p).Cost(nil, false) },
	})
	out.add("mcp/catalog.md", snapshot)
	camel := &Output{Files: map[string][]byte{}}
	err = errors.Join(err,
		generateDTOs(surface{Job: job, Name: "mcp", CompactRows: true, DeclaresTypes: true}, out),
		generateDTOs(surface{Job: job, Name: "camel", Camel: true, CompactRows: true, DeclaresTypes: true}, camel),
		out.addGo("mcp/tools.go", "mcp/tools.go.tmpl", data, template.FuncMap{"literal": goLiteral}),
	)
	for file, content := range camel.Files {
		out.add("mcp/"+file, content)
	}
	return err
}

// toolCatalog is the catalogue that the server will have, for the other targets to describe.
func toolCatalog(s *schema.Schema) (*toolset.Catalog, error) {
	tools, err := describeTools(s)
	return toolset.New(s, definitionsOf(tools)), err
}

// describeTools orders tools by family, so that related ones stand together and the ones in every slice come first.
func describeTools(s *schema.Schema) ([]*mcpTool, error) {
	counter := codec.NewCl100kBase()
	var tools []*mcpTool
	var problems []error
	for _, family := range s.Families {
		for _, op := range s.Operations {
			if op.Tool != "" && op.Family == family.Name {
				tool, err := describeTool(op, toolTitle(strings.TrimPrefix(op.Tool, s.ToolPrefix)), counter.Count)
				tools, problems = append(tools, tool), append(problems, spec.Blame(op, err))
			}
		}
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	return tools, nil
}

func definitionsOf(tools []*mcpTool) []toolset.Definition {
	definitions := make([]toolset.Definition, len(tools))
	for i, tool := range tools {
		definitions[i] = tool.Definition
	}
	return definitions
}

func goLiteral(text string) string {
	if strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}
