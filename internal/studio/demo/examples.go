package demo

import (
	"fmt"
	"slices"

	"github.com/project-apps/project-apps/internal/engine/example"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// samplesOfEach is two because the examples of bulk operations name the first two records.
const samplesOfEach = 2

// creations lists the create operations, each after those of the resources that it refers to.
func creations(s *schema.Schema) (ordered []*schema.Operation) {
	var seen []*schema.Resource
	var visit func(*schema.Resource)
	visit = func(r *schema.Resource) {
		if slices.Contains(seen, r) {
			return
		}
		seen = append(seen, r)
		for _, ref := range r.Refs {
			visit(ref.Target)
		}
		if create := s.OperationOn(r, schema.Create); create != nil {
			ordered = append(ordered, create)
		}
	}
	for _, r := range s.Resources {
		visit(r)
	}
	return ordered
}

// addFromExample gives a resource that the story leaves out its records, from the examples in the spec.
func (s *studio) addFromExample(tx *operation.Tx, create *schema.Operation) error {
	r := create.Resource
	if held, err := holdsAny(tx, r); held || err != nil {
		return err
	}
	for number := 1; number <= samplesOfEach; number++ {
		call := map[string]any{}
		for _, arg := range example.Arguments(create) {
			call[arg.Name] = arg.Value
			// The example itself must still be free to run.
			if f := create.Input.Field(arg.Name); f.Unique && f.Type == schema.String {
				call[arg.Name] = fmt.Sprint(arg.Value, "-", number)
			}
		}
		if slug, named := example.IdentityOf(tx.Engine.Schema, r).Get(r.Key + "_slug"); named && number == 1 {
			call[schema.Slug] = slug
		}
		if err := s.run(tx, create, call); err != nil {
			return err
		}
	}
	return nil
}
