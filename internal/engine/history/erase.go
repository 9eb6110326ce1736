package history

import (
	"github.com/tidwall/gjson"
	"gorm.io/gorm"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// EraseRecord takes the titles, values and undo data out of a record's entries, and counts those that had any left.
// Who did what, and when, stays.
func EraseRecord(c *store.Conn, workspaceID int64, kind string, recordID int64) (int64, error) {
	if err := c.ORM().Where("workspace_id = ? AND kind = ? AND record_id = ?", workspaceID, kind, recordID).Delete(&base{}).Error; err != nil {
		return 0, err
	}
	return blank(c.ORM().Model(&row{}).Where("workspace_id = ? AND kind = ? AND record_id = ?", workspaceID, kind, recordID))
}

// EraseEntry is EraseRecord for one entry that a rule noted with an action of its own.
func EraseEntry(c *store.Conn, e Entry) (int64, error) {
	return blank(c.ORM().Model(&row{}).Where("id = ?", e.ID))
}

func blank(query *gorm.DB) (int64, error) {
	done := query.Where("NOT erased AND action <> ?", Erase).Updates(map[string]any{
		"erased": true, "title": "", "old_values": nil, "new_values": nil, "undo": nil, "patches": nil, "patched_bytes": nil,
	})
	return done.RowsAffected, done.Error
}

// Rewrite stores the short values that were changed in an entry since it was read. Patched values stay as they are.
func Rewrite(c *store.Conn, e Entry) error {
	var stored row
	if err := c.ORM().Select("id", "patches").Take(&stored, e.ID).Error; err != nil {
		return err
	}
	stored.Old, stored.New = e.Old, e.New
	for field := range gjson.Parse(stored.Patches).Map() {
		stored.Old, stored.New = WithValue(stored.Old, field, "null"), WithValue(stored.New, field, "null")
	}
	return c.ORM().Select("old_values", "new_values").Updates(&stored).Error
}

// RenameUser puts another name on the entries that a user made in a workspace.
func RenameUser(c *store.Conn, workspaceID int64, email, name string) error {
	return c.ORM().Model(&row{}).Where("workspace_id = ? AND user_email = ?", workspaceID, email).Update("user_email", name).Error
}

// DeletedBefore lists the records of a kind whose last entry is a deletion from before a time, and is not erased.
func DeletedBefore(c *store.Conn, workspaceID int64, kind string, before record.Time) (ids []int64, err error) {
	last := Filter{WorkspaceID: workspaceID, Kind: kind}.query(c).Select("max(id)").Group("record_id")
	query := c.ORM().Model(&row{}).Where("id IN (?) AND action = ? AND NOT erased AND created_at < ?", last, Delete, string(before))
	err = query.Order("record_id").Pluck("record_id", &ids).Error
	return ids, err
}
