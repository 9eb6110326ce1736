package spec

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/example"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// addExampleRefs falls back on the first resource.
func (b *builder) addExampleRefs() {
	b.schema.ExampleRefs = b.file.ExampleRefs
	if len(b.file.ExampleRefs) == 0 && len(b.file.Resources) > 0 {
		b.schema.ExampleRefs = []string{b.file.Resources[0].name + ":7"}
	}
	for _, ref := range b.file.ExampleRefs {
		kind, _, _ := strings.Cut(ref, ":")
		b.resource(b.file.where("example_refs"), kind)
	}
}

func (b *builder) exampleKind() string {
	kind, _, _ := strings.Cut(b.schema.ExampleRefs[0], ":")
	return kind
}

// sampleOf is how an example refers to a record of the sample data: by its slug, or else as the first one.
func (b *builder) sampleOf(r *resourceDecl) json.RawMessage {
	if r.hasSlug() && r.Sample != "" {
		return mustJSON(r.Sample)
	}
	if r.hasSlug() {
		return nil
	}
	return mustJSON(1)
}

// completeExamples makes up the examples that creating a record needs, so that any resource has a sample.
func (x *draft) completeExamples() {
	linked := x.decl.ExactlyOne
	if len(linked) == 0 {
		linked = x.decl.AtLeastOne
	}
	hasLink := slices.ContainsFunc(x.members, func(m member) bool { return m.Example != nil && slices.Contains(linked, m.decl.name) })
	for _, m := range x.members {
		declared := m.decl.name != "" && m.decl.Example == nil && m.Storage == schema.Column && !m.ReadOnly
		needed := m.Required && m.Default == nil || m.Name == x.resource.TitleField || !hasLink && len(linked) > 0 && linked[0] == m.decl.name
		switch {
		case !declared || !needed:
		case m.Ref != "":
			m.Example = mustJSON(1)
		case m.Type != schema.Object && m.List == 0 && (m.Type != schema.Enum || len(m.Enum) > 0):
			m.Example = mustJSON(example.Invent(m.Field, "Sample "+x.resource.Label()))
		}
	}
}

// checkExamples reads each example and default as the server would. It needs the linked schema.
func (b *builder) checkExamples() {
	refuse := func(part any, what string, err error) {
		if err != nil {
			b.add(b.origins[part], "the %s of %s would be refused: %s", what, b.describe(part), fault.From(err).Message)
		}
	}
	for _, shape := range b.schema.Shapes {
		for _, f := range shape.Fields {
			if shape.Kind == schema.Input || shape.Kind == schema.Plain {
				refuse(f, "example", readValue(f, f.Example))
				refuse(f, "default", readValue(f, f.Default))
			}
		}
	}
	for _, op := range b.schema.Operations {
		if op.Verb != "" || op.Example == nil || op.Route != nil && op.Route.Transport != "" { // such a route reads its own input
			continue
		}
		sent, err := wire.ParseObject(op.Example)
		if err == nil {
			_, err = wire.Check(op, sent, wire.Dialect{})
		}
		refuse(op, "example", err)
	}
}

func readValue(f *schema.Field, encoded json.RawMessage) error {
	if encoded == nil {
		return nil
	}
	value, err := wire.Parse(encoded)
	if err == nil {
		_, err = wire.Read(f, value)
	}
	return err
}

// exampleFor puts a standard operation's example together from the examples on its fields.
func (x *draft) exampleFor(verb schema.Verb, input *schema.Shape) json.RawMessage {
	r := x.resource
	identity := pair(r.Key+"_id", mustJSON(1))
	if r.HasSlug && x.decl.Sample != "" {
		identity = pair(r.Key+"_slug", x.sampleOf(x.decl))
	}
	ids := pair(r.Key+"_ids", mustJSON([]int{1, 2}))
	change := examplePairs(slices.DeleteFunc(slices.Clone(input.Fields), func(f *schema.Field) bool {
		return f.Ref != "" || f.Type == schema.Object
	}))
	change = change[max(0, len(change)-1):]
	switch verb {
	case schema.List:
		return object(pair("limit", mustJSON(2)))
	case schema.Create, schema.Save:
		return object(examplePairs(input.Fields)...)
	case schema.Update:
		return object(append([]string{identity}, change...)...)
	case schema.BulkCreate:
		one := object(examplePairs(x.contentInput(true).Fields)...)
		return object(pair(r.Plural, json.RawMessage("["+string(one)+"]")))
	case schema.BulkUpdate:
		return object(append([]string{ids}, change...)...)
	case schema.BulkDelete:
		return object(ids)
	default:
		return object(identity)
	}
}

func examplePairs(fields []*schema.Field) (pairs []string) {
	for _, f := range fields {
		if f.Example != nil {
			pairs = append(pairs, pair(f.Name, f.Example))
		}
	}
	return pairs
}

func pair(name string, value json.RawMessage) string {
	return string(mustJSON(name)) + ":" + string(value)
}

func object(pairs ...string) json.RawMessage {
	return json.RawMessage("{" + strings.Join(pairs, ",") + "}")
}
