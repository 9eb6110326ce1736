package operation

import (
	"slices"

	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// whole finds all of the list's records, for a count or for groups by a field.
func (p planner) whole(groupedBy *schema.Field) (route, error) {
	isPostgres := p.tx.SQL().Dialect == store.Postgres
	indexed := slices.DeleteFunc(slices.Clone(p.terms), func(t term) bool { return !t.indexed() })
	if len(indexed) == 0 {
		return route{where: p.plainly()}, nil
	}
	if len(p.terms) == 1 && isPostgres {
		return p.through(0), nil
	}
	for bound := gatherRatio * leastWindow; ; bound *= gatherRatio {
		at, err := p.narrowest(none, bound)
		if err != nil {
			return route{}, err
		}
		if at == none && bound > manyRecords {
			if isPostgres {
				return route{where: p.plainly()}, nil
			}
			// An index has a rank in place of its value, which groups need.
			if wide, exists := p.throughWideIndex(groupedBy); exists && (groupedBy == nil || len(groupedBy.Rank) == 0) {
				return wide, nil
			}
			if bound <= manyRecords*gatherRatio && p.Large { // the first time only
				if set, err := p.collect(); err != nil || set != nil {
					return p.throughSet(set), err
				}
			}
			if len(indexed) == 1 {
				at = slices.IndexFunc(p.terms, term.indexed)
			}
		}
		if at != none {
			return p.through(at), nil
		}
	}
}

func (p planner) throughSet(set *idSet) route {
	switch {
	case set == nil:
		return route{}
	case set.count < set.size/entriesPerRow:
		return route{where: p.listedTerm(set.ids()).test, count: &set.count}
	}
	return route{where: p.ofWorkspace().And(set.test()), collected: set, count: &set.count}
}

func (p planner) count() (*int64, error) {
	if p.census != nil {
		return new(p.census.Count()), nil
	}
	if len(p.terms) == 1 && p.terms[0].indexed() {
		count, err := p.countOf(p.idsOf(p.terms[0]))
		return &count, err
	}
	all, err := p.whole(nil)
	if err != nil {
		return nil, err
	}
	if all.count != nil {
		return all.count, nil
	}
	count, err := p.countOf(p.selectIDs(all.index, all.where))
	return &count, err
}
