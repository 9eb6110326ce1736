package operation

import (
	"cmp"
	"slices"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// Finder reads many records by id, one after another. While the ids go up, it reads ahead.
type Finder struct {
	rs Records
	// ahead has all the records with ids from first to last.
	ahead       []record.Record
	first, last int64
	// readAt is the state of the transaction that they are from.
	readAt writeState
}

// writeState changes whenever a transaction may have come to read an existing record differently.
type writeState struct {
	rewrites int
	isStaged bool
}

// Finder starts to read records by id.
func (rs Records) Finder() *Finder { return &Finder{rs: rs, last: -1} }

// Find gives nil when no record has the id.
func (f *Finder) Find(id int64) (found record.Record, err error) {
	r := f.rs.reader
	if err := cmp.Or(f.rs.requireScope(), r.relyOn(Where(hasID, id))); err != nil {
		return nil, err
	}
	now := writeState{r.tx.rewrites, r.tx.staged() != nil}
	if now != f.readAt || id < f.first || id > f.last || r.tx.Changed(r.Name, id) {
		const mostAhead = 512
		span := int64(1)
		if before := f.last - f.first + 1; now == f.readAt && id > f.last && id-f.last <= before {
			span = min(2*before, mostAhead)
		}
		room := &budget{}
		f.first, f.last, f.readAt = id, max(id, id+span-1), now
		if f.ahead, err = r.fetchRange(room, id, f.last); err != nil {
			f.last = id - 1
			return nil, err
		}
		if room.usedUp() {
			f.last = f.ahead[len(f.ahead)-1].RecordMeta().ID
		}
	}
	if at, isThere := slices.BinarySearchFunc(f.ahead, id, func(r record.Record, id int64) int { return cmp.Compare(r.RecordMeta().ID, id) }); isThere {
		found = f.ahead[at]
	}
	return found, nil
}

// fetchRange leaves out what others have made since a stage began, so that a file's ids from elsewhere do not meet those records.
func (r reader) fetchRange(room *budget, first, last int64) ([]record.Record, error) {
	where := r.readable().And(Where("t.id BETWEEN ? AND ?", first, last))
	if r.tx.staged() != nil && r.tx.conn.Dialect == store.Postgres { // SQLite's snapshot does not have them
		lastBefore, err := r.tx.conn.Stage().LastID(r.Table)
		if err != nil {
			return nil, err
		}
		where = where.And(Where("(t.id <= ? OR t.xmin = pg_current_xact_id()::xid)", lastBefore))
	}
	return r.fetchAhead(room, r.whole, where.followedBy("ORDER BY t.id"))
}

// FirstAmong is Select of one record, for looking up many among the same few. Writes to others then do not disturb a long write.
func (rs Records) FirstAmong(few, where Condition) (found record.Record, err error) {
	r := rs.reader
	if err := cmp.Or(rs.requireScope(), r.relyOn(few)); err != nil {
		return nil, err
	}
	records, err := r.fetch(nil, r.whole, rs.inOrder(few.And(where), 1, nil))
	if len(records) > 0 {
		found = records[0]
	}
	return found, err
}
