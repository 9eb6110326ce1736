package pages

import (
	_ "embed"
	"slices"
	"strings"
	"text/template"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

//go:embed guide.md.tmpl
var guide string

type handlers struct{}

func either(names []string) string { return strings.Join(names, " or ") }

// DescribePageBuilder takes its names, fields and values from the spec.
func (handlers) DescribePageBuilder(tx *operation.Tx) (*model.Prose, error) {
	s := tx.Engine.Schema
	t, err := template.New("guide").Funcs(template.FuncMap{
		"tool":   func(id string) string { return s.Operation(id).Tool },
		"route":  func(id string) string { r := s.Operation(id).Route; return r.Method + " " + s.BasePath + r.Path },
		"fields": func(shape string) string { return describeFields(s.Shape(shape)) },
		"types":  func() []string { return element.Type.Values },
		"type":   describeType,
	}).Parse(guide)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	err = t.Execute(&text, nil)
	return &model.Prose{Text: text.String()}, err
}

func describeFields(shape *schema.Shape) string {
	var described []string
	for _, f := range shape.Fields {
		switch {
		case f.Role == schema.Control:
		case f.Type == schema.Enum && f.Name != element.Type.String():
			described = append(described, f.Name+" ("+strings.Join(f.Enum, ", ")+")")
		default:
			described = append(described, f.Name)
		}
	}
	return strings.Join(described, ", ")
}

func describeType(name string) string {
	kind := elementTypes[name]
	needs := record.Map(kind.needs, field.String)
	if slices.Contains(needs, element.ProductID.String()) {
		needs = append(needs, element.ProductSlug.String())
	}
	text := kind.shows + ". Needs " + either(needs)
	if len(kind.takes) > 0 {
		text += "; takes " + strings.Join(record.Map(kind.takes, field.String), " and ")
	}
	return text + "."
}
