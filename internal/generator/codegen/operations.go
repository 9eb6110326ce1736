package codegen

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/project-apps/project-apps/internal/engine/schema"
)

// SchemaFile is where the output has the schema.
const SchemaFile = "ops/schema.json"

// generateOperations makes gen/ops: the schema with its alias tables, and an interface for each group
// of custom operations.
func generateOperations(job Job, out *Output) error {
	encoded, err := encodeSchema(job.Schema)
	if err != nil {
		return err
	}
	out.add(SchemaFile, encoded)
	groups := map[string][]*schema.Operation{}
	for _, op := range job.Schema.Operations {
		if op.Handler != "" {
			groups[op.Handler] = append(groups[op.Handler], op)
		}
	}
	data := struct {
		Job
		Groups map[string][]*schema.Operation
	}{job, groups}
	return out.addGo("ops/ops.go", "go/ops.go.tmpl", data, template.FuncMap{
		"arguments": arguments, "argumentType": argumentType, "readArgument": readArgument, "valueType": valueType,
	})
}

// encodeSchema gives each field a line of its own, which keeps diffs readable and the file small.
func encodeSchema(s *schema.Schema) ([]byte, error) {
	marked := *s
	marked.Generated = Marker
	encoded, err := json.Marshal(marked)
	for _, start := range []string{`{"name":`, `{"id":`} {
		encoded = bytes.ReplaceAll(encoded, []byte(","+start), []byte(",\n"+start))
		encoded = bytes.ReplaceAll(encoded, []byte("["+start), []byte("[\n"+start))
	}
	return append(encoded, '\n'), err
}

// arguments leaves out the controls, which the pipeline acts on by itself.
func arguments(op *schema.Operation) []*schema.Field {
	return slices.DeleteFunc(slices.Clone(op.Input.Fields), func(f *schema.Field) bool { return f.Role == schema.Control })
}

func argumentType(f *schema.Field) string {
	argument := *f
	argument.Required = f.Required || f.Default != nil || f.Ref != "" // no record has the id 0
	return goType(&argument, func(*schema.Shape) string { return "wire.Object" })
}

func readArgument(f *schema.Field) string {
	reader, element := "Value", argumentType(f)
	if f.List > 0 {
		reader, element = "Items", strings.TrimPrefix(element, "[]")
	} else if f.Type != schema.Object && strings.HasPrefix(element, "*") {
		reader, element = "Optional", element[1:]
	}
	return fmt.Sprintf("wire.%s[%s](args, %q)", reader, element, f.Name)
}
