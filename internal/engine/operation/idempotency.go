package operation

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"io"
	"time"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

const idempotencyWindow = 24 * time.Hour

// idempotencyKey is read and written in the write's own transaction. A workspace's writes run one at a
// time, so of two equal calls that arrive together the second finds the first's answer.
// A nil key stands for a call without one.
type idempotencyKey struct {
	tx          *Tx
	call        Call
	contentHash string
}

// contentHash is "" for a call without a key. It can take long, so it is made before the transaction.
func (c Call) contentHash() (string, error) {
	if wire.Value[string](c.Args, schema.IdempotencyKey) == "" || wire.Value[bool](c.Args, schema.DryRun) {
		return "", nil
	}
	encoded, err := json.Marshal(c.Args.With(schema.DryRun, false))
	hash := sha256.New()
	for _, value := range c.Args.All() {
		// Stored hashes have an upload as JSON would spell it. It is streamed in, in the place of its checksum.
		if content, isUpload := value.(wire.Content); isUpload && err == nil {
			before, after, _ := bytes.Cut(encoded, []byte(content.SHA256()))
			hash.Write(before)
			spelled := base64.NewEncoder(base64.StdEncoding, hash)
			_, err = io.Copy(spelled, io.NewSectionReader(content, 0, content.Size()))
			encoded, err = after, cmp.Or(err, spelled.Close())
		}
	}
	hash.Write(append(encoded, '\n'))
	return hex.EncodeToString(hash.Sum(nil)), err
}

// storedAnswer is a row of idempotency_keys. Erasing a record empties the answers that showed it.
type storedAnswer struct {
	WorkspaceID int64  `gorm:"primaryKey;autoIncrement:false"`
	Credential  string `gorm:"primaryKey"`
	Operation   string `gorm:"primaryKey"`
	Name        string `gorm:"primaryKey"`
	ContentHash string
	Answer      string
	CreatedAt   record.Time `gorm:"autoCreateTime:false"`
}

func (storedAnswer) TableName() string { return "idempotency_keys" }

func (k *idempotencyKey) row() *storedAnswer {
	name := wire.Value[string](k.call.Args, schema.IdempotencyKey)
	return &storedAnswer{WorkspaceID: k.tx.WorkspaceID(), Credential: k.tx.Caller.Credential, Operation: k.call.Op.ID, Name: name}
}

func (k *idempotencyKey) cutoff() record.Time { return record.TimeOf(k.tx.Now.Add(-idempotencyWindow)) }

// find gives nil for a key that is new.
func (k *idempotencyKey) find(c *store.Conn) (*storedAnswer, error) {
	stored := k.row()
	found := c.ORM().Where("created_at > ?", k.cutoff()).Find(stored)
	if found.RowsAffected == 0 {
		stored = nil
	}
	return stored, found.Error
}

// replay fills in the first call's answer, if there was one.
func (k *idempotencyKey) replay(result *Result) (bool, error) {
	if k == nil {
		return false, nil
	}
	stored, err := Unchanging(k.tx, k.find)
	switch {
	case err != nil || stored == nil:
		return false, err
	case stored.Answer == "":
		return false, fault.New(fault.Conflict, "This write was already done, but its answer has been erased.",
			"Do not send it again; read the record if it still exists.")
	case stored.ContentHash != k.contentHash:
		return false, fault.New(fault.Conflict, "This idempotency key was already used with other content.",
			"Use a new key for a new write; to retry, send exactly the same content.").At(k.call.Args.Path(schema.IdempotencyKey))
	}
	if err := k.decode([]byte(stored.Answer), result); err != nil {
		return false, err
	}
	return true, k.noteUndoing(result)
}

// noteUndoing says in a replayed answer that what it tells of is no longer so.
func (k *idempotencyKey) noteUndoing(result *Result) (err error) {
	if result.ChangeID != 0 {
		result.RevertedBy, err = history.RevertedBy(k.tx.SQL(), result.ChangeID)
	}
	if err == nil && result.RevertedBy == 0 {
		result.RevertedBy, err = k.deletedBy(result)
	}
	if result.RevertedBy != 0 {
		result.Message = k.tx.T("This is the answer to an earlier call, whose write change %d has since undone. "+
			"Nothing was written now; to write again, use a new idempotency key.", result.RevertedBy)
	}
	return err
}

// deletedBy is the change that deleted the answer's record or, for any other answer, the last of the records
// that the write made. It is 0 while one of them is left.
func (k *idempotencyKey) deletedBy(result *Result) (changeID int64, err error) {
	var subjects []history.Filter
	if subject, isRecord := result.Value.(record.Record); isRecord {
		subjects = []history.Filter{{Kind: subject.Resource(), RecordID: subject.RecordMeta().ID}}
	} else if result.ChangeID != 0 {
		creations := history.Filter{WorkspaceID: k.tx.WorkspaceID(), ChangeID: result.ChangeID, Action: history.Create}
		for entry, err := range creations.All(k.tx.SQL()) {
			if err != nil {
				return 0, err
			}
			subjects = append(subjects, history.Filter{Kind: entry.Kind, RecordID: entry.RecordID})
		}
	}
	for _, subject := range subjects {
		subject.WorkspaceID = k.tx.WorkspaceID()
		newest, err := subject.Last(k.tx.SQL())
		if err != nil || newest.Action != history.Delete {
			return 0, err
		}
		changeID = max(changeID, newest.ChangeID)
	}
	return changeID, nil
}

// decode gives the stored JSON the types that a fresh answer has.
func (k *idempotencyKey) decode(answer []byte, result *Result) error {
	op, e := k.call.Op, k.tx.Engine
	switch {
	case op.Verb == "":
		result.Value = e.handlers[op.ID].newOutput()
	case op.Verb.Bulk():
		var counted struct{ Value struct{ Items []struct{} } }
		if err := json.Unmarshal(answer, &counted); err != nil {
			return err
		}
		batch := &record.Batch{}
		for range counted.Value.Items {
			batch.Items = append(batch.Items, e.table(op.ResourceName).newRecord())
		}
		result.Value = batch
	default:
		result.Value = e.table(op.ResourceName).newRecord()
	}
	return json.Unmarshal(answer, result)
}

func (k *idempotencyKey) remember(result *Result) error {
	if k == nil {
		return nil
	}
	answer, err := json.Marshal(result)
	if err != nil {
		return err
	}
	orm, row := k.tx.SQL().ORM(), k.row()
	if err := orm.Delete(&storedAnswer{}, "workspace_id = ? AND created_at <= ?", row.WorkspaceID, k.cutoff()).Error; err != nil {
		return err
	}
	row.ContentHash, row.Answer, row.CreatedAt = k.contentHash, string(answer), record.TimeOf(k.tx.Now)
	return k.tx.SQL().Create(row)
}
