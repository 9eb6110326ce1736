package wiring

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/backup"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/migrations"
)

// RequireDatabase refuses a data directory that has none, where opening would make an empty one.
func RequireDatabase(settings Settings) error {
	if _, err := os.Stat(filepath.Join(settings.Store.DataDir, store.FileName)); settings.Store.URL == "" && errors.Is(err, os.ErrNotExist) {
		return fault.New(fault.NotFound, "There is no database in "+settings.Store.DataDir+".", "Give the --data-dir or --database-url that the server uses.")
	}
	return nil
}

// Backup writes everything to a file. Unlike Open it changes nothing, so it can come before an upgrade.
func Backup(ctx context.Context, settings Settings, path string) (backup.Summary, error) {
	if err := RequireDatabase(settings); err != nil {
		return backup.Summary{}, err
	}
	db, err := store.Open(ctx, settings.Store)
	if err != nil {
		return backup.Summary{}, err
	}
	summary, err := installation(db, settings).Save(ctx, path)
	return summary, errors.Join(err, db.Close())
}

// Restore replaces everything with a backup's content.
func Restore(ctx context.Context, settings Settings, path string, force bool) (backup.Summary, error) {
	db, err := store.Open(ctx, settings.Store)
	if err != nil {
		return backup.Summary{}, err
	}
	summary, err := installation(db, settings).Restore(ctx, path, force)
	return summary, errors.Join(err, db.Close())
}

func installation(db *store.DB, settings Settings) backup.Installation {
	schema := ops.Schema()
	return backup.Installation{
		DB: db, Migrations: migrations.FS, Product: schema.Name, Release: settings.Version,
		Rebuild: operation.New(db, schema, model.New).RebuildDerived,
	}
}
