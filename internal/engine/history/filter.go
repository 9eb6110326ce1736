package history

import (
	"database/sql"
	"iter"
	"math"
	"strings"

	"gorm.io/gorm"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// NoLimit stands for a limit that lets every entry through.
const NoLimit = -1

// Filter selects entries. Empty fields select everything.
type Filter struct {
	WorkspaceID int64
	Kind        string
	RecordID    int64
	ChangeID    int64
	// TopicID selects the entries filed under a record, and those that moved something away from it.
	TopicID int64
	Action  string
	Via     string
	User    string
	// Credential is a credential's name, its identifier, or the part of that after the colon.
	Credential string
	// MadeWith is a credential's identifier, and nothing else.
	MadeWith string
	From, To record.Time
	// Holding is a piece of JSON text that the old or new values contain, outside their long values.
	Holding    string
	OnlyErased bool

	HiddenFamilies []string
	HiddenKinds    []string
	// Of the PrivateKinds, only the entries that Reader made are selected.
	PrivateKinds []string
	Reader       string
}

func (f Filter) query(c *store.Conn) *gorm.DB { return f.queryOf(c, f.ChangeID != 0) }

// queryOf is query, told whether a list of ids will narrow it.
func (f Filter) queryOf(c *store.Conn, listed bool) *gorm.DB {
	query := c.ORM().Model(&row{})
	where := func(wanted bool, condition string, values ...any) {
		if wanted {
			query = query.Where(condition, values...)
		}
	}
	where(!listed, "workspace_id = ?", f.WorkspaceID)
	// Adding 0 keeps SQLite off the workspace's index, where it would read every entry to find those that are listed.
	where(listed, "workspace_id + 0 = ?", f.WorkspaceID)
	where(f.ChangeID != 0, "id IN (SELECT CAST(? AS BIGINT) UNION ALL SELECT id FROM changes WHERE part_of = ?)", f.ChangeID, f.ChangeID)
	where(f.ChangeID != 0, "coalesce(part_of, id) = ?", f.ChangeID)
	where(f.Kind != "", "kind = ?", f.Kind)
	where(f.RecordID != 0, "record_id = ?", f.RecordID)
	where(f.TopicID != 0, aboutTopic, sql.Named("id", f.TopicID))
	where(f.Via != "", "via = ?", f.Via)
	where(f.Action != "", "action = ?", f.Action)
	where(f.User != "", "user_email = ?", strings.ToLower(f.User))
	where(f.Credential != "", "credential_name = ? OR credential IN (?, ?)", f.Credential, f.Credential, f.asKey())
	where(f.MadeWith != "", "credential = ?", f.MadeWith)
	where(f.From != "", "created_at >= ?", string(f.From))
	where(f.To != "", "created_at <= ?", string(f.To))
	where(f.Holding != "", "replace(old_values, ?, '') <> old_values OR replace(new_values, ?, '') <> new_values", f.Holding, f.Holding)
	where(f.OnlyErased, "erased")
	where(len(f.HiddenFamilies) > 0, "family NOT IN ?", f.HiddenFamilies)
	where(len(f.HiddenKinds) > 0, "kind NOT IN ?", f.HiddenKinds)
	where(len(f.PrivateKinds) > 0, "kind NOT IN ? OR user_email = ?", f.PrivateKinds, f.Reader)
	return query
}

// asKey is the identifier of the key whose prefix Credential may be.
func (f Filter) asKey() string { return "key:" + strings.TrimPrefix(f.Credential, "cak_") }

// All yields every entry, oldest first.
func (f Filter) All(c *store.Conn) iter.Seq2[Entry, error] { return f.Since(c, 0, NoLimit) }

// Before yields up to limit entries older than the one with the id, newest first.
func (f Filter) Before(c *store.Conn, id, limit int64) iter.Seq2[Entry, error] {
	return f.read(c, before(id), limit)
}

// Since yields up to limit entries newer than the one with the id, oldest first. A workspace's writes
// commit in the order of their ids, so a reader that follows on from the last one misses none.
func (f Filter) Since(c *store.Conn, id, limit int64) iter.Seq2[Entry, error] {
	return f.read(c, since(id), limit)
}

// Between yields the entries that lie between two others, newest first.
func (f Filter) Between(c *store.Conn, olderID, newerID int64) iter.Seq2[Entry, error] {
	return f.read(c, span{olderID, newerID, newestFirst}, NoLimit)
}

// Last is the newest entry, or an empty one if there is none.
func (f Filter) Last(c *store.Conn) (last Entry, err error) {
	for entry, problem := range f.Before(c, math.MaxInt64, 1) {
		last, err = entry, problem
	}
	return last, err
}

// CountRecords counts the records that the entries are about, without the parents that were only told of their children's change.
func (f Filter) CountRecords(c *store.Conn) (count int64, err error) {
	records := f.query(c).Where("action <> ?", ChildrenChanged).Distinct("kind", "record_id")
	err = c.ORM().Table("(?) AS records", records).Count(&count).Error
	return count, err
}

// LastOf is the id of a change's last entry, or the change's own id when it has just one.
func LastOf(c *store.Conn, workspaceID, changeID int64) (id int64, err error) {
	err = c.ORM().Model(&row{}).Where("part_of = ? AND workspace_id + 0 = ?", changeID, workspaceID).Select("coalesce(max(id), ?)", changeID).Scan(&id).Error
	return id, err
}

// ChangeIDs lists, in order, the changes that the entries belong to.
func (f Filter) ChangeIDs(c *store.Conn) (ids []int64, err error) {
	err = f.query(c).Select("DISTINCT coalesce(part_of, id)").Order("1").Find(&ids).Error
	return ids, err
}
