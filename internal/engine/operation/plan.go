package operation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// A page can be found in two ways: by walking an index that has the list's order and testing each record, or by gathering
// all that one filter matches and sorting it. Walking suits common values and gathering rare ones. Neither database knows
// which it faces, so the planner tries both in growing steps, and costs a small multiple of the better one.
const (
	leastWindow = 64
	mostWindow  = 16_000
	stepGrowth  = 4
	// gatherRatio is how many records are worth gathering to avoid walking one more window.
	gatherRatio = 8
	// Once every filter has this many records, PostgreSQL plans well by itself, and SQLite does better to read a wide index than rows.
	manyRecords = 3000
)

// planner chooses the indexes that answer a list.
type planner struct {
	reader
	terms []term
	// census, if there is one, knows the records that pass all terms.
	census Census
}

// add takes a term in. Two bounds of one field become one term, which its index serves as one range.
func (p *planner) add(t term) {
	at := slices.IndexFunc(p.terms, func(other term) bool { return other.field == t.field && other.own })
	switch {
	case t.test.SQL == "":
	case !t.own || at < 0:
		p.terms = append(p.terms, t)
	case t.empty != p.terms[at].empty: // a value and none
		p.terms = append(p.terms, term{test: t.test, seek: Where("FALSE")})
	default:
		p.terms[at].test, p.terms[at].seek = p.terms[at].test.And(t.test), p.terms[at].seek.And(t.test)
		if p.terms[at].filters != nil && t.filters != nil {
			p.terms[at].filters = append(p.terms[at].filters, t.filters...)
		} else {
			p.terms[at].filters = nil
		}
	}
}

// route is a condition that matches a list's records, with the index to find them by. An empty index leaves the choice to the database.
type route struct {
	index string
	where Condition
	// orderedBy is the field in whose order the records will be found, if that is known.
	orderedBy *schema.Field
	// collected is set where the records are known, and so many that reading a whole index is quicker than looking them up.
	collected *idSet
	// count is set where finding the route has counted the records.
	count *int64
}

// from is the table in a query. SQLite has no statistics, and would rather read all of an index that has every column than look rows up.
func (p planner) from(index string) string {
	if index == "" || p.tx.SQL().Dialect == store.Postgres {
		return fmt.Sprintf("%q t", p.Table)
	}
	return fmt.Sprintf("%q t INDEXED BY %q", p.Table, index)
}

// none stands for no term.
const none = -1

// testsBut joins the tests of all terms but one. Ids, if any, are the only records that will be tested.
func (p planner) testsBut(served int, ids []int64) (tests Condition) {
	for at, t := range p.terms {
		switch {
		case at == served:
		case t.testAmong != nil && len(ids) > 0:
			tests = tests.And(t.testAmong(ids))
		default:
			tests = tests.And(t.test)
		}
	}
	return tests
}

// guide is the term whose index has the order too, or none.
func (p planner) guide(o order) int {
	if o.field != nil {
		return slices.IndexFunc(p.terms, func(t term) bool { return t.field == o.field && t.own })
	}
	// An enum has few values, so any other filter is likely to be narrower.
	if at := slices.IndexFunc(p.terms, func(t term) bool { return t.inOrder && (t.field == nil || t.field.Type != schema.Enum) }); at >= 0 {
		return at
	}
	return slices.IndexFunc(p.terms, func(t term) bool { return t.inOrder })
}

// queries gives conditions, each with its order, that select the first records of the stretches when they are read in turn.
func (p planner) queries(o order, stretches []stretch, wanted int) (queries []Condition, err error) {
	guide := p.guide(o)
	if guide != none && o.field != nil {
		stretches = slices.DeleteFunc(stretches, func(s stretch) bool { return s.empty != p.terms[guide].empty })
		for at := range stretches {
			if p.terms[guide].inOrder { // all have one value, which SQLite would not notice of an expression
				stretches[at].orderBy = o.byID()
			}
		}
	}
	if len(stretches) == 0 {
		return nil, nil
	}
	if p.hasNoChoice(guide) {
		var served Condition
		if guide != none {
			served = p.terms[guide].seek
		}
		for _, s := range stretches {
			queries = append(queries, s.where.And(served, opaque(p.testsBut(guide, nil))).followedBy(s.orderBy))
		}
		return queries, nil
	}
	ids, err := p.race(o, &walk{planner: p, guide: guide, stretches: slices.Clone(stretches)}, stretches, wanted)
	if len(ids) == 0 || err != nil {
		return nil, err
	}
	return []Condition{Where(p.tx.SQL().In("t.id", ids)).followedBy(o.unindexed())}, nil
}

// hasNoChoice reports whether just one index fits, and the database is sure to take it. PostgreSQL's plan for any value
// would pass a filter's index by for the order's.
func (p planner) hasNoChoice(guide int) bool {
	for at, t := range p.terms {
		if t.indexed() && (at != guide || t.seek.SQL == "" || p.tx.SQL().Dialect == store.Postgres) {
			return false
		}
	}
	return true
}

func (p planner) race(o order, w *walk, stretches []stretch, wanted int) (found []int64, err error) {
	if len(p.terms) == 1 && w.guide != none {
		return w.next(wanted)
	}
	triedCollecting := false
	for window := max(2*wanted, leastWindow); len(found) < wanted && len(w.stretches) > 0; window *= stepGrowth {
		narrowest, err := p.narrowest(w.guide, gatherRatio*window)
		if err != nil {
			return nil, err
		}
		// The next step may read many rows. Testing a set in the order's index reads none.
		if !triedCollecting && (window > manyRecords || narrowest != none && gatherRatio*window > manyRecords) {
			triedCollecting = true
			if set, err := p.collect(); err != nil {
				return nil, err
			} else if set != nil {
				return (&walk{planner: p, guide: w.guide, stretches: stretches, among: set}).next(wanted)
			}
		}
		if narrowest != none {
			return p.gather(p.through(narrowest), o, stretches, wanted)
		}
		if gatherRatio*window > manyRecords {
			if p.tx.SQL().Dialect == store.Postgres {
				return p.leaveToPostgres(stretches, wanted)
			}
			if wide, exists := p.throughWideIndex(o.field); exists {
				return p.gather(wide, o, stretches, wanted)
			}
		}
		ids, err := w.next(min(window, mostWindow))
		if err == nil {
			ids, err = p.sift(w.guide, ids)
		}
		if err != nil {
			return nil, err
		}
		found, window = append(found, ids...), min(window, 1<<24)
	}
	return found[:min(len(found), wanted)], nil
}

// plainly matches the list's records in a way that leaves the database every choice. It is for when no term has few records.
func (p planner) plainly() Condition {
	where := p.ofWorkspace()
	for _, t := range p.terms {
		switch {
		case t.whenCommon.SQL != "":
			where = where.And(t.whenCommon)
		case t.indexed():
			where = where.And(t.found())
		default:
			where = where.And(t.test)
		}
	}
	return where
}

func (p planner) leaveToPostgres(stretches []stretch, wanted int) (found []int64, err error) {
	for _, s := range stretches {
		more, err := p.numbers(p.selectIDs("", p.plainly().And(s.where)).followedBy(s.orderBy+" LIMIT ?", wanted-len(found)))
		if found = append(found, more...); err != nil || len(found) == wanted {
			return found, err
		}
	}
	return found, nil
}

// idsOf is a query of the ids that a term's index finds.
func (p planner) idsOf(t term) Condition {
	if t.elsewhere.SQL != "" {
		return t.elsewhere
	}
	return p.selectIDs(t.index, t.seek)
}

func (p planner) selectIDs(index string, where Condition) Condition {
	return Where("SELECT t.id FROM "+p.from(index)+" WHERE "+where.String(), where.Args...)
}

func (p planner) numbers(query Condition) ([]int64, error) {
	return store.Column[int64](p.tx.SQL(), query.SQL, p.tx.SQL().PlannedAnew(query.Args)...)
}

func (p planner) countOf(query Condition) (count int64, err error) {
	err = p.tx.SQL().Row("SELECT count(*) FROM ("+query.SQL+") AS counted", p.tx.SQL().PlannedAnew(query.Args)...).Scan(&count)
	return count, err
}

// narrowest is the term, apart from one, with the fewest records, if those are fewer than a bound. It reads only indexes.
func (p planner) narrowest(but, bound int) (int, error) {
	best := none
	for at, t := range p.terms {
		if at == but || !t.indexed() {
			continue
		}
		count, err := p.countOf(p.idsOf(t).followedBy("LIMIT ?", bound))
		if err != nil {
			return none, err
		}
		if int(count) < bound {
			best, bound = at, int(count)
		}
	}
	return best, nil
}

// through matches the list's records by way of one term's index.
func (p planner) through(at int) route {
	return route{index: p.terms[at].index, where: p.terms[at].found().And(opaque(p.testsBut(at, nil)))}
}

// throughWideIndex matches the list's records by way of an index of several columns that has all that the terms test, and one more
// field if that is not nil.
func (p planner) throughWideIndex(also *schema.Field) (_ route, exists bool) {
	for _, columns := range p.Indexes {
		held, first := slices.Concat(columns, p.Carried(columns)), p.Record.Field(columns[0])
		lacks := func(f *schema.Field) bool { return f == nil || !slices.Contains(held, f.Name) }
		if len(columns) == 1 || also != nil && lacks(also) || slices.ContainsFunc(p.terms, func(t term) bool { return lacks(t.field) }) {
			continue
		}
		if at := slices.IndexFunc(p.terms, func(t term) bool { return t.field == first && t.own }); at != none {
			return route{index: p.IndexName(columns...), where: p.through(at).where, orderedBy: first}, true
		}
		if !first.Nullable { // the index has every record
			return route{index: p.IndexName(columns...), where: p.ofWorkspace().And(opaque(p.testsBut(none, nil))), orderedBy: first}, true
		}
	}
	return route{}, false
}

func (p planner) gather(r route, o order, stretches []stretch, wanted int) ([]int64, error) {
	var either []string
	var args []any
	for _, s := range stretches {
		either, args = append(either, s.where.String()), append(args, s.where.Args...)
	}
	onward := Where("("+strings.Join(either, " OR ")+")", args...)
	return p.numbers(p.selectIDs(r.index, r.where.And(opaque(p.ofWorkspace().And(onward)))).followedBy(o.unindexed()+" LIMIT ?", wanted))
}

// sift keeps, in their order, the ids that pass every test but the guide's.
func (p planner) sift(guide int, ids []int64) ([]int64, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	sorted := slices.Sorted(slices.Values(ids))
	passed, err := p.numbers(p.selectIDs("", Where(p.tx.SQL().In("t.id", sorted)).And(opaque(p.testsBut(guide, sorted)))))
	slices.Sort(passed)
	return slices.DeleteFunc(ids, func(id int64) bool { _, ok := slices.BinarySearch(passed, id); return !ok }), err
}
