package search

import (
	"context"

	"github.com/project-apps/project-apps/internal/engine/store"
)

// Merger does the merging of SQLite's index that writes leave undone. Each commit adds a segment, and every lookup seeks in each.
type Merger struct {
	DB *store.DB
	// These are the index's list of segments at the last round, and after the last merge.
	seen, merged string
}

// Round merges if the index has not changed since the last round, and so keeps out of the way of a run of writes.
func (m *Merger) Round(ctx context.Context) (err error) {
	if m.DB.Dialect != store.SQLite {
		return nil
	}
	before := m.seen
	err = m.DB.ReadOnce(ctx, func(c *store.Conn) (err error) {
		m.seen, err = segments(c)
		return err
	})
	if err != nil || m.seen != before {
		return err
	}
	// Each step is a short write of its own, so that other writes go between them.
	for progress := m.seen != m.merged; progress; {
		err := m.DB.WriteUnsynced(ctx, func(c *store.Conn) (err error) {
			if progress, err = mergeSome(c); err == nil {
				m.seen, err = segments(c)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	m.merged = m.seen
	return nil
}

func segments(c *store.Conn) (list string, err error) {
	err = c.Row("SELECT block FROM search_index_data WHERE id = ?", structureRecord).Scan(&list)
	return list, err
}

// mergeSome tells that there was work as FTS5's manual says to: the command then changes more than one row.
func mergeSome(c *store.Conn) (progress bool, err error) {
	const pages = 64
	var before int64
	if err := c.Row("SELECT total_changes()").Scan(&before); err != nil {
		return false, err
	}
	if _, err := c.Exec("INSERT INTO search_index (search_index, rank) VALUES ('merge', ?)", pages); err != nil {
		return false, err
	}
	err = c.Row("SELECT total_changes() - ? > 1", before).Scan(&progress)
	return progress, err
}
