package codegen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// shapeRef refers to a shape's schema. Over REST a row is the whole record.
func (d *openAPI) shapeRef(shape *schema.Shape) object {
	if shape.Kind == schema.Row {
		shape = d.Shape(shape.Resource)
	}
	return d.component("schemas", naming.Go(shape.Name), func() object { return d.objectSchema(shape, shape.Fields) })
}

func (d *openAPI) objectSchema(shape *schema.Shape, members []*schema.Field) object {
	input := shape.Kind == schema.Input
	properties, required := object{}, []string{}
	for _, f := range members {
		if input && f.In == "" {
			continue
		}
		properties = with(properties, f.Key(true), withDoc(d.fieldSchema(f, input), fieldDoc(f)))
		if f.Required || f.Nullable && !input {
			required = append(required, f.Key(true))
		}
	}
	if answersWrite(d.Schema, shape) {
		properties = with(properties, naming.Camel(schema.DryRun), fields("type", "boolean",
			"description", "True in the answer to a dry run, which stores nothing and leaves out the ids that it would have made."))
	}
	doc := []string{shape.Doc}
	for _, group := range shape.Needs {
		if shape.Field(group[0]).In == schema.InBody {
			doc = append(doc, "Needs "+inCamelCase(strings.Join(group, " or "))+".")
		}
	}
	described := with(withDoc(fields("type", "object"), strings.Join(doc, " ")), "properties", properties)
	if len(required) > 0 {
		described = with(described, "required", required)
	}
	return described
}

// fieldSchema describes a field's values.
func (d *openAPI) fieldSchema(f *schema.Field, input bool) object {
	described := d.itemSchema(f, input)
	lists := f.List
	if f.Many {
		lists = 1
	}
	for range lists {
		if described = fields("type", "array", "items", described); input {
			described = with(described, "maxItems", schema.MostItems)
		}
	}
	if f.Nullable {
		described = orNull(described)
	}
	if input && f.Default != nil && !f.Many {
		described = with(described, "default", f.Default)
	}
	if f.Example != nil && f.Type != schema.Object {
		described = with(described, "examples", []any{f.Example})
	}
	return described
}

func (d *openAPI) itemSchema(f *schema.Field, input bool) object {
	switch f.Type {
	case schema.Object:
		return d.shapeRef(f.Shape)
	case schema.Enum:
		return fields("type", "string", "enum", f.Enum)
	case schema.Int:
		return withBounds(fields("type", "integer", "format", "int64"), f)
	case schema.Float:
		return withBounds(fields("type", "number", "format", "double"), f)
	case schema.Decimal:
		return fields("type", "string", "pattern", `^-?[0-9]+(\.[0-9]+)?$`)
	case schema.Bool:
		return fields("type", "boolean")
	case schema.Date:
		return fields("type", "string", "format", "date")
	case schema.Time:
		return fields("type", "string", "format", "date-time")
	case schema.JSON, schema.Values, schema.Record:
		return fields("type", "object", "additionalProperties", true)
	case schema.Bytes:
		return fields("type", "string", "format", "binary")
	}
	text := fields("type", "string")
	if f.Format == "url" {
		text = with(text, "format", "uri")
	}
	if input && f.Ref == "" && f.In == schema.InBody {
		text = with(text, "maxLength", f.LongestText())
	}
	return text
}

func withBounds(described object, f *schema.Field) object {
	if f.Min != nil {
		described = with(described, "minimum", *f.Min)
	}
	if f.Max != nil {
		described = with(described, "maximum", *f.Max)
	}
	return described
}

func orNull(described object) object {
	if described[0].Name != "type" {
		return fields("anyOf", []any{described, fields("type", "null")})
	}
	described = slices.Clone(described)
	described[0].Value = []any{described[0].Value, "null"}
	if last := &described[len(described)-1]; last.Name == "enum" {
		var values []any
		for _, value := range last.Value.([]string) {
			values = append(values, value)
		}
		values = append(values, nil)
		last.Value = values
	}
	return described
}

func withDoc(described object, doc string) object {
	if doc = strings.TrimSpace(doc); doc == "" {
		return described
	}
	return with(described, "description", doc)
}

// standardDocs describe the fields that every spec has, where the spec itself says nothing.
var standardDocs = map[string]string{
	schema.DryRun:  "Answer as the write would, and store nothing.",
	schema.Version: "Grows with each change. Sent back with a write, it keeps that write from overwriting a later one.",
	schema.Slug:    "A short name for addresses, made from the title when it is not given.",
	"query":        "Words to find, in any form and letter case.",
	"sort":         "The field to order by, with - for descending. Newest first by default.",
	"limit":        "The most items to answer with.",
	"cursor":       "The nextCursor of the page before.",
	"count":        "Add the total number of matches.",
}

func fieldDoc(f *schema.Field) string {
	if f.Doc != "" {
		return inCamelCase(f.Doc)
	}
	target := naming.Camel(f.Target)
	switch {
	case f.Compare == ">=":
		return "Only those whose " + target + " is this or later."
	case f.Compare == "<=":
		return "Only those whose " + target + " is this or earlier."
	case f.Many && f.Default != nil:
		return fmt.Sprintf("Only those whose %s is one of these: %s by default, and %q for any.", target, f.Default, schema.All)
	case f.Many:
		return "Only those whose " + target + " is one of these."
	case f.Role == schema.Filter && f.List > 0:
		return "Only those with these " + target + "."
	case f.Role == schema.Filter:
		return "Only those with this " + target + "."
	case f.Type == schema.Decimal:
		return "An exact decimal."
	case f.Ref != "" && f.List == 0 && f.Type == schema.Int:
		return "The " + naming.Words(f.Ref) + "'s id."
	case f.Ref != "" && f.List == 0:
		return "The " + naming.Words(f.Ref) + "'s slug."
	case f.Role == schema.Control, f.Storage == schema.Column && (f.Name == schema.Slug || f.Name == schema.Version), f.In == schema.InQuery:
		return standardDocs[f.Name]
	}
	return ""
}

// inCamelCase respells the field names in a sentence.
func inCamelCase(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		words[i] = naming.Camel(word)
	}
	return strings.Join(words, " ")
}

func (d *openAPI) errorRef() object {
	text, texts := fields("type", "string"), fields("type", "array", "items", fields("type", "string"))
	detail := d.component("schemas", "ErrorDetail", func() object {
		return fields("type", "object", "description", "One more invalid field.", "required", []string{"jsonPath", "message"},
			"properties", fields("jsonPath", text, "message", text, "validEnumValues", texts))
	})
	return d.component("schemas", "Error", func() object {
		var codes []fault.Code
		for _, entry := range fault.Catalogue {
			codes = append(codes, entry.Code)
		}
		return fields("type", "object", "description", "The envelope of every failure.", "required", []string{"status", "code", "message", "hint"},
			"properties", fields(
				"status", fields("type", "string", "enum", []string{"error"}),
				"code", fields("type", "string", "enum", codes),
				"message", fields("type", "string", "description", "What went wrong."),
				"hint", fields("type", "string", "description", "What to do next."),
				"jsonPath", fields("type", "string", "description", "The field at fault."),
				"validEnumValues", texts,
				"details", fields("type", "array", "items", detail),
				"error", fields("type", "string", "description", "Only with the status 401."),
			))
	})
}
