package operation

import (
	"github.com/project-apps/project-apps/internal/engine/record"
)

// Report tells AlsoChanged of a record that a rule has changed with SQL of its own. The action is one of history's.
func (r Resource[M]) Report(tx *Tx, id int64, action string, fields ...string) {
	t := tx.Engine.table(string(r))
	tx.rewrites++
	tx.seen.forget(t)
	tx.effects.note(recordKey{t, id}, action, record.Map(fields, t.Record.Field))
}
