package operation

import (
	"fmt"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// source is the connection that records are read on, and the start of the query.
func (r reader) source(fields selection) (*store.Conn, string) {
	if s := r.tx.staged(); s != nil && r.tx.conn.Dialect == store.SQLite && r.tx.conn.Stage().Holds() {
		if s.queries[fields.sql] == "" {
			s.queries[fields.sql] = r.withoutJoins(fields.fields)
		}
		return r.tx.conn.Snapshot(), s.queries[fields.sql]
	}
	return r.tx.conn.Snapshot(), fields.sql
}

// withoutJoins reads what a selection does. A table with staged rows is a view of several, which SQLite would copy whole
// for each outer join or aggregate.
func (t *table) withoutJoins(fields []*schema.Field) string {
	columns := make([]string, len(fields))
	for i, f := range fields {
		switch ref := t.RefOf(f); f.Storage {
		case schema.RefSlug:
			columns[i] = fmt.Sprintf("(SELECT slug FROM %q WHERE id = t.%q) AS %s", ref.Target.Table, ref.IDField(), f.Name)
		case schema.Names:
			const names = "(SELECT nullif(json_group_array((SELECT %q FROM %q WHERE id = j.target_id)), '[]')" +
				" FROM (SELECT target_id FROM %q WHERE record_id = t.id LIMIT -1) j)"
			columns[i] = fmt.Sprintf(names, ref.Target.TitleField, ref.Target.Table, ref.JoinTable)
		default:
			columns[i] = column(f.Name)
		}
	}
	return fmt.Sprintf("SELECT %s FROM %q t WHERE ", strings.Join(columns, ", "), t.Table)
}
