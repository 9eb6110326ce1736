package history

import "github.com/project-apps/project-apps/internal/engine/store"

// RevertedBy is the change by which another one now stands reverted, or 0 if it is in force.
func RevertedBy(c *store.Conn, changeID int64) (int64, error) {
	var first Entry
	if err := c.Row("SELECT coalesce(reverted_by, 0) FROM changes WHERE id = ?", changeID).Scan(&first.RevertedBy); err != nil {
		return 0, err
	}
	if stands, err := Stands(c, first); err != nil || stands {
		return 0, err
	}
	return first.RevertedBy, nil
}
