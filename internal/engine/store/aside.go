package store

import (
	"fmt"
	"strings"
)

// WaitingRows are rows that a stage can finish only under the lock. A temporary table keeps them, and their order.
type WaitingRows struct {
	*Bulk
	destination string
}

// SetAside starts to keep rows for a table, of which they have some columns. A stage may do this once for a table.
func (s *Stage) SetAside(table string, columns []string) (*WaitingRows, error) {
	waiting := "waiting_" + table
	create := "CREATE TEMP TABLE %[1]q (%[2]s)"
	if s.own.Dialect == Postgres {
		create = "CREATE TEMP TABLE %[1]q ON COMMIT DROP AS SELECT %[2]s FROM %[3]q WITH NO DATA; ALTER TABLE %[1]q ADD rowid BIGINT GENERATED ALWAYS AS IDENTITY"
	}
	_, err := s.own.Exec(fmt.Sprintf(create, waiting, quotedList(columns), table))
	return &WaitingRows{s.own.Bulk(waiting, columns), table}, err
}

// Store inserts the rows, each with the same values for some more columns.
func (w *WaitingRows) Store(more []string, values ...any) error {
	if err := w.Flush(); err != nil {
		return err
	}
	insert := "INSERT"
	if w.conn.Dialect == SQLite {
		insert = "INSERT OR FAIL" // which leaves undoing a failed statement to the write
	}
	const copyAll = "%s INTO %q (%s, %s) SELECT %[3]s%[5]s FROM %q ORDER BY rowid"
	_, err := w.conn.Exec(fmt.Sprintf(copyAll, insert, w.destination, quotedList(w.columns), quotedList(more), strings.Repeat(", ?", len(more)), w.table), values...)
	return err
}
