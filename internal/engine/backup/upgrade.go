package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/pressly/goose/v3"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// migrationsUpTo hides the migrations that come after a version.
type migrationsUpTo struct {
	fs.FS
	version int64
}

func (m migrationsUpTo) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(m.FS, name)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return versionOf(entry) > m.version }), err
}

func versionOf(migration fs.DirEntry) int64 {
	version, _ := goose.NumericComponent(migration.Name()) // 0 for any other file
	return version
}

// isOlder compares a schema with this release's, and refuses a newer one.
func (i Installation) isOlder(subject string, version int64) (bool, error) {
	entries, err := fs.ReadDir(i.Migrations, string(store.SQLite)) // both databases have the same versions
	var latest int64
	for _, entry := range entries {
		latest = max(latest, versionOf(entry))
	}
	if err == nil && version > latest {
		err = fault.New(fault.InvalidOperation,
			fmt.Sprintf("%s is from a newer release: its schema is version %d, and this program knows up to %d.", subject, version, latest),
			"Use the newer release. Nothing was changed.")
	}
	return version < latest, err
}

// withUpgraded hands work a copy of an older backup in today's schema. The backup goes into a scratch
// database of its own schema, which is then migrated as it would have been had it stayed in use.
func (i Installation) withUpgraded(ctx context.Context, path string, work func(path string) error) (err error) {
	folder, err := os.MkdirTemp("", i.Product+"-restore-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	scratch, err := store.Open(ctx, store.Config{DataDir: folder})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()

	err = read(path, func(r *reader) error {
		asReleased := Installation{DB: scratch, Migrations: migrationsUpTo{i.Migrations, r.Schema}}
		_, err := asReleased.replace(ctx, path, nil)
		return err
	})
	if err == nil {
		err = scratch.Migrate(ctx, i.Migrations)
	}
	if err != nil {
		return err
	}
	migrated, upgraded := i, filepath.Join(folder, "upgraded")
	migrated.DB = scratch
	if _, err := migrated.Save(ctx, upgraded); err != nil {
		return err
	}
	return work(upgraded)
}
