package operation

import (
	"slices"

	"github.com/project-apps/project-apps/internal/engine/record"
)

// Filter is one test of a list, as a Census is told of it.
type Filter struct {
	// Column is a field's, or a reference's id's.
	Column string
	// Compare is =, >= or <=. Without it, the test is that the field is empty.
	Compare string
	Value   any
}

// Census is what derived data knows of the records that pass some filters. It serves a resource with too many rows to give each
// filter an index.
type Census interface {
	Count() int64
	// CountBy counts by a column, whose values it gives as int64, string or nil. It gives nil for one that it does not know.
	CountBy(column string) map[any]int64
	// IDs lists the records. It is asked only when they are few.
	IDs() ([]int64, error)
	// Bounds are further filters that all of the records pass, and that an index serves.
	Bounds() []Filter
}

// AddCensus gives the resource's lists a Census. Take gives nil for filters that it does not know.
func (r Resource[M]) AddCensus(e *Engine, take func(*Tx, []Filter) (Census, error)) {
	e.table(r.String()).hooks.census = take
}

// takeCensus takes the resource's, if it has one that can be told of every term.
func (p *planner) takeCensus() (err error) {
	if p.hooks.census == nil || slices.ContainsFunc(p.terms, func(t term) bool { return t.filters == nil }) {
		return nil
	}
	p.census, err = p.hooks.census(p.tx, slices.Concat(record.Map(p.terms, func(t term) []Filter { return t.filters })...))
	return err
}

func (p planner) hasUnindexedTerm() bool {
	return slices.ContainsFunc(p.terms, func(t term) bool { return !t.indexed() })
}

// narrowByCensus says where to look for the records of a term that has no index.
func (p *planner) narrowByCensus(o order) error {
	if p.census == nil || !p.hasUnindexedTerm() {
		return nil
	}
	if p.census.Count() <= manyRecords {
		ids, err := p.census.IDs()
		p.terms = []term{p.listedTerm(ids)}
		return err
	}
	// Only a bound whose index has the order helps: it shortens the walk. Any other would be one more term with many records.
	for _, bound := range p.census.Bounds() {
		switch f := p.Record.Field(bound.Column); {
		case p.RefOf(f) != nil && o.field == nil && p.guide(o) == none:
			p.add(p.referenceTerm(p.RefOf(f), bound.Value.(int64)))
		case f == o.field && !slices.ContainsFunc(p.terms, func(t term) bool { return t.has(bound.Column, bound.Compare) }):
			p.add(p.comparingTerm(f, bound.Compare, bound.Value))
		}
	}
	return nil
}

func (t term) has(column, relation string) bool {
	return slices.ContainsFunc(t.filters, func(f Filter) bool { return f.Column == column && f.Compare == relation })
}

// talliesByCensus is nil without a census that knows the field.
func (g grouper) talliesByCensus(census Census) tallies {
	if census == nil || len(g.summed) > 0 {
		return nil
	}
	counts := census.CountBy(g.field.Name)
	if counts == nil {
		return nil
	}
	all := make(tallies, len(counts))
	for key, count := range counts {
		all.of(key, 0).count = count
	}
	return all
}
