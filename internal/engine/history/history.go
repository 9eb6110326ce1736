// Package history stores who changed what. Entries are written in the transaction that they describe.
package history

import (
	"database/sql"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// The actions that the pipeline records. Rules may record others.
const (
	Create = "create"
	Update = "update"
	Delete = "delete"
	// ChildrenChanged tells a parent's history that its children changed; they have entries of their own.
	ChildrenChanged = "children-changed"
)

// Entry is what one write did to one record.
type Entry struct {
	ID int64
	// ChangeID is shared by the entries of one write. It is the first one's ID.
	ChangeID    int64
	WorkspaceID int64

	Operation      string
	Via            string
	User           string
	Credential     string
	CredentialName string
	CreatedAt      record.Time

	Kind string
	// Family is the scope that guards the entry.
	Family   string
	RecordID int64
	Title    string
	Action   string
	// Old and New are JSON objects of the fields that changed, or empty. They never hold a secret.
	Old, New string
	// Undo is what else reverting needs. It is never shown.
	Undo string
	// RevertedBy is the last change that undid this one, which may have been undone itself.
	RevertedBy int64
}

// Append stores an entry and fills in its ids. An entry without a ChangeID starts a new change.
func Append(c *store.Conn, e *Entry) (err error) {
	e.ID, err = c.Insert(`INSERT INTO changes (part_of, workspace_id, operation, via, user_email, credential, credential_name,
		created_at, kind, family, record_id, title, action, old_values, new_values, undo) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		orNull(e.ChangeID), e.WorkspaceID, e.Operation, e.Via, e.User, e.Credential, e.CredentialName,
		string(e.CreatedAt), e.Kind, e.Family, e.RecordID, e.Title, e.Action, orNull(e.Old), orNull(e.New), orNull(e.Undo))
	if e.ChangeID == 0 {
		e.ChangeID = e.ID
	}
	return err
}

func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

const partOfChange = "id IN (SELECT CAST(? AS BIGINT) UNION ALL SELECT id FROM changes WHERE part_of = ?) AND coalesce(part_of, id) = ?"

// OfChange returns a change's entries, newest first, with what undoing them needs.
func OfChange(c *store.Conn, workspaceID, changeID int64) ([]Entry, error) {
	return read(c, "coalesce(undo, '')", partOfChange+" AND workspace_id + 0 = ? ORDER BY id DESC", changeID, changeID, changeID, workspaceID)
}

// After returns the later entries about the same record, oldest first.
func After(c *store.Conn, e Entry) ([]Entry, error) {
	return read(c, "coalesce(undo, '')", "workspace_id = ? AND kind = ? AND record_id = ? AND id > ? ORDER BY id", e.WorkspaceID, e.Kind, e.RecordID, e.ID)
}

// EverHad reports whether an update took a text value away from a record's field.
func EverHad(c *store.Conn, workspaceID int64, kind string, recordID int64, field, value string) (bool, error) {
	entries, err := After(c, Entry{WorkspaceID: workspaceID, Kind: kind, RecordID: recordID})
	return slices.ContainsFunc(entries, func(e Entry) bool { return value != "" && gjson.Get(e.Old, field).Str == value }), err
}

// MarkReverted notes that one change undid another.
func MarkReverted(c *store.Conn, changeID, revertedBy int64) error {
	_, err := c.Exec("UPDATE changes SET reverted_by = ? WHERE "+partOfChange, revertedBy, changeID, changeID, changeID)
	return err
}

// Stands reports whether an entry is in force: never reverted, or reverted by a change that was reverted.
func Stands(c *store.Conn, e Entry) (bool, error) {
	stands := true
	for next := e.RevertedBy; next != 0; stands = !stands {
		if err := c.Row("SELECT coalesce(reverted_by, 0) FROM changes WHERE id = ?", next).Scan(&next); err != nil {
			return false, err
		}
	}
	return stands, nil
}

func read(c *store.Conn, undo, where string, args ...any) (entries []Entry, err error) {
	query := `SELECT id, coalesce(part_of, id), workspace_id, operation, via, user_email, credential, credential_name, created_at,
		kind, family, record_id, title, action, coalesce(old_values, ''), coalesce(new_values, ''), ` + undo + `, coalesce(reverted_by, 0)
		FROM changes WHERE ` + where
	err = c.Each(query, args, func(rows *sql.Rows) error {
		var e Entry
		err := rows.Scan(&e.ID, &e.ChangeID, &e.WorkspaceID, &e.Operation, &e.Via, &e.User, &e.Credential, &e.CredentialName, &e.CreatedAt,
			&e.Kind, &e.Family, &e.RecordID, &e.Title, &e.Action, &e.Old, &e.New, &e.Undo, &e.RevertedBy)
		entries = append(entries, e)
		return err
	})
	return entries, err
}
