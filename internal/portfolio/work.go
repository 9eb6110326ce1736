package portfolio

import (
	"database/sql"

	"github.com/project-apps/project-apps/internal/operation"
)

// Every query about open work names status and product_id, so that the task's index on status, product,
// due date and priority answers it without reading a row.

var (
	open    = where("t.status IN ('open', 'in-progress', 'blocked')")
	blocked = where("t.status = 'blocked'")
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
