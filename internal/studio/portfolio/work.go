package portfolio

import (
	"database/sql"
	"fmt"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// workIndex counts and ranks open work without reading a row.
const workIndex = "tasks_by_status_product_id_due_at_priority"

var (
	open    = condition{text: "t.status IN ('open', 'in-progress', 'blocked')", index: workIndex}
	moving  = condition{text: "t.status IN ('open', 'in-progress')", index: workIndex}
	blocked = condition{text: "t.status = 'blocked'", index: workIndex}
)

func pastDue(tx *operation.Tx) condition { return where("t.due_at < ?", string(tx.Today())) }

func overdue(tx *operation.Tx) condition { return open.and(pastDue(tx)) }

// mostImportantFirst orders tasks by priority, spelled as the index spells it.
func mostImportantFirst(tx *operation.Tx) string {
	return tx.Engine.Schema.Resource("task").Record.Field("priority").SortExpression() + " DESC"
}

// mostOverdue reads the overdue ones among some open tasks, by priority and then by age. Ranking costs more than
// counting, so it first looks at a sample: if that has enough critical tasks, nothing due after them can come first.
func mostOverdue(tx *operation.Tx) reader[*model.Task] {
	const sampleSize = 1000
	priority := tx.Engine.Schema.Resource("task").Record.Field("priority")
	return func(c condition, limit int) ([]*model.Task, int64, error) {
		late := c.and(pastDue(tx))
		narrower := late
		if limit > 0 {
			clauses, args := from(tx, "task", late)
			bounds, err := store.Column[record.Date](tx.SQL(), fmt.Sprintf(
				"SELECT due_at FROM (SELECT t.due_at, %s AS place%s LIMIT %d) sample WHERE place = %d ORDER BY due_at LIMIT 1 OFFSET ?",
				priority.SortExpression(), clauses, sampleSize, len(priority.Enum)-1), append(args, limit-1)...)
			if err != nil {
				return nil, 0, err
			} else if len(bounds) > 0 {
				narrower = c.and(where("t.due_at <= ?", string(bounds[0])))
			}
		}
		return firstWithin[*model.Task](tx, "task", late, narrower, mostImportantFirst(tx)+", t.due_at, t.id", limit)
	}
}

// countTasks counts the tasks of each product that meet a condition.
func countTasks(tx *operation.Tx, productIDs []int64, c condition) (map[int64]int64, error) {
	counts := make(map[int64]int64, len(productIDs))
	clauses, args := from(tx, "task", c.and(where("t.product_id = p.id")))
	products := among(tx, "p.id", productIDs)
	query := "SELECT p.id, (SELECT count(*)" + clauses + ") FROM products p WHERE " + products.text
	return counts, tx.SQL().Each(query, append(args, products.args...), func(rows *sql.Rows) error {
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
	err = tx.SQL().Row("SELECT count(*) FROM products p WHERE "+wanted.text, wanted.args...).Scan(&products)
	return products, err
}
