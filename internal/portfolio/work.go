package portfolio

import (
	"database/sql"

	"github.com/project-apps/project-apps/internal/operation"
)

// workIndex counts and ranks open work without reading a row.
const workIndex = "tasks_by_status_product_id_due_at_priority"

var (
	open    = condition{text: "t.status IN ('open', 'in-progress', 'blocked')", index: workIndex}
	moving  = condition{text: "t.status IN ('open', 'in-progress')", index: workIndex}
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

// countProductsWith counts the products that have any task that meets a condition.
func countProductsWith(tx *operation.Tx, productIDs []int64, c condition) (products int64, err error) {
	clauses, args := from(tx, "task", c.and(where("t.product_id = p.id")))
	wanted := among(tx, "p.id", productIDs).and(where("EXISTS (SELECT 1"+clauses+")", args...))
	err = tx.Row("SELECT count(*) FROM products p WHERE "+wanted.text, wanted.args...).Scan(&products)
	return products, err
}
