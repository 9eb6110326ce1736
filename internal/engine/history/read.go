package history

import (
	"iter"

	"gorm.io/gorm"

	"github.com/project-apps/project-apps/internal/engine/store"
)

// Entries are read in two steps, so that few values are in memory at once: first the ids and sizes of all
// that a query selects, then the entries themselves, in batches. The loop's body may use the transaction.
const (
	batchBytes   = 1 << 20
	batchEntries = 250
)

type sizedID struct{ ID, Bytes int64 }

func sizes(query *gorm.DB) (found []sizedID, err error) {
	const bytes = "coalesce(octet_length(old_values), 0) + coalesce(octet_length(new_values), 0) + coalesce(patched_bytes, 0)"
	err = query.Select("id, " + bytes + " AS bytes").Find(&found).Error
	return found, err
}

func read(c *store.Conn, query *gorm.DB) iter.Seq2[Entry, error] {
	wanted, err := sizes(query)
	return load(c, wanted, err)
}

// load yields entries in the order given, or else the error that came of looking for them.
func load(c *store.Conn, wanted []sizedID, err error) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		r := reader{c: c}
		for rest := wanted; err == nil && len(rest) > 0; {
			var batch []Entry
			batch, err = r.batch(firstBatch(rest))
			for _, e := range batch {
				if !yield(e, nil) {
					return
				}
			}
			rest = rest[len(batch):]
		}
		if err != nil {
			yield(Entry{}, err)
		}
	}
}

func firstBatch(wanted []sizedID) (ids []int64) {
	var bytes int64
	for _, next := range wanted[:min(len(wanted), batchEntries)] {
		if bytes += next.Bytes; bytes > batchBytes && len(ids) > 0 {
			break
		}
		ids = append(ids, next.ID)
	}
	return ids
}

// reader turns rows into entries, and remembers what neighbouring entries are likely to share.
type reader struct {
	c *store.Conn
	// inForce says of reverts whether they still hold.
	inForce  map[int64]bool
	lastBase base
}

func (r *reader) batch(ids []int64) ([]Entry, error) {
	var rows []*row
	if err := r.c.ORM().Where("id IN ?", ids).Find(&rows).Error; err != nil {
		return nil, err
	}
	byID := make(map[int64]*row, len(rows))
	for _, stored := range rows {
		if err := r.complete(stored); err != nil {
			return nil, err
		}
		byID[stored.ID] = stored
	}
	entries := make([]Entry, len(ids))
	for i, id := range ids {
		entries[i] = byID[id].Entry // entries are never deleted
	}
	return entries, nil
}

func (r *reader) complete(stored *row) (err error) {
	if stored.ChangeID = stored.ID; stored.PartOf != nil {
		stored.ChangeID = *stored.PartOf
	}
	if stored.Reverted, err = r.revertInForce(stored.RevertedBy); err != nil {
		return err
	}
	return r.expand(stored)
}

// revertInForce reports whether a revert still holds: nothing reverted it, or what did is no longer in force.
func (r *reader) revertInForce(changeID int64) (bool, error) {
	if inForce, known := r.inForce[changeID]; known || changeID == 0 {
		return inForce, nil
	}
	var revert row
	if err := r.c.ORM().Select("reverted_by").Take(&revert, changeID).Error; err != nil {
		return false, err
	}
	undone, err := r.revertInForce(revert.RevertedBy)
	if r.inForce == nil {
		r.inForce = map[int64]bool{}
	}
	r.inForce[changeID] = !undone
	return !undone, err
}
