package codegen

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/toolset"
)

// Past these limits, MCP clients cut text or drop tools without a word.
const (
	toolSchemaUnder  = 5000
	mostProfileTools = 40
)

// checkCatalog refuses tools that a client would mishandle. The loader has checked names, texts and enums,
// and the rules on a schema's keywords need no check, because toolSchema has no others.
func checkCatalog(s *schema.Schema, all *toolset.Catalog, tools []*mcpTool) error {
	var problems []error
	refuse := func(format string, args ...any) { problems = append(problems, fmt.Errorf(format, args...)) }
	for _, tool := range tools {
		if input, _ := json.Marshal(tool.InputSchema); len(input) >= toolSchemaUnder { // describeTool has encoded it once
			refuse("tool %s: its input schema has %d bytes; keep it under %d, with unlisted or listed", tool.Name, len(input), toolSchemaUnder)
		}
		for _, f := range tool.Op.Output.Fields {
			if tool.Op.Write && slices.Contains(schema.AnswerKeys, f.Name) {
				refuse("tool %s: the field %s of its answer has a name that every write's answer uses", tool.Name, f.Name)
			}
		}
	}
	for _, profile := range s.Profiles {
		// A profile answers only for what it can change: not for the tools in passing, nor for the size of its one family.
		own := slices.DeleteFunc(all.Profile(profile).Tools(nil), func(tool *toolset.Tool) bool { return slices.Contains(s.InPassing, tool.Op.ID) })
		if len(profile.Families) > 1 && len(own) > mostProfileTools {
			refuse("profile %s has %d tools beside those in passing; give it fewer families, for at most %d", profile.Name, len(own), mostProfileTools)
		}
	}
	return errors.Join(problems...)
}
