package operation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/search"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// term is one filter of a list. It can test a record, and may have an index that finds just the records which pass.
type term struct {
	test Condition
	// testAmong, if set, is a cheaper test for when only some ids are in question.
	testAmong func(ids []int64) Condition
	// filters say what the test is, if a Census could be told.
	filters []Filter
	// words is set for a search, whose index reads all of a word's entries before it gives one.
	words *search.Query
	// At most one of these is set. Seek is a condition that one of the table's own indexes serves; elsewhere is a query of ids.
	seek, elsewhere Condition
	// whenCommon, if set, is a better way than elsewhere to give PostgreSQL a term that has many records.
	whenCommon Condition
	// index names the index that seek is meant for, where the database might take another.
	index string
	// inOrder means that the index gives the ids in order.
	inOrder bool
	// field is what the test is about, if just one. With own, seek is on that field's index; with empty, it looks for no value there.
	field      *schema.Field
	own, empty bool
}

func (t term) indexed() bool { return t.seek.SQL != "" || t.elsewhere.SQL != "" }

// found matches the term's records in a way that makes the database use its index.
func (t term) found() Condition {
	if t.elsewhere.SQL != "" {
		return Where("t.id IN ("+t.elsewhere.SQL+")", t.elsewhere.Args...)
	}
	return t.seek
}

// opaque keeps a query's planner from using any index for a condition.
func opaque(c Condition) Condition {
	if c.SQL == "" {
		return c
	}
	return Where("CASE WHEN "+c.SQL+" THEN TRUE ELSE FALSE END", c.Args...)
}

func (r reader) ofWorkspace() Condition { return Where("t.workspace_id = ?", r.tx.WorkspaceID()) }

// fieldTerm is a test of one field, which its index serves if it has one.
func (r reader) fieldTerm(f *schema.Field, test Condition, oneValue bool) term {
	t := term{test: test, field: f}
	for _, columns := range r.Indexes {
		if columns[0] == f.Name {
			t.seek, t.own, t.inOrder = r.ofWorkspace().And(test), true, t.inOrder || oneValue && len(columns) == 1
			if t.index == "" || len(columns) == 1 {
				t.index = r.IndexName(columns...)
			}
		}
	}
	return t
}

// comparingTerm matches the records whose field stands in a relation to a value.
func (r reader) comparingTerm(f *schema.Field, relation string, value any) term {
	t := r.fieldTerm(f, comparing(f, relation, value), relation == "=")
	t.filters = []Filter{{f.Name, relation, value}}
	return t
}

// referenceTerm matches the records whose reference points at an id.
func (r reader) referenceTerm(ref *schema.Ref, id int64) term {
	if ref.JoinTable != "" {
		// PostgreSQL would turn EXISTS into a table of all of the target's records.
		const has = "(SELECT 1 FROM %q WHERE record_id = t.id AND target_id = ?) IS NOT NULL"
		ids := Where(fmt.Sprintf("SELECT record_id AS id FROM %q WHERE target_id = ?", ref.JoinTable), id)
		return term{test: Where(fmt.Sprintf(has, ref.JoinTable), id), elsewhere: ids, inOrder: true}
	}
	test, filters := Where(column(ref.IDField())+" = ?", id), []Filter{{ref.IDField(), "=", id}}
	if ref.LeadsANaturalKey() { // whose index has no workspace; the target was looked for in the caller's
		return term{test: test, filters: filters, seek: test}
	}
	return term{
		test: test, filters: filters, seek: r.ofWorkspace().And(test), index: r.IndexName(ref.IDField()), inOrder: true, field: r.Record.Field(ref.IDField()),
	}
}

// listedTerm matches some of the workspace's records by their ids.
func (r reader) listedTerm(ids []int64) term {
	listed := Where(r.tx.SQL().In("t.id", record.NeverNil(ids)))
	return term{test: listed, elsewhere: Where(fmt.Sprintf("SELECT t.id FROM %q t WHERE %s", r.Table, listed.SQL), listed.Args...)}
}

// enumTerm matches an enum's values, each of which may be the name of a group of them.
func (r reader) enumTerm(f *schema.Field, named []string) term {
	if len(named) == 0 || slices.Contains(named, schema.All) && !slices.Contains(f.Enum, schema.All) {
		return term{}
	}
	var values []any
	for _, value := range f.Enum {
		if slices.ContainsFunc(named, func(name string) bool { return name == value || slices.Contains(f.Groups[name], value) }) {
			values = append(values, sortValue(f, value))
		}
	}
	return r.fieldTerm(f, among(f.SortExpression(), values), len(values) == 1)
}

func among[T any](expression string, values []T) Condition {
	if len(values) == 0 {
		return Where("1 = 0") // beside FALSE, SQLite forgets the condition that lets it use a partial index
	}
	return Where(expression+" IN (?"+strings.Repeat(", ?", len(values)-1)+")", record.Map(values, func(value T) any { return value })...)
}

// emptyTerm matches the records in which a field is empty.
func (r reader) emptyTerm(f *schema.Field) (term, error) {
	if f.Sort && f.Nullable && f.Type != schema.String { // only such a field's index has the records without a value
		t := r.fieldTerm(f, r.lacking(f), true)
		t.empty = true
		return t, nil
	}
	t, gap := term{test: r.lacking(f), field: f}, r.GapOf(f)
	if gap == 0 {
		return t, nil
	}
	if f.Type == schema.String || f.Type == schema.Text {
		gap |= schema.BlankTextGap
	}
	gaps, complete, err := r.gapsInUse()
	if err != nil || !complete {
		return t, err
	}
	gaps = slices.DeleteFunc(gaps, func(has int64) bool { return has&gap == 0 })
	t.seek, t.index, t.inOrder = r.withGaps(gaps), r.IndexName(schema.GapsIndex), len(gaps) == 1
	if slices.ContainsFunc(gaps, func(has int64) bool { return has&r.GapOf(f) == 0 }) { // a text that only may be blank
		t.seek = t.seek.And(opaque(t.test))
	}
	return t, nil
}

func (r reader) gapsInUse() (gaps []int64, complete bool, err error) {
	return distinctValues[int64](r, r.GapsExpression(), "TRUE")
}

func (r reader) withGaps(gaps []int64) Condition {
	return r.ofWorkspace().And(among(r.GapsExpression(), gaps))
}

// distinctValues lists the values that an indexed expression has in the workspace, with one look into the index for each.
// Present is the condition of a partial index. It gives up, with false, on a great many values.
func distinctValues[T any](r reader, expression, present string) (values []T, complete bool, err error) {
	const most = 1000
	first := fmt.Sprintf("SELECT %[1]s FROM %[2]q t WHERE t.workspace_id = ? AND %[3]s", expression, r.Table, present)
	const walk = `WITH RECURSIVE seen (value) AS (SELECT (%[1]s ORDER BY %[2]s LIMIT 1)
		UNION ALL SELECT (%[1]s AND %[2]s > seen.value ORDER BY %[2]s LIMIT 1) FROM seen WHERE value IS NOT NULL)
		SELECT value FROM seen WHERE value IS NOT NULL LIMIT %[3]d`
	values, err = store.Column[T](r.tx.SQL(), fmt.Sprintf(walk, first, expression, most), r.tx.WorkspaceID(), r.tx.WorkspaceID())
	return values, len(values) < most, err
}
