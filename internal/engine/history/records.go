package history

import "github.com/project-apps/project-apps/internal/engine/store"

// CountRecords counts the records that the entries are about, without the parents that were only told of their children's change.
func (f Filter) CountRecords(c *store.Conn) (count int64, err error) {
	records := f.query(c).Where("action <> ?", ChildrenChanged).Distinct("kind", "record_id")
	err = c.ORM().Table("(?) AS records", records).Count(&count).Error
	return count, err
}
