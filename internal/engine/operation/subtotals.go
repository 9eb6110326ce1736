package operation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// subtotals is a query that sums up a large resource's records, or a set of them, by the grouped field, from indexes alone. Its rows
// have the table's column names, and a count of records. It is empty where it would not help: only SQLite has to sort rows to group them.
func (g grouper) subtotals(among *idSet) (Condition, error) {
	if !g.Large || g.tx.SQL().Dialect != store.SQLite {
		return Condition{}, nil
	}
	totals := []string{"count(*) AS records"}
	for _, f := range g.summed {
		totals = append(totals, fmt.Sprintf("sum(%s) AS %q", column(f.Name), f.Name))
	}
	table := fmt.Sprintf("%q t", g.Table)
	query := func(values []string, from string, where Condition, end string) Condition {
		where = where.And(among.test())
		return Where("SELECT "+strings.Join(slices.Concat(values, totals), ", ")+" FROM "+from+" WHERE "+where.SQL+" "+end, where.Args...)
	}
	withNone := func(values []string, withValue, none Condition) Condition {
		rest := query(slices.Repeat([]string{"NULL"}, len(values)), table, none, "HAVING count(*) > 0")
		return withValue.followedBy("UNION ALL "+rest.SQL, rest.Args...)
	}
	if g.field.Storage == schema.Names {
		values, joined := []string{"target_id"}, fmt.Sprintf("%q j CROSS JOIN %s ON t.id = j.record_id", g.ref.JoinTable, table)
		none := g.ofWorkspace().And(Where(fmt.Sprintf("t.id NOT IN (SELECT record_id FROM %q)", g.ref.JoinTable)))
		return withNone(values, query(values, joined, g.amongTargets("target_id"), "GROUP BY target_id"), none), nil
	}
	values, byValue := g.indexedValues(), "GROUP BY "+g.field.SortExpression()
	hasValue := g.hasValue()
	if !g.field.Nullable && hasValue.SQL != "" {
		return query(values, table, hasValue, byValue), nil
	}
	gap := g.GapOf(g.field)
	if gap == 0 {
		return Condition{}, nil
	}
	gaps, complete, err := g.gapsInUse()
	if err != nil || !complete {
		return Condition{}, err
	}
	having := func(bit int64) Condition {
		return g.withGaps(slices.DeleteFunc(slices.Clone(gaps), func(has int64) bool { return has&gap != bit }))
	}
	if hasValue.SQL == "" {
		hasValue = having(0)
	}
	return withNone(values, query(values, table, hasValue, byValue), having(gap)), nil
}

// hasValue selects the workspace's part of the field's own index, if it has one.
func (g grouper) hasValue() Condition {
	name := column(g.field.Name)
	switch {
	case g.ref != nil && g.ref.Target == g.Resource: // there are as many targets as records, so their range stands in for them
		const bound = "(SELECT %s(id) FROM %q WHERE workspace_id = ?)"
		between := name + " BETWEEN " + fmt.Sprintf(bound, "min", g.Table) + " AND " + fmt.Sprintf(bound, "max", g.Table)
		return Where(between, g.tx.WorkspaceID(), g.tx.WorkspaceID()).And(opaque(g.ofWorkspace()))
	case g.ref != nil:
		return g.amongTargets(name)
	case g.field.Nullable:
		return g.fieldTerm(g.field, Where(name+" IS NOT NULL"), false).seek
	}
	return g.fieldTerm(g.field, Condition{}, false).seek
}

func (g grouper) amongTargets(name string) Condition {
	return Where(fmt.Sprintf("%s IN (SELECT id FROM %q WHERE workspace_id = ?)", name, g.ref.Target.Table), g.tx.WorkspaceID())
}

// indexedValues gives the field's columns from what its index holds.
func (g grouper) indexedValues() []string {
	f := g.field
	switch {
	case len(f.Rank) > 0:
		var cases []string
		for rank, value := range f.Rank {
			cases = append(cases, fmt.Sprintf("WHEN %d THEN '%s'", rank, value))
		}
		return []string{fmt.Sprintf("CASE %s %s END AS %q", f.SortExpression(), strings.Join(cases, " "), f.Name)}
	case f.Folded: // white space at the end changes no order, so it is trimmed once for each group
		least := fmt.Sprintf("min(CASE WHEN %[1]s < '!' THEN %[2]s ELSE %[1]s END)", column(f.Name), unlessBlank(column(f.Name)))
		return []string{fmt.Sprintf("%s AS %q", least, f.Name), f.SortExpression()}
	case f.Type == schema.String:
		return []string{fmt.Sprintf("%s AS %q", g.spelling(), f.Name)}
	}
	return []string{fmt.Sprintf("%s AS %q", column(f.Name), f.Name)}
}
