package docs

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/example"
	"github.com/project-apps/project-apps/internal/engine/fieldtype"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// fieldView is a row of a table of fields. Type and Doc are Markdown.
type fieldView struct {
	Name, Type, Flag, Doc string
	// Also holds the other spellings, and Place says where REST carries the field when not in the body.
	Also  []string
	Place string
}

// fields describes an operation's arguments or, given no operation, an object's fields.
func (b *builder) fields(owner *schema.Shape, fields []*schema.Field, op *schema.Operation) (views []fieldView) {
	for _, f := range fields {
		view := fieldView{Name: f.Key(false), Type: b.typeOf(f), Doc: b.describe(f, b.Schema.Resource(owner.Resource)), Also: slices.Clone(f.Aliases)}
		if f.Key(true) != view.Name && f.In != schema.InPath {
			view.Also = slices.Insert(view.Also, 0, f.Camel)
		}
		switch {
		case f.Required && f.In != "":
			view.Flag = "required"
		case f.ReadOnly && op == nil:
			view.Flag = "read-only"
		}
		if op != nil && op.Route != nil {
			view.Place = map[schema.Location]string{schema.InPath: "{id} in the path", schema.InQuery: "query", "": "MCP only"}[f.In]
		}
		views = append(views, view)
	}
	return views
}

func (b *builder) typeOf(f *schema.Field) string {
	name := fieldtype.Of(f.Type).Label
	switch {
	case f.Type == schema.Object:
		name = b.shapeLink(f.Shape)
		if b.Schema.ShapeOverREST(f).Kind == schema.Row {
			name += " row"
		}
	case f.Format != "" && f.Type == schema.String:
		name += " (" + f.Format + ")"
	}
	if name = strings.Repeat("list of ", f.List) + name; f.Nullable && f.List == 0 && f.In == "" {
		name += " or null"
	}
	return name
}

// recordFieldDocs describe the fields that every record has.
var recordFieldDocs = map[string]string{
	"id": "Made by the server, and never reused.", "created_at": "When it was created.", "updated_at": "When it last changed.",
}

// describe takes the resource that the field belongs to, or nil.
func (b *builder) describe(f *schema.Field, r *schema.Resource) string {
	sentences := []string{cmp.Or(f.Doc, example.FieldDoc(f))}
	add := func(applies bool, sentence string) {
		if applies {
			sentences = append(sentences, sentence)
		}
	}
	if doc := sentences[0]; doc != "" && !strings.HasSuffix(doc, ".") {
		sentences[0] += "."
	}
	if r != nil && f.Role == schema.Data {
		add(sentences[0] == "" && f.ReadOnly, recordFieldDocs[f.Name])
		if ref := r.RefOf(f); ref != nil && len(ref.Follows) > 0 && f.Name == ref.IDField() {
			add(true, "Follows that of the linked "+codeList(ref.Follows, " or ")+".")
		}
	}
	add(len(f.Enum) > 0, "Values: "+codeList(f.Enum, ", ")+".")
	if f.Min != nil {
		add(true, "At least "+strconv.FormatFloat(*f.Min, 'f', -1, 64)+".")
	}
	if f.Max != nil {
		add(true, "At most "+strconv.FormatFloat(*f.Max, 'f', -1, 64)+".")
	}
	add(f.Default != nil && !f.Many, fmt.Sprintf("Default: `%s`.", strings.Trim(string(f.Default), `"`)))
	add(f.Unique, "Unique, whatever the letter case.")
	add(f.Example != nil && f.Ref == "" && f.Type != schema.Object && f.Type != schema.Enum, fmt.Sprintf("Example: `%s`.", f.Example))
	return oneLine(strings.Join(sentences, " "))
}

// needs spells the groups of fields of which one must be sent.
func needs(shape *schema.Shape) string {
	var sentences []string
	for _, group := range shape.Needs {
		sentences = append(sentences, "Needs "+codeList(group, " or ")+".")
	}
	return strings.Join(sentences, " ")
}

func fieldNames(fields []fieldView) string {
	var names []string
	for _, f := range fields {
		names = append(append(names, f.Name), f.Also...)
	}
	return strings.Join(names, " ")
}
