package files

import (
	"context"
	"io"
	"time"

	"gorm.io/gorm"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/sheet"
	"github.com/project-apps/project-apps/internal/engine/store"
)

const holdingTime = time.Hour

// heldUpload waits for its import. It is no record, so no list, search, history or backup has it, and only an import reads it.
// It lies in the database so that any replica can import it.
type heldUpload struct {
	// ID is one that no file has had or will have, so that an import takes either as its file.
	ID          int64 `gorm:"primaryKey;autoIncrement:false"`
	WorkspaceID int64
	Name        string
	Size        int64
	HasBuyers   bool
	ExpiresAt   record.Time
}

type heldUploadPart struct {
	UploadID, Part int64
	Content        []byte
}

// hold keeps an upload apart from the files, and describes it as one.
func hold(tx *operation.Tx, in ops.UploadFileInput, mediaType string, hasBuyers bool) (*model.File, error) {
	if problem := unfitName(in.Name); problem != nil {
		return nil, problem.At("$.name")
	}
	inFolder := in.FolderID != 0 || in.FolderSlug != ""
	switch {
	case in.ForImport && inFolder:
		return nil, fault.Invalid("$.for_import", "An upload for import is not kept, so it cannot go in a folder.", "Leave out the folder.")
	case !in.ForImport && (inFolder || tx.Via == operation.ViaConsole):
		return nil, fault.Invalid("$.file", "This report has buyers' details, which are never kept, so it cannot be stored as a file.",
			"Import it as metrics, which keeps only each day's sums.")
	}
	now, until := record.TimeOf(tx.Now), record.TimeOf(tx.Now.Add(holdingTime))
	file := &model.File{
		Meta: record.Meta{WorkspaceID: tx.WorkspaceID(), Version: 1, CreatedAt: now, UpdatedAt: now},
		Name: in.Name, Size: in.File.Size(), MediaType: mediaType, Checksum: in.File.SHA256(), HeldUntil: until,
	}
	if tx.DryRun {
		return file, nil
	}
	var err error
	if file.ID, err = reserveID(tx.SQL(), *file); err != nil {
		return nil, err
	}
	if err := tx.SQL().ORM().Create(&heldUpload{file.ID, tx.WorkspaceID(), file.Name, file.Size, hasBuyers, until}).Error; err != nil {
		return nil, err
	}
	return file, eachPart(in.File, func(number int64, content []byte) error {
		return tx.SQL().ORM().Create(&heldUploadPart{file.ID, number, content}).Error
	})
}

// reserveID uses up a file's id. Neither database gives out the id of a deleted row again.
func reserveID(c *store.Conn, placeholder model.File) (int64, error) {
	if err := c.Create(&placeholder); err != nil {
		return 0, err
	}
	return placeholder.ID, c.ORM().Delete(&placeholder).Error
}

// OpenForImport opens a held upload or a stored file for the length of the transaction. A held upload is dropped with
// the import's change, so a refusal or a dry run leaves it for the next try. The kind is that of the records to be imported.
func OpenForImport(tx *operation.Tx, id int64, kind string) (name string, content sheet.Content, err error) {
	if err := tx.Caller.Require(false, tx.Engine.Schema.Resource(kinds.File.String()).Family); err != nil {
		return "", nil, err
	}
	held, err := operation.Unchanging(tx, func(c *store.Conn) (held heldUpload, err error) {
		err = c.ORM().Find(&held, "id = ? AND workspace_id = ? AND expires_at > ?", id, tx.WorkspaceID(), record.TimeOf(tx.Now)).Error
		return held, err
	})
	switch {
	case err != nil:
		return "", nil, err
	case held.ID == 0:
		return openStored(tx, id)
	case held.HasBuyers && kind != kinds.Metric.String():
		return "", nil, fault.New(fault.ValidationFailed, lang.M("The upload %s is a store's report with buyers' details.", fault.Quoted(held.Name)),
			"Import it with import_metrics.")
	}
	spool, err := tx.Engine.DB.Spool(readParts(held.Size, func(number int64) ([]byte, error) {
		var part heldUploadPart
		err := tx.SQL().Snapshot().ORM().Take(&part, "upload_id = ? AND part = ?", id, number).Error
		return part.Content, err
	}))
	if err != nil {
		return "", nil, err
	}
	// The copy outlives the rows, and is freed when the request ends.
	context.AfterFunc(tx.Ctx, func() { _ = spool.Close() })
	if held.HasBuyers {
		tx.AfterCommit(tx.Engine.DB.EmptyLog)
	}
	return held.Name, spool, tx.WhenLocked(func(c *store.Conn) error { return drop(c, "id = ?", id) })
}

func openStored(tx *operation.Tx, id int64) (string, *io.SectionReader, error) {
	file, content, err := Content(tx, id)
	if fault.Is(err, fault.NotFound) {
		return "", nil, fault.New(fault.NotFound, lang.M("There is no file or held upload with the id %d.", id),
			"An upload for import is dropped once it has been imported, or after an hour. Upload it again.")
	} else if err != nil {
		return "", nil, err
	}
	return file.Name, content, nil
}

func drop(c *store.Conn, where string, args ...any) error {
	chosen := func() *gorm.DB { return c.ORM().Model(&heldUpload{}).Where(where, args...) }
	return c.Overwriting(func() error {
		if err := c.ORM().Where("upload_id IN (?)", chosen().Select("id")).Delete(&heldUploadPart{}).Error; err != nil {
			return err
		}
		return chosen().Delete(&heldUpload{}).Error
	})
}

// DropExpired removes the uploads that were held for an hour and not imported.
func DropExpired(ctx context.Context, engine *operation.Engine) error {
	now := record.TimeOf(engine.Now())
	var workspaces []int64
	err := engine.DB.ReadOnce(ctx, func(c *store.Conn) error {
		return c.ORM().Model(&heldUpload{}).Where("expires_at <= ?", now).Distinct().Pluck("workspace_id", &workspaces).Error
	})
	if err != nil || len(workspaces) == 0 {
		return err
	}
	for _, id := range workspaces {
		if err := engine.DB.Write(ctx, id, func(c *store.Conn) error { return drop(c, "workspace_id = ? AND expires_at <= ?", id, now) }); err != nil {
			return err
		}
	}
	return engine.DB.EmptyLog(ctx)
}

// DropAtRestore removes every held upload, since the restored data may have other files and workspaces under the same ids.
func DropAtRestore(c *store.Conn) (notice string, err error) { return "", drop(c, "id > 0") }
