package portfolio

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// Load counts one person's unfinished tasks. Assignee is empty for those of nobody.
type Load struct {
	Assignee                            string
	Open, Overdue, Blocked, Unestimated int64
	Estimate                            float64
}

// Loads gives those of a sprint or, for 0, of the workspace, the busiest first. It passes over the tasks once, and checks no scope.
func Loads(tx *operation.Tx, sprintID int64) ([]*Load, error) {
	k, tasks, where := kinds.Task, work, open
	if sprintID != 0 {
		tasks.index, where = tx.Engine.Schema.Resource(k.String()).IndexName(k.SprintID.String()), open.And(k.SprintID.Is(sprintID))
	}
	const isOverdue, isBlocked, isUnestimated = 1, 2, 4
	const bit = "CASE WHEN %s THEN %d ELSE 0 END"
	late := pastDue(tx)
	traits := fmt.Sprintf(bit+" + "+bit+" + "+bit, late.SQL, isOverdue, blocked.SQL, isBlocked, k.Estimate.IsNull().SQL, isUnestimated)
	clauses, args := tasks.from(tx, where)
	// SQLite sorts rows to group them, which takes longer than adding them up here.
	query, estimate, isGrouped := "SELECT %s, %s, %s%s", k.Estimate.Column(), tx.SQL().Dialect == store.Postgres
	if isGrouped {
		query, estimate = "SELECT %s, %s, %s, count(*)%s GROUP BY 1, 2", tx.SumOf(estimate)
	}
	byAssignee, estimates := map[string]*Load{}, map[*Load]*operation.Total{}
	err := tx.SQL().Each(fmt.Sprintf(query, k.Assignee.Column(), traits, estimate, clauses), slices.Concat(late.Args, args), func(rows *store.Rows) error {
		cells, err := rows.Cells()
		if err != nil {
			return err
		}
		assignee, has, count := cells[0].Text, cells[1].Int, int64(1)
		if isGrouped {
			count = cells[3].Int
		}
		load := byAssignee[assignee]
		if load == nil {
			load = &Load{Assignee: assignee}
			byAssignee[assignee], estimates[load] = load, &operation.Total{}
		}
		load.Open += count
		load.Overdue += count * oneIf(has&isOverdue != 0)
		load.Blocked += count * oneIf(has&isBlocked != 0)
		load.Unestimated += count * oneIf(has&isUnestimated != 0)
		estimates[load].Add(cells[2].Real)
		return nil
	})
	for load, total := range estimates {
		load.Estimate = total.Rounded()
	}
	return slices.SortedFunc(maps.Values(byAssignee), func(a, b *Load) int { return cmp.Or(cmp.Compare(b.Open, a.Open), cmp.Compare(a.Assignee, b.Assignee)) }), err
}
