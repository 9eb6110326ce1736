package backup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// loadFile replaces the rows of each table that a backup has. References are checked only once all rows are in.
func loadFile(ctx context.Context, c *store.Conn, path string) (rows int64, err error) {
	postpone, check := "PRAGMA defer_foreign_keys = ON", []string(nil)
	if c.Dialect == store.Postgres {
		postpone, check = "SET CONSTRAINTS ALL DEFERRED", []string{"SET CONSTRAINTS ALL IMMEDIATE"}
	}
	if _, err := c.Exec(postpone); err != nil {
		return 0, err
	}
	err = withoutTriggers(c, func() error {
		return read(path, func(r *reader) (err error) {
			if rows, err = loadTables(ctx, c, r); err != nil {
				return err
			}
			return execAll(c, check...)
		})
	})
	return rows, err
}

func loadTables(ctx context.Context, c *store.Conn, r *reader) (total int64, err error) {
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
		rows, err := loadTable(ctx, c, r, t)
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

// A statement to PostgreSQL costs a round trip, so it carries many rows. SQLite is quickest with one.
const (
	batchValues = 4000
	batchBytes  = 1 << 20
)

func loadTable(ctx context.Context, c *store.Conn, r *reader, t table) (int64, error) {
	tuple := "(?" + strings.Repeat(", ?", len(t.Columns)-1) + ")"
	insert := "INSERT INTO " + quote(t.Name) + " (" + quoteAll(t.Columns) + ") VALUES " + tuple
	if c.Dialect == store.SQLite {
		return r.table(t, func(row []any) error {
			if _, err := c.Exec(insert, row...); err != nil {
				return err
			}
			return ctx.Err()
		})
	}
	var batch []any
	var size int
	flush := func() (err error) {
		if len(batch) > 0 {
			_, err = c.Exec(insert+strings.Repeat(", "+tuple, len(batch)/len(t.Columns)-1), batch...)
		}
		batch, size = batch[:0], 0
		return err
	}
	rows, err := r.table(t, func(row []any) error {
		for _, value := range row {
			switch typed := value.(type) {
			case int64, float64:
				value = fmt.Sprint(typed) // as text, PostgreSQL reads it by the column's type, booleans too
			case string:
				size += len(typed)
			case []byte:
				size += len(typed)
			}
			batch = append(batch, value)
		}
		if len(batch) < batchValues && size < batchBytes {
			return nil
		}
		return flush()
	})
	if err != nil {
		return 0, err
	}
	return rows, flush()
}
