package history

import (
	"iter"
	"slices"

	"github.com/project-apps/project-apps/internal/engine/store"
)

// Outline gives one entry for each sort of thing that a change did, however many records it did it to.
// They have a kind, family, action and record, and say whether they are reverted or erased, but hold no values.
// There are none when the workspace has no such change.
func Outline(c *store.Conn, workspaceID, changeID int64) (entries []Entry, err error) {
	const sort = "kind, family, action, erased, reverted_by"
	query := Filter{WorkspaceID: workspaceID, ChangeID: changeID}.query(c)
	if err := query.Select(sort + ", min(record_id) AS record_id").Group(sort).Order("min(id)").Find(&entries).Error; err != nil {
		return nil, err
	}
	r := reader{c: c}
	for i := range entries {
		if entries[i].Reverted, err = r.revertInForce(entries[i].RevertedBy); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// OfChanges yields the entries of some changes, newest first.
func OfChanges(c *store.Conn, workspaceID int64, changeIDs []int64) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		var all []int64
		for _, changeID := range changeIDs {
			var ids []int64
			if err := (Filter{WorkspaceID: workspaceID, ChangeID: changeID}).query(c).Pluck("id", &ids).Error; err != nil {
				yield(Entry{}, err)
				return
			}
			all = append(all, ids...)
		}
		slices.Sort(all)
		slices.Reverse(all)
		(&reader{c: c}).yieldIDs(all, newestFirst, yield)
	}
}

// Get reads an entry again, by its id. It does not check the workspace.
func Get(c *store.Conn, id int64) (Entry, error) { return (&reader{c: c}).get(id) }

// MarkReverted notes that one change undid another.
func MarkReverted(c *store.Conn, workspaceID, changeID, revertedBy int64) error {
	return Filter{WorkspaceID: workspaceID, ChangeID: changeID}.query(c).Update("reverted_by", revertedBy).Error
}

// RevertedBy is the change whose revert of another is in force, or 0 when there is none.
func RevertedBy(c *store.Conn, changeID int64) (int64, error) {
	var first row
	if err := c.ORM().Select("reverted_by").Take(&first, changeID).Error; err != nil {
		return 0, err
	}
	if reverted, err := (&reader{c: c}).revertInForce(first.RevertedBy); !reverted || err != nil {
		return 0, err
	}
	return first.RevertedBy, nil
}
