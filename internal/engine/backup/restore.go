package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/privatefile"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// File is a backup that Check has found whole.
type File struct {
	CreatedAt record.Time

	path  string
	older bool
}

// Check reads a backup to its end, and refuses one that this release cannot restore. It does not use the database.
func (i Installation) Check(path string) (File, error) {
	file := File{path: path}
	err := read(path, func(r *reader) (err error) {
		if r.Product != i.Product {
			return fault.New(fault.InvalidArgument, fmt.Sprintf("%s is a backup of %s.", path, fault.Quote(r.Product)), "Give a backup of "+i.Product+".")
		}
		if file.older, err = i.isOlder("The backup", r.Schema); err != nil {
			return err
		}
		file.CreatedAt = r.CreatedAt
		return r.verify()
	})
	return file, err
}

// Overwrite lets a restore replace a database that holds data.
type Overwrite struct {
	// SaveTo is the folder for a backup of that data.
	SaveTo string
	// Around runs in the restore's transaction and calls load, so it sees the data both before and after.
	Around func(c *store.Conn, load func() error) error
}

// Restored says what a restore did.
type Restored struct {
	Rows int64
	// SavedAs is the backup of the replaced data. It is set once that is written, even if the restore then fails.
	SavedAs string
}

// Restore puts a backup in place of all that the database holds, in one transaction.
// Without overwrite it refuses a database that has a workspace.
func (i Installation) Restore(ctx context.Context, file File, overwrite *Overwrite) (done Restored, err error) {
	// Asked before migrating too, so that a refusal changes nothing. A new database has no table to ask.
	if err := i.DB.ReadOnce(ctx, refuseData); overwrite == nil && errors.Is(err, errHoldsData) {
		return done, err
	}
	restore := func(path string) (err error) {
		done, err = i.replace(ctx, path, overwrite)
		return err
	}
	if file.older {
		err = i.withUpgraded(ctx, file.path, restore)
	} else {
		err = restore(file.path)
	}
	return done, err
}

var errHoldsData = fault.New(fault.InvalidOperation, "The database already holds data, so nothing was restored.",
	"Restore into an empty database, or add --force to replace all that this one holds.")

func refuseData(c *store.Conn) error {
	var workspaces int64
	if err := c.ORM().Table("workspaces").Count(&workspaces).Error; err != nil || workspaces == 0 {
		return err
	}
	return errHoldsData
}

// replace loads a backup whose schema is the one that the migrations make.
func (i Installation) replace(ctx context.Context, path string, overwrite *Overwrite) (done Restored, err error) {
	if err := i.DB.Migrate(ctx, i.Migrations); err != nil {
		return done, err
	}
	err = i.DB.Write(ctx, 0, func(c *store.Conn) (err error) {
		if c.Dialect == store.Postgres {
			// With every workspace's lock, running servers go on reading and wait to write.
			if _, err := c.Exec("SELECT pg_advisory_xact_lock(id) FROM workspaces ORDER BY id"); err != nil {
				return err
			}
			// A stage draws ids without the lock, and loading would set its sequences back.
			if err := c.VoidStages(); err != nil {
				return err
			}
		}
		err = refuseData(c)
		wasEmpty := err == nil
		load := func() (err error) {
			done.Rows, err = loadFile(c, path, wasEmpty)
			return err
		}
		switch {
		case wasEmpty:
			err = load()
		case errors.Is(err, errHoldsData) && overwrite != nil:
			if done.SavedAs, err = i.saveReplaced(ctx, c, overwrite.SaveTo); err == nil {
				err = overwrite.Around(c, load)
			}
		}
		if err != nil || i.Rebuild == nil {
			return err
		}
		rebuild := func() error { return i.Rebuild(ctx, c) }
		if wasEmpty {
			return withoutPostgresSearch(c, rebuild)
		}
		return rebuild()
	})
	return done, err
}

// saveReplaced runs in the restore's own transaction, so no write can fall between this backup and the restore.
func (i Installation) saveReplaced(ctx context.Context, c *store.Conn, folder string) (string, error) {
	path := filepath.Join(folder, "replaced-"+time.Now().UTC().Format("20060102-150405.000")+".backup.gz")
	err := privatefile.Write(path, func(out io.Writer) error {
		_, err := i.dump(ctx, c, out)
		return err
	})
	if err != nil {
		return "", fault.New(fault.InvalidOperation, fmt.Sprintf("The present data could not be saved first, so nothing was restored: %v.", err),
			"Give --save-to a folder that can take it. If the database is damaged, restore into an empty one.")
	}
	return path, nil
}
