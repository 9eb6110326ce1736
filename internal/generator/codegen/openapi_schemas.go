package codegen

import (
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/example"
	"github.com/project-apps/project-apps/internal/engine/fault"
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
		return d.shapeRef(d.ShapeOverREST(f))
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
