package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/backup"
	"github.com/project-apps/project-apps/internal/fault"
	"github.com/project-apps/project-apps/internal/operation"
	"github.com/project-apps/project-apps/internal/store"
	"github.com/project-apps/project-apps/migrations"
)

// Backup writes everything to a file. Unlike Open it changes nothing, so it can come before an upgrade.
func Backup(ctx context.Context, settings Settings, path string) (backup.Summary, error) {
	if settings.Store.URL == "" {
		if _, err := os.Stat(filepath.Join(settings.Store.DataDir, store.FileName)); errors.Is(err, os.ErrNotExist) {
			return backup.Summary{}, fault.New(fault.NotFound, "There is no database in "+settings.Store.DataDir+".",
				"Give the --data-dir or --database-url that the server uses.")
		}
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
		Rebuild: operation.New(db, schema, model.New).RebuildSearch,
	}
}
