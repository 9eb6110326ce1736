package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/fieldtype"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// newField finishes a field and remembers where it came from.
func (b *builder) newField(at position, f schema.Field) *schema.Field {
	f.Camel = naming.Camel(f.Name)
	b.origins[&f] = at
	return &f
}

// variant copies a field for use in another shape.
func (b *builder) variant(f *schema.Field, change func(*schema.Field)) *schema.Field {
	copied := *f
	change(&copied)
	return b.newField(b.origins[f], copied)
}

// plainField expands a declaration that stands for exactly one field.
func (b *builder) plainField(d *fieldDecl) *schema.Field {
	f := schema.Field{
		Name: d.name, Aliases: d.Aliases, FixedName: d.FixedName, Doc: d.Doc, Example: d.Example, Default: d.Default,
		Enum: d.Enum, Format: d.Format, Min: d.Min, Max: d.Max, Ref: cmp.Or(d.IDOf, d.SlugOf),
		Required: d.Required, Nullable: d.Nullable, Secret: d.Secret, Unlisted: d.Unlisted, Listed: d.Listed,
	}
	d.show(&f)
	if f.Ref != "" {
		b.resource(d.at, f.Ref)
	}
	if f.Sparse = d.Sparse; d.MeasuresOf != "" {
		f.Enum = slices.Concat(namesOf(b.measuresOf(d.where("measures_of"), d.MeasuresOf)), d.Enum)
	}
	if d.EnumOf != "" {
		f.Enum = b.enumOf(d)
	}
	switch {
	case d.Ref != "" || d.Names != "" || d.Children != "":
		b.add(d.at, "%q: ref, names and children stand alone, and only on a resource; an argument takes id_of or slug_of", d.name)
	case f.Enum != nil && d.Type == "":
		f.Type = schema.Enum
	case f.Enum != nil || d.Type == "":
		b.add(d.at, "%q needs exactly one of type, enum, ref, names and children", d.name)
	default:
		parseType(d.Type, &f)
	}
	if f.Type != "" {
		b.checkKeysFit(d, &f)
	}
	return b.newField(d.at, f)
}

// parseType reads a type such as "book_row[]!".
func parseType(text string, into *schema.Field) {
	text, required := strings.CutSuffix(text, "!")
	into.Required = into.Required || required
	into.Type, into.Of, into.List = schema.Object, "", 0
	for strings.HasSuffix(text, "[]") {
		text = strings.TrimSuffix(text, "[]")
		into.List++
	}
	if named := schema.Type(text); fieldtype.Of(named) != nil && named != schema.Enum && named != schema.Object {
		into.Type = named
	} else {
		into.Of = text
	}
}

func (b *builder) enumOf(d *fieldDecl) []string {
	resource, field, _ := strings.Cut(d.EnumOf, ".")
	if r := b.resource(d.at, resource); r != nil && b.known(d.at, "field", field, namesOf(r.Fields)) {
		return find(r.Fields, field).Enum
	}
	return nil
}

// identityFields are the arguments that name one record.
func (b *builder) identityFields(at position, r *resourceDecl, takesBareSlug bool) []*schema.Field {
	fields := []*schema.Field{b.newField(at, schema.Field{
		Name: r.key() + "_id", Aliases: []string{"id"}, Type: schema.Int, Ref: r.name, Role: schema.Identity, In: schema.InPath,
	})}
	if r.hasSlug() {
		slug := schema.Field{Name: r.key() + "_slug", Type: schema.String, Ref: r.name, Role: schema.Identity, In: schema.InPath}
		if takesBareSlug {
			slug.Aliases = []string{schema.Slug}
		}
		fields = append(fields, b.newField(at, slug))
	}
	return fields
}

// identify makes an input name one record.
func (b *builder) identify(at position, input *schema.Shape, r *resourceDecl, takesBareSlug bool) {
	fields := b.identityFields(at, r, takesBareSlug)
	if len(fields) == 1 {
		fields[0].Required = true
	} else {
		input.Needs = append(input.Needs, fieldNames(fields))
	}
	input.Fields = append(fields, input.Fields...)
}

var controls = map[string]schema.Field{
	schema.DryRun:           {Type: schema.Bool, In: schema.InQuery},
	schema.ExpectedVersion:  {Type: schema.Int, In: schema.InHeader, Doc: "The version you read."},
	schema.ExpectedVersions: {Type: schema.Int, List: 1, In: schema.InBody, Doc: "One for each id."},
	schema.IdempotencyKey:   {Type: schema.String, In: schema.InHeader},
	schema.Version:          {Type: schema.Int, In: schema.InBody, Unlisted: true},
	schema.Clear:            {Type: schema.String, List: 1, Doc: "Names of fields to empty."},
	"cursor":                {Type: schema.String, In: schema.InQuery, Doc: "From the last page."},
	"count":                 {Type: schema.Bool, In: schema.InQuery, Doc: "Adds total."},
	"limit": {
		Type: schema.Int, In: schema.InQuery,
		Min: new(1.0), Max: new(float64(schema.MostPageSize)), Default: mustJSON(schema.DefaultPageSize),
	},
}

func (b *builder) addControls(at position, input *schema.Shape, names ...string) {
	for _, name := range names {
		f := controls[name]
		f.Name, f.Role = name, schema.Control
		input.Fields = append(input.Fields, b.newField(at, f))
	}
}

func fieldNames(fields []*schema.Field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return names
}
