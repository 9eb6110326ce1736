package backup

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// postgresSortMemory lets PostgreSQL sort an index's entries in memory, and on other cores too.
const postgresSortMemory = `SELECT set_config('maintenance_work_mem', '192MB', true)
	WHERE pg_size_bytes(current_setting('maintenance_work_mem')) < pg_size_bytes('192MB')`

// loadFile replaces the rows of each table that a backup has. References are checked only once all rows are in.
func loadFile(c *store.Conn, path string, wasEmpty bool) (rows int64, err error) {
	prepare, check := []string{"PRAGMA defer_foreign_keys = ON"}, []string(nil)
	if c.Dialect == store.Postgres {
		prepare, check = []string{"SET CONSTRAINTS ALL DEFERRED", postgresSortMemory}, []string{"SET CONSTRAINTS ALL IMMEDIATE"}
	}
	if err := execAll(c, prepare...); err != nil {
		return 0, err
	}
	err = withoutTriggers(c, func() error {
		return read(path, func(r *reader) error {
			fill := func() (err error) {
				if rows, err = loadTables(c, r); err != nil {
					return err
				}
				return execAll(c, check...)
			}
			if wasEmpty {
				return withoutPostgresIndexes(c, r.Tables, fill)
			}
			return fill()
		})
	})
	return rows, err
}

func loadTables(c *store.Conn, r *reader) (total int64, err error) {
	present, err := discover(c)
	if err != nil {
		return 0, err
	}
	targets := make([]table, len(r.Tables))
	for at, t := range slices.Backward(r.Tables) {
		found := slices.IndexFunc(present, func(p table) bool { return p.Name == t.Name && slices.Equal(p.Columns, t.Columns) })
		if found < 0 {
			return 0, fault.New(fault.InvalidOperation, "The backup's table "+fault.Quote(t.Name)+" is not in the database, or has other columns there.",
				"If it was made or altered by hand, do the same here after running migrate, then restore with --force.")
		}
		targets[at] = present[found]
		if err := targets[at].empty(c); err != nil {
			return 0, err
		}
	}
	for at, t := range r.Tables {
		var rows int64
		err := withoutSQLiteIndexes(c, t, func() (err error) {
			rows, err = loadTable(c, r, t)
			return err
		})
		if err == nil {
			// The ids that the replaced data had stay used up too.
			err = targets[at].numberAfter(c, max(t.LastID, targets[at].LastID))
		}
		if err != nil {
			return 0, fmt.Errorf("restore %s: %w", t.Name, err)
		}
		total += rows
	}
	return total, r.finish()
}

// loadTable decodes rows on one core while the database stores them on another.
func loadTable(c *store.Conn, r *reader, t table) (count int64, err error) {
	const batchBytes = 64 << 10
	batches, failed := make(chan []any, 20), make(chan struct{})
	var decodeErr error
	go func() {
		defer close(batches)
		var batch []any
		columns := make([]lastValue, len(t.Columns))
		start := r.lines.InputOffset()
		send := func() error {
			select {
			case batches <- batch:
				batch, start = make([]any, 0, len(batch)), r.lines.InputOffset()
				return nil
			case <-failed:
				return context.Canceled
			}
		}
		count, decodeErr = r.table(t, func() (err error) {
			if batch, err = r.appendRow(batch, columns); err != nil || r.lines.InputOffset()-start < batchBytes {
				return err
			}
			return send()
		})
		if decodeErr == nil {
			decodeErr = send()
		}
	}()
	bulk := c.Bulk(t.Name, t.Columns)
	for batch := range batches {
		for ; len(batch) > 0 && err == nil; batch = batch[len(t.Columns):] {
			if err = bulk.Add(batch[:len(t.Columns)]); err != nil {
				close(failed)
			}
		}
	}
	if err := cmp.Or(err, decodeErr); err != nil {
		return 0, err
	}
	if err := bulk.Flush(); err != nil || c.Dialect != store.Postgres || count < manyIDs {
		return count, err
	}
	// Without statistics, PostgreSQL would plan the rest of the restore for an empty table.
	return count, execAll(c, "ANALYZE "+quote(t.Name))
}
