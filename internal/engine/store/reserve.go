package store

import "context"

// A stage takes its rows' ids out of the table's sequence in blocks, which grow. Each block is a short write that stores no row.
const (
	fewestReservedIDs = 256
	mostReservedIDs   = 4096
)

// reservedIDs is a run of ids with no other write's among them: those above start, up to end. Those up to used have been given out.
type reservedIDs struct{ start, used, end int64 }

func lastIDs(c *Conn) (map[string]int64, error) {
	byTable := map[string]int64{}
	return byTable, c.Each("SELECT name, seq FROM sqlite_sequence", nil, func(rows *Rows) error {
		var table string
		var id int64
		err := rows.Scan(&table, &id)
		byTable[table] = id
		return err
	})
}

func (s *sqliteStage) lastID(table string) (int64, error) { return s.lastIDs[table], nil }

// nextID gives an id for a new row of a table with AUTOINCREMENT. No other write gets it.
func (s *sqliteStage) nextID(table string) (int64, error) {
	t, err := s.table(table)
	if err != nil {
		return 0, err
	}
	if t.ids.used == t.ids.end {
		count := min(max(t.ids.end-t.ids.start, fewestReservedIDs), mostReservedIDs)
		var end int64
		// The stage's own commit syncs this too.
		err := s.backend.writeUnsynced(s.own.ctx, func(c *Conn) (err error) {
			end, err = reserve(c, table, count)
			return err
		})
		if err != nil {
			return 0, err
		}
		if end-count != t.ids.end {
			t.ids.start, t.ids.used = end-count, end-count
		}
		t.ids.end = end
	}
	t.ids.used++
	return t.ids.used, nil
}

func reserve(c *Conn, table string, count int64) (end int64, err error) {
	if _, err := c.Exec("INSERT INTO sqlite_sequence (name, seq) SELECT ?1, 0 WHERE ?1 NOT IN (SELECT name FROM sqlite_sequence)", table); err != nil {
		return 0, err
	}
	raise := `UPDATE sqlite_sequence SET seq = max(seq, (SELECT coalesce(max(id), 0) FROM "` + table + `")) + ? WHERE name = ? RETURNING seq`
	err = c.Row(raise, count, table).Scan(&end)
	return end, err
}

// returnUnused leaves no gap in the ids, unless another write has taken later ones.
func (r reservedIDs) returnUnused(c *Conn, table string) (err error) {
	if r.used < r.end {
		_, err = c.Exec("UPDATE sqlite_sequence SET seq = ? WHERE name = ? AND seq = ?", r.used, table, r.end)
	}
	return err
}

// returnIDs follows a write that stored nothing.
func (s *sqliteStage) returnIDs() {
	for _, t := range s.tables {
		if t.ids.used = t.ids.start; t.ids.used < t.ids.end {
			// A failure only leaves a gap.
			_ = s.backend.writeUnsynced(context.WithoutCancel(s.own.ctx), func(c *Conn) error { return t.ids.returnUnused(c, t.name) })
		}
	}
}
