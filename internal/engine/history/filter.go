package history

import (
	"strings"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// Filter selects entries. Empty fields select everything.
type Filter struct {
	WorkspaceID int64
	Kind        string
	RecordID    int64
	ChangeID    int64
	User        string
	// Credential is a credential's name, its identifier, or the part of that after the colon.
	Credential string
	From, To   record.Time

	HiddenFamilies []string
	HiddenKinds    []string
	// Of the PrivateKinds, only the entries that Reader made are selected.
	PrivateKinds []string
	Reader       string
}

func (f Filter) where() (string, []any) {
	conditions, args := []string{"workspace_id = ?"}, []any{f.WorkspaceID}
	add := func(wanted bool, condition string, values ...any) {
		if wanted {
			conditions, args = append(conditions, condition), append(args, values...)
		}
	}
	if f.ChangeID != 0 {
		conditions[0] = "workspace_id + 0 = ?" // keeps SQLite off the workspace's index, which would scan it all
	}
	add(f.ChangeID != 0, partOfChange, f.ChangeID, f.ChangeID, f.ChangeID)
	add(f.Kind != "", "kind = ?", f.Kind)
	add(f.RecordID != 0, "record_id = ?", f.RecordID)
	add(f.User != "", "user_email = ?", strings.ToLower(f.User))
	add(f.Credential != "", "(credential_name = ? OR credential IN (?, ?))", f.Credential, f.Credential, "key:"+strings.TrimPrefix(f.Credential, "cak_"))
	add(f.From != "", "created_at >= ?", string(f.From))
	add(f.To != "", "created_at <= ?", string(f.To))
	for _, family := range f.HiddenFamilies {
		add(true, "family <> ?", family)
	}
	for _, kind := range f.HiddenKinds {
		add(true, "kind <> ?", kind)
	}
	for _, kind := range f.PrivateKinds {
		add(true, "(kind <> ? OR user_email = ?)", kind, f.Reader)
	}
	return strings.Join(conditions, " AND "), args
}

// Before returns up to limit entries older than the one with the id, newest first.
func (f Filter) Before(c *store.Conn, id, limit int64) ([]Entry, error) {
	where, args := f.where()
	return read(c, "''", where+" AND id < ? ORDER BY id DESC LIMIT ?", append(args, id, limit)...)
}

// Since returns up to limit entries newer than the one with the id, oldest first. A workspace's writes
// commit in the order of their ids, so a reader that follows on from the last one misses none.
func (f Filter) Since(c *store.Conn, id, limit int64) ([]Entry, error) {
	where, args := f.where()
	return read(c, "''", where+" AND id > ? ORDER BY id LIMIT ?", append(args, id, limit)...)
}

// Count counts the entries newer than the one with the id.
func (f Filter) Count(c *store.Conn, id int64) (count int64, err error) {
	where, args := f.where()
	err = c.Row("SELECT count(*) FROM changes WHERE "+where+" AND id > ?", append(args, id)...).Scan(&count)
	return count, err
}

// LastOf is the id of a change's last entry, or the change's own id when it has just one.
func LastOf(c *store.Conn, workspaceID, changeID int64) (id int64, err error) {
	err = c.Row("SELECT coalesce(max(id), ?) FROM changes WHERE part_of = ? AND workspace_id + 0 = ?", changeID, changeID, workspaceID).Scan(&id)
	return id, err
}
