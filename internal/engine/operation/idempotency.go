package operation

import (
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"time"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

const idempotencyWindow = 24 * time.Hour

// idempotencyKey is read and written in the write's own transaction. A workspace's writes run one at a
// time, so of two equal calls that arrive together the second finds the first's answer.
// A nil key stands for a call without one.
type idempotencyKey struct {
	tx          *Tx
	call        Call
	name        string
	contentHash string
}

func (tx *Tx) idempotencyKey(call Call) (key *idempotencyKey, err error) {
	if name := wire.Value[string](call.Args, schema.IdempotencyKey); name != "" && !tx.DryRun {
		hash := sha256.New()
		err = json.NewEncoder(hash).Encode(call.Args.With(schema.DryRun, false))
		key = &idempotencyKey{tx, call, name, hex.EncodeToString(hash.Sum(nil))}
	}
	return key, err
}

func (k *idempotencyKey) cutoff() string {
	return string(record.TimeOf(k.tx.Now.Add(-idempotencyWindow)))
}

// replay fills in the first call's answer, if there was one.
func (k *idempotencyKey) replay(result *Result) (bool, error) {
	if k == nil {
		return false, nil
	}
	var contentHash, answer string
	err := k.tx.SQL().Row(`SELECT content_hash, answer FROM idempotency_keys
		WHERE workspace_id = ? AND credential = ? AND operation = ? AND name = ? AND created_at > ?`,
		k.tx.WorkspaceID(), k.tx.Caller.Credential, k.call.Op.ID, k.name, k.cutoff()).Scan(&contentHash, &answer)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return false, nil
	case err != nil:
		return false, err
	case contentHash != k.contentHash:
		return false, fault.New(fault.Conflict, "This idempotency key was already used with other content.",
			"Use a new key for a new write; to retry, send exactly the same content.").At(k.call.Args.Path(schema.IdempotencyKey))
	}
	return true, k.decode([]byte(answer), result)
}

// decode gives the stored JSON the types that a fresh answer has.
func (k *idempotencyKey) decode(answer []byte, result *Result) error {
	op, e := k.call.Op, k.tx.Engine
	switch {
	case op.Verb == "":
		result.Value = e.handlers[op.ID].newOutput()
	case op.Verb.Bulk():
		var counted struct{ Value struct{ Count int } }
		if err := json.Unmarshal(answer, &counted); err != nil {
			return err
		}
		batch := &record.Batch{}
		for range counted.Value.Count {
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
	tx := k.tx
	if _, err := tx.SQL().Exec("DELETE FROM idempotency_keys WHERE workspace_id = ? AND created_at <= ?", tx.WorkspaceID(), k.cutoff()); err != nil {
		return err
	}
	_, err = tx.SQL().Exec(`INSERT INTO idempotency_keys (workspace_id, credential, operation, name, content_hash, answer, created_at)
		VALUES (?, ?, ?, ?, ?, ?, ?)`,
		tx.WorkspaceID(), tx.Caller.Credential, k.call.Op.ID, k.name, k.contentHash, string(answer), string(record.TimeOf(tx.Now)))
	return err
}
