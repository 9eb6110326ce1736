package portfolio

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// condition is SQL about a table called t, with its arguments.
type condition struct {
	text string
	args []any
	// index, if set, is the one that SQLite must use. It keeps no statistics here, and may guess badly.
	index string
}

func where(text string, args ...any) condition { return condition{text: text, args: args} }

func (c condition) and(other condition) condition {
	return condition{c.text + " AND " + other.text, slices.Concat(c.args, other.args), cmp.Or(c.index, other.index)}
}

func among(tx *operation.Tx, column string, ids []int64) condition {
	return where(tx.SQL().In(column, record.NeverNil(ids)))
}

// from gives the FROM and WHERE clauses for the workspace's records that meet a condition.
func from(tx *operation.Tx, kind string, c condition) (string, []any) {
	c = where("t.workspace_id = ?", tx.WorkspaceID()).and(c)
	table := fmt.Sprintf("%q t", tx.Engine.Schema.Resource(kind).Table)
	if c.index != "" && tx.SQL().Dialect == store.SQLite {
		table += " INDEXED BY " + c.index
	}
	return " FROM " + table + " WHERE " + c.text, c.args
}

// count counts the records that meet a condition within each of some parts that do not overlap.
func count(tx *operation.Tx, kind string, c condition, parts ...condition) (total int64, err error) {
	for _, part := range parts {
		var inPart int64
		clauses, args := from(tx, kind, c.and(part))
		if err := tx.SQL().Row("SELECT count(*)"+clauses, args...).Scan(&inPart); err != nil {
			return 0, err
		}
		total += inPart
	}
	return total, nil
}

// first reads the first few records that meet a condition, and counts the rest.
func first[Model record.Record](tx *operation.Tx, kind string, c condition, order string, limit int) (found []Model, rest int64, err error) {
	return firstWithin[Model](tx, kind, c, c, order, limit)
}

// firstWithin is first for a caller that knows a narrower condition which the first few all meet. It chooses
// their ids before it reads them, so that an index can do the choosing.
func firstWithin[Model record.Record](tx *operation.Tx, kind string, c, narrower condition, order string, limit int) (found []Model, rest int64, err error) {
	clauses, args := from(tx, kind, narrower)
	ids, err := store.Column[int64](tx.SQL(), "SELECT t.id"+clauses+" ORDER BY "+order+" LIMIT ?", append(args, limit)...)
	if err == nil && len(ids) == limit {
		rest, err = count(tx, kind, c, where("TRUE"))
		rest -= int64(limit)
	}
	found = make([]Model, len(ids))
	if err != nil || len(ids) == 0 {
		return found, rest, err
	}
	chosen := among(tx, "t.id", ids)
	records, err := tx.Select(kind, chosen.text, chosen.args...)
	for _, r := range record.As[Model](records) {
		found[slices.Index(ids, r.Base().ID)] = r
	}
	return found, rest, err
}
