package portfolio

import (
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

type condition = operation.Condition

// table ranks and counts a resource's records in SQL, which calls the table t.
type table[M record.Record] struct {
	operation.Resource[M]
	// index, if set, is the one that SQLite must use. It keeps no statistics here, and may guess badly.
	index string
}

var (
	productTable  = table[*model.Product]{Resource: kinds.Product.Resource}
	appTable      = table[*model.App]{Resource: kinds.App.Resource}
	decisionTable = table[*model.Decision]{Resource: kinds.Decision.Resource}
	sprintTable   = table[*model.Sprint]{Resource: kinds.Sprint.Resource}
	taskTable     = table[*model.Task]{Resource: kinds.Task.Resource}
)

func among(tx *operation.Tx, column string, ids []int64) condition {
	return operation.Where(tx.SQL().In(column, record.NeverNil(ids)))
}

// byID matches some records by their own ids.
func byID(tx *operation.Tx, ids []int64) condition {
	const few = 100
	if len(ids) > few {
		return among(tx, "t.id", ids)
	}
	return operation.Where(tx.SQL().InFew("t.id", record.NeverNil(ids)))
}

// from gives the FROM and WHERE clauses for the workspace's records that meet a condition.
func (t table[M]) from(tx *operation.Tx, c condition) (string, []any) {
	c = operation.Where("t.workspace_id = ?", tx.WorkspaceID()).And(c)
	source := fmt.Sprintf("%q t", t.TableName())
	if t.index != "" && tx.SQL().Dialect == store.SQLite {
		source += " INDEXED BY " + t.index
	}
	return " FROM " + source + " WHERE " + c.SQL, c.Args
}

// count counts the records that meet a condition within each of some parts that do not overlap.
func (t table[M]) count(tx *operation.Tx, c condition, parts ...condition) (total int64, err error) {
	for _, part := range parts {
		var inPart int64
		clauses, args := t.from(tx, c.And(part))
		if err := tx.SQL().Row("SELECT count(*)"+clauses, args...).Scan(&inPart); err != nil {
			return 0, err
		}
		total += inPart
	}
	return total, nil
}

// rankedIDs gives the ids of a stretch of the records that meet a condition. Ties go by id. Choosing ids before reading
// rows lets an index do the choosing.
func (t table[M]) rankedIDs(tx *operation.Tx, c condition, skip, limit int, order []string) ([]int64, error) {
	clauses, args := t.from(tx, c)
	ranking := strings.Join(append(slices.Clip(order), "t.id"), ", ")
	return store.Column[int64](tx.SQL(), "SELECT t.id"+clauses+" ORDER BY "+ranking+" LIMIT ? OFFSET ?", append(args, limit, skip)...)
}

// withoutIndex starts an order with a term that is the same for all rows. To sort a few rows chosen by id, SQLite would
// otherwise walk a whole index that has that order.
func withoutIndex(order []string) []string { return append([]string{"t.id = 0"}, order...) }

// first reads, as compact rows, the first few records that meet a condition, and counts the rest.
func (t table[M]) first(tx *operation.Tx, c condition, limit int, order ...string) (found []M, rest int64, err error) {
	ids, err := t.rankedIDs(tx, c, 0, limit, order)
	total := int64(len(ids))
	if err == nil && len(ids) == limit {
		total, err = t.count(tx, c, condition{})
	}
	if err == nil && len(ids) > 0 {
		found, err = t.Rows(tx, byID(tx, ids), limit, withoutIndex(order)...)
	}
	return record.NeverNil(found), total - int64(len(found)), err
}

// ranking is a table with an order.
type ranking[M record.Record] struct {
	table[M]
	order []string
	// narrow, if set, tightens a condition in a way that keeps the first few records that are wanted.
	narrow func(c condition, wanted int) (condition, error)
}

func (t table[M]) inOrder(order ...string) ranking[M] { return ranking[M]{table: t, order: order} }

// stretch gives the ids of a stretch of the records that meet a condition within any of some parts, and perhaps of later ones.
func (r ranking[M]) stretch(tx *operation.Tx, c condition, parts []condition, skip, limit int) (ids []int64, err error) {
	for _, part := range parts {
		within := c.And(part)
		if r.narrow != nil {
			if within, err = r.narrow(within, skip+limit); err != nil {
				return nil, err
			}
		}
		leaders, err := r.rankedIDs(tx, within, 0, skip+limit, r.order)
		if err != nil {
			return nil, err
		}
		ids = append(ids, leaders...)
	}
	if skip == 0 {
		return ids, nil
	}
	return table[M]{Resource: r.Resource}.rankedIDs(tx, among(tx, "t.id", ids), skip, limit, withoutIndex(r.order))
}
