package store

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"

	"github.com/project-apps/project-apps/internal/engine/fault"
)

// Migrate brings the schema up to date from the folder of migrations named after the dialect.
// It refuses a database that a newer release has migrated, and leaves it untouched.
func (db *DB) Migrate(ctx context.Context, migrations fs.FS) error {
	folder, err := fs.Sub(migrations, string(db.Dialect))
	if err != nil {
		return err
	}
	latest, err := latestVersion(folder)
	if err != nil {
		return err
	}
	// A new database has no version yet; goose reports any other trouble below.
	if current, err := db.Version(ctx); err == nil && current >= latest {
		return refuseNewer(current, latest)
	}
	dialect := goose.DialectSQLite3
	if db.Dialect == Postgres {
		dialect = goose.DialectPostgres
	}
	return explain(db.backend.exclusively(ctx, func(pool *sql.DB) error {
		provider, err := goose.NewProvider(dialect, pool, folder, goose.WithDisableGlobalRegistry(true))
		if err != nil {
			return err
		}
		if _, err := provider.Up(ctx); err != nil {
			return fmt.Errorf("migrate the database: %w", err)
		}
		return nil
	}))
}

// Version is the number of the last migration applied.
func (db *DB) Version(ctx context.Context) (version int64, err error) {
	err = db.ReadOnce(ctx, func(c *Conn) error {
		return c.Row("SELECT max(version_id) FROM " + goose.DefaultTablename).Scan(&version)
	})
	return version, err
}

func latestVersion(folder fs.FS) (latest int64, err error) {
	names, err := fs.Glob(folder, "*.sql")
	if err != nil {
		return 0, err
	}
	for _, name := range names {
		version, err := goose.NumericComponent(name)
		if err != nil {
			return 0, err
		}
		latest = max(latest, version)
	}
	return latest, nil
}

func refuseNewer(current, latest int64) error {
	if current == latest {
		return nil
	}
	return fault.New(fault.InvalidOperation,
		fmt.Sprintf("The database is from a newer release: its schema is version %d, and this program knows up to %d.", current, latest),
		"Run the newer release, or restore a backup made by this one. The database was not changed.")
}
