package wiring

import (
	"context"
	"errors"

	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/auth/revocation"
	"github.com/project-apps/project-apps/internal/engine/backup"
	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/studio/figures"
	"github.com/project-apps/project-apps/migrations"
)

// Backup writes everything to a file. Unlike Open it changes nothing, so it can come before an upgrade.
func Backup(ctx context.Context, settings Settings, path string) (summary backup.Summary, err error) {
	i := installation(settings)
	if i.DB, err = store.Open(ctx, settings.Store); err != nil {
		return summary, err
	}
	summary, err = i.Save(ctx, path)
	return summary, errors.Join(err, i.DB.Close())
}

// RestoreResult is what the operator is told after a restore.
type RestoreResult struct {
	backup.File
	backup.Restored
	Access revocation.Report
	// Erased are the records that the replaced data had erased after the backup was made.
	Erased []history.Erased
	// Paused says what waits for an admin to resume it.
	Paused []string
}

// Restore loads a backup. With force it replaces the data that the database holds, after saving that in the folder saveTo.
func Restore(ctx context.Context, settings Settings, path string, force bool, saveTo string) (result RestoreResult, err error) {
	i := installation(settings)
	// The file comes first, so that a wrong one leaves no empty database behind.
	if result.File, err = i.Check(path); err != nil {
		return result, err
	}
	if i.DB, err = store.Open(ctx, settings.Store); err != nil {
		return result, err
	}
	i.Rebuild = func(ctx context.Context, c *store.Conn) (err error) {
		if result.Paused, err = pauseAfterRestore(c); err != nil {
			return err
		}
		if err := figures.StampAll(c); err != nil {
			return err
		}
		return newEngine(i.DB).RestoreDerived(ctx, c)
	}
	var overwrite *backup.Overwrite
	if force {
		overwrite = &backup.Overwrite{SaveTo: saveTo, Around: func(c *store.Conn, load func() error) (err error) {
			if result.Erased, err = history.ErasedAfter(c, result.CreatedAt); err == nil {
				result.Access, err = loadOverData(c, load)
			}
			return err
		}}
	}
	result.Restored, err = i.Restore(ctx, result.File, overwrite)
	return result, errors.Join(err, i.DB.Close())
}

var webhookSecrets = revocation.Credential{Table: "webhook_secrets", Columns: []string{"source_id", "secret"}, Label: "webhook secrets"}

// loadOverData loads a backup so that it brings back neither ended access nor used versions.
func loadOverData(c *store.Conn, load func() error) (report revocation.Report, err error) {
	replaced, err := backup.NoteReplaced(c)
	if err != nil {
		return report, err
	}
	var tables []string
	for _, resource := range ops.Schema().Resources {
		tables = append(tables, resource.Table)
	}
	if err := replaced.RememberVersions(tables); err != nil {
		return report, err
	}
	accessBefore, err := revocation.Note(replaced, subscriptions, webhookSecrets)
	if err != nil {
		return report, err
	}
	if err := load(); err != nil {
		return report, err
	}
	if err := replaced.RaiseVersions(tables); err != nil {
		return report, err
	}
	if report, err = accessBefore.Enforce(); err != nil {
		return report, err
	}
	return report, replaced.Forget()
}

func installation(settings Settings) backup.Installation {
	return backup.Installation{Migrations: migrations.FS, Product: ops.Schema().Name, Release: settings.Version}
}
