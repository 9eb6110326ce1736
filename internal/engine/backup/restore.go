package backup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// Restore puts a backup in place of all that the database holds, in one transaction.
// Without force it refuses a database that has a workspace.
func (i Installation) Restore(ctx context.Context, path string, force bool) (summary Summary, err error) {
	var older bool
	err = read(path, func(r *reader) (err error) {
		if r.Product != i.Product {
			return fault.New(fault.InvalidArgument, fmt.Sprintf("%s is a backup of %s.", path, fault.Quote(r.Product)), "Give a backup of "+i.Product+".")
		}
		if older, err = i.isOlder("The backup", r.Schema); err != nil {
			return err
		}
		summary.CreatedAt = r.CreatedAt
		return r.verify()
	})
	if err != nil {
		return summary, err
	}
	// Asked before migrating too, so that a refusal changes nothing. A new database has no table to ask.
	if err := i.DB.ReadOnce(ctx, refuseData); !force && fault.Is(err, fault.InvalidOperation) {
		return summary, err
	}
	restore := func(path string) (err error) {
		summary.Rows, err = i.replace(ctx, path, force)
		return err
	}
	if older {
		err = i.withUpgraded(ctx, path, restore)
	} else {
		err = restore(path)
	}
	return summary, err
}

func refuseData(c *store.Conn) error {
	var holds bool
	if err := c.Row("SELECT EXISTS (SELECT 1 FROM workspaces)").Scan(&holds); err != nil || !holds {
		return err
	}
	return fault.New(fault.InvalidOperation, "The database already holds data, so nothing was restored.",
		"Restore into an empty database, or add --force to replace all that this one holds.")
}

// replace loads a backup whose schema is the one that the migrations make.
func (i Installation) replace(ctx context.Context, path string, force bool) (rows int64, err error) {
	if err := i.DB.Migrate(ctx, i.Migrations); err != nil {
		return 0, err
	}
	err = i.DB.Write(ctx, 0, func(c *store.Conn) error {
		postpone, check := []string{"PRAGMA defer_foreign_keys = ON"}, []string(nil)
		if c.Dialect == store.Postgres {
			// With every workspace's lock, running servers go on reading and wait to write.
			postpone = []string{"SELECT pg_advisory_xact_lock(id) FROM workspaces", "SET CONSTRAINTS ALL DEFERRED"}
			check = []string{"SET CONSTRAINTS ALL IMMEDIATE"}
		}
		err := execAll(c, postpone...)
		if err == nil && !force {
			err = refuseData(c)
		}
		if err != nil {
			return err
		}
		err = withoutTriggers(c, func() error {
			return read(path, func(r *reader) (err error) {
				if rows, err = load(ctx, c, r); err != nil {
					return err
				}
				return execAll(c, check...)
			})
		})
		if err != nil || i.Rebuild == nil {
			return err
		}
		return i.Rebuild(ctx, c)
	})
	return rows, err
}

func load(ctx context.Context, c *store.Conn, r *reader) (total int64, err error) {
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
	insert := "INSERT INTO " + quote(t.Name) + " (" + quoteAll(t.Columns) + ") VALUES "
	tuple := "(?" + strings.Repeat(", ?", len(t.Columns)-1) + ")"
	if insert += tuple; c.Dialect == store.SQLite {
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
