package spec

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/schema"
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
