package portfolio

import (
	"database/sql"

	"github.com/project-apps/project-apps/internal/operation"
)

// workIndex counts and ranks open work without reading a row.
const workIndex = "tasks_by_status_product_id_due_at_priority"

var (
	open    = condition{text: "t.status IN ('open', 'in-progress', 'blocked')", index: workIndex}
	blocked = condition{text: "t.status = 'blocked'", index: workIndex}
)

func overdue(tx *operation.Tx) condition { return open.and(where("t.due_at < ?", string(tx.Today()))) }

// mostImportantFirst orders tasks by priority, spelled as the index spells it.
func mostImportantFirst(tx *operation.Tx) string {
	return tx.Engine.Schema.Resource("task").Record.Field("priority").SortExpression() + " DESC"
}

// countTasks counts the tasks of each product that meet a condition.
func countTasks(tx *operation.Tx, productIDs []int64, c condition) (map[int64]int64, error) {
	counts := make(map[int64]int64, len(productIDs))
	clauses, args := from(tx, "task", c.and(where("t.product_id = p.id")))
	products := among(tx, "p.id", productIDs)
	query := "SELECT p.id, (SELECT count(*)" + clauses + ") FROM products p WHERE " + products.text
	return counts, tx.Each(query, append(args, products.args...), func(rows *sql.Rows) error {
		var id, tasks int64
		err := rows.Scan(&id, &tasks)
		counts[id] = tasks
		return err
	})
}
