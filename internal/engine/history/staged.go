package history

import "github.com/project-apps/project-apps/internal/engine/store"

// Staged keeps the entries of a staged write. Ids follow the order of commits, so they get theirs only under the lock.
type Staged struct {
	first *Entry
	// later is nil until there is a second entry.
	later *store.WaitingRows
}

// ownColumns are those in which the entries of one change can differ.
var ownColumns = []string{"kind", "family", "record_id", "title", "action", "topic_id", "former_topic_id", "old_values", "new_values", "undo"}

// Takes reports whether an entry can wait. One with long values may have to be compared with earlier ones.
func (s *Staged) Takes(e *Entry) bool {
	return !e.mayBePatched() && (s.first == nil || e.Operation == s.first.Operation)
}

// IsEmpty holds until the first Add.
func (s *Staged) IsEmpty() bool { return s.first == nil }

// Add keeps an entry.
func (s *Staged) Add(stage *store.Stage, e Entry) (err error) {
	if s.first == nil {
		s.first = new(e)
		return nil
	}
	if s.later == nil {
		if s.later, err = stage.SetAside(row{}.TableName(), ownColumns); err != nil {
			return err
		}
	}
	return s.later.Add([]any{e.Kind, e.Family, e.RecordID, e.Title, e.Action, e.TopicID, e.FormerTopicID, e.Old, e.New, e.Undo})
}

// Store appends the entries, and returns their change's id, or 0 if there are none.
func (s *Staged) Store(c *store.Conn) (changeID int64, err error) {
	if s.first == nil {
		return 0, nil
	}
	e := s.first
	if err := Append(c, e); err != nil || s.later == nil {
		return e.ChangeID, err
	}
	shared := []string{"part_of", "workspace_id", "operation", "via", "user_email", "credential", "credential_name", "created_at"}
	return e.ChangeID, s.later.Store(shared, e.ChangeID, e.WorkspaceID, e.Operation, e.Via, e.User, e.Credential, e.CredentialName, string(e.CreatedAt))
}

// EachAfter visits a workspace's entries that are newer than one. They have only a kind, a record, an action and, in an update,
// the keys of New. Visit must not use the transaction.
func EachAfter(c *store.Conn, workspaceID, id int64, visit func(*Entry) error) error {
	const query = "SELECT kind, record_id, action, coalesce(CASE WHEN action = ? THEN new_values END, '') FROM changes WHERE workspace_id = ? AND id > ?"
	var e Entry
	return c.Each(query, []any{Update, workspaceID, id}, func(rows *store.Rows) error {
		if err := rows.Scan(&e.Kind, &e.RecordID, &e.Action, &e.New); err != nil {
			return err
		}
		return visit(&e)
	})
}
