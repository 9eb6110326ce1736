package codegen

import (
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/example"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/fieldtype"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// shapeRef refers to a shape's schema.
func (d *openAPI) shapeRef(shape *schema.Shape) object {
	members := shape.Fields
	if shape.Kind == schema.Row { // over REST a row has fewer fields than its record, but spells them alike
		members = record.Map(members, func(f *schema.Field) *schema.Field { return d.Shape(shape.Resource).Field(f.Name) })
	}
	return d.component("schemas", naming.Go(shape.Name), func() object { return d.objectSchema(shape, members) })
}

func (d *openAPI) objectSchema(shape *schema.Shape, members []*schema.Field) object {
	input := shape.Kind == schema.Input
	properties, required := object{}, []string{}
	for _, f := range members {
		if input && f.In == "" {
			continue
		}
		properties = with(properties, f.Key(true), withDoc(d.fieldSchema(f, input), example.FieldDoc(f)))
		if f.Required || f.Nullable && !input {
			required = append(required, f.Key(true))
		}
	}
	if answersWrite(d.Schema, shape) {
		properties = d.withReport(properties)
	}
	doc := []string{shape.Doc}
	for _, group := range shape.Needs {
		if shape.Field(group[0]).In == schema.InBody {
			doc = append(doc, "Needs "+example.InCamelCase(strings.Join(group, " or "))+".")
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
	if f.Sparse {
		described = orNull(described)
	}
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
	if f.Type == schema.Object {
		return d.shapeRef(d.ShapeOverREST(f))
	}
	t := fieldtype.Of(f.Type)
	described := fields("type", t.JSON)
	add := func(applies bool, keyword string, value any) {
		if applies {
			described = with(described, keyword, value)
		}
	}
	add(t.Format != "", "format", t.Format)
	add(f.Format == "url", "format", "uri")
	add(t.Pattern != "", "pattern", t.Pattern)
	add(t.JSON == "object", "additionalProperties", true)
	add(f.Min != nil, "minimum", f.Min)
	add(f.Max != nil, "maximum", f.Max)
	add((f.Type == schema.String || f.Type == schema.Text) && input && f.Ref == "" && f.In == schema.InBody, "maxLength", f.LongestText())
	add(f.Enum != nil, "enum", f.Enum)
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
