package operation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// talliesByNames groups a large resource's records, or a set of them, by a list of names. The join table has no summed fields, so
// SQLite would look up a row for each pair. This reads those fields from an index instead. It gives nil where it cannot.
func (g grouper) talliesByNames(among *idSet) (tallies, error) {
	if g.field.Storage != schema.Names || g.tx.SQL().Dialect != store.SQLite || g.GapsExpression() == "" {
		return nil, nil //nolint:nilnil // the database then groups them
	}
	span, err := g.spanOfIDs()
	if err != nil || span.size == 0 {
		return nil, err
	}
	amounts, err := g.readAmounts(span, among)
	if err != nil {
		return nil, err
	}
	all, named := tallies{}, make([]bool, span.size)
	var last *tally
	targets := g.amongTargets("target_id")
	err = g.tx.SQL().Each(fmt.Sprintf("SELECT target_id, record_id FROM %q WHERE %s", g.ref.JoinTable, targets), targets.Args, func(rows *store.Rows) error {
		cells, err := rows.Cells()
		if target, at := cells[0].Int, cells[1].Int-span.first; amounts.has(at) {
			if last == nil || last.key != target {
				last = all.of(target, len(g.summed))
			}
			named[at] = true
			last.add(amounts.of(at))
		}
		return err
	})
	last = nil
	for at := range span.size {
		if amounts.has(at) && !named[at] {
			if last == nil {
				last = all.of(nil, len(g.summed))
			}
			last.add(amounts.of(at))
		}
	}
	return all, err
}

// amounts are the summed fields of some records, by their place in a span of ids.
type amounts struct {
	// starts has one more than each record's first place in values, and 0 for an id that is not among them.
	starts []int32
	values []amount
	fields int32
}

type amount struct {
	value   float64
	present bool
}

func (a amounts) has(at int64) bool { return 0 <= at && at < int64(len(a.starts)) && a.starts[at] > 0 }

func (a amounts) of(at int64) []amount { return a.values[a.starts[at]-1:][:a.fields] }

func (g grouper) readAmounts(span idSpan, among *idSet) (amounts, error) {
	a := amounts{starts: make([]int32, span.size), fields: int32(len(g.summed))}
	a.values = make([]amount, 0, span.size*int64(a.fields))
	columns := slices.Concat([]string{"t.id"}, record.Map(g.summed, func(f *schema.Field) string { return "CAST(" + column(f.Name) + " AS REAL)" }))
	where := g.ofWorkspace().And(among.test())
	query := fmt.Sprintf("SELECT %s FROM %q t INDEXED BY %q WHERE %s", strings.Join(columns, ", "), g.Table, g.IndexName(schema.GapsIndex), where)
	err := g.tx.SQL().Each(query, where.Args, func(rows *store.Rows) error {
		cells, err := rows.Cells()
		a.starts[cells[0].Int-span.first] = int32(len(a.values)) + 1
		for _, cell := range cells[1:] {
			a.values = append(a.values, amount{cell.Real, cell.Kind != store.Null})
		}
		return err
	})
	return a, err
}
