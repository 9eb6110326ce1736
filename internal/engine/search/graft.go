package search

import (
	"math/bits"
	"slices"

	"github.com/project-apps/project-apps/internal/engine/store"
)

// segmentShift is where the id of a block keeps its segment's. Nothing inside a block names the segment.
const segmentShift = 37

// onlySegment is nil unless an index has just one.
func onlySegment(c *store.Conn, index string) (*segment, error) {
	s, err := readStructure(c, index)
	if err != nil || s == nil || len(s.all()) != 1 {
		return nil, err
	}
	return &s.all()[0], nil
}

// graft copies another index's only segment into the search index, as its newest. Its keys must never have been there.
// FTS5 has no command for this, so graft writes FTS5's own tables, and declines if they are not as it knows them.
func graft(c *store.Conn, from string, source segment) (done bool, err error) {
	s, err := readStructure(c, "search_index")
	if err != nil || s == nil {
		return false, err
	}
	added := source
	added.id, added.firstOrigin = s.freeID(), s.nextOrigin()
	added.lastOrigin = added.firstOrigin
	if s.add(added); added.id > mostSegments || len(s.levels) > mostLevels {
		return false, nil
	}
	totals, err := sumOfTotals(c, from, "search_index")
	if err != nil {
		return false, err
	}
	first, shift := int64(source.id)<<segmentShift, (int64(added.id)-int64(source.id))<<segmentShift
	for _, statement := range []struct {
		query string
		args  []any
	}{
		{"INSERT OR FAIL INTO search_index_data SELECT id + ?, block FROM " + from + "_data WHERE id >= ? AND id < ?", []any{shift, first, first + 1<<segmentShift}},
		{"INSERT OR FAIL INTO search_index_idx SELECT ?, term, pgno FROM " + from + "_idx WHERE segid = ?", []any{int64(added.id), int64(source.id)}},
		{"INSERT OR FAIL INTO search_index_docsize SELECT id, sz, ? FROM " + from + "_docsize", []any{int64(added.firstOrigin)}},
		{"REPLACE INTO search_index_data VALUES (?, ?), (?, ?)", []any{totalsRecord, totals, structureRecord, s.encode()}},
	} {
		if _, err := c.Exec(statement.query, statement.args...); err != nil {
			return false, err
		}
	}
	return true, nil
}

// sumOfTotals adds up the indexes' counts of rows and of terms.
func sumOfTotals(c *store.Conn, indexes ...string) ([]byte, error) {
	var rows, terms uint64
	for _, index := range indexes {
		block, err := readBlock(c, index, totalsRecord)
		if err != nil {
			return nil, err
		}
		r := varints{rest: block}
		rows += r.next()
		terms += r.next()
	}
	return appendVarints(nil, rows, terms), nil
}

func (s *structure) freeID() uint64 {
	all := s.all()
	for id := uint64(1); ; id++ {
		if !slices.ContainsFunc(all, func(other segment) bool { return other.id == id }) {
			return id
		}
	}
}

func (s *structure) nextOrigin() (origin uint64) {
	for _, other := range s.all() {
		origin = max(origin, other.lastOrigin)
	}
	return origin + 1
}

// add puts a segment on the level that so many entries reach when they are written one by one. Lower down, small writes would
// merge it again and again. Older segments must lie no lower, so they join it while they are of its size, or move above it.
func (s *structure) add(newest segment) {
	older := slices.DeleteFunc(s.levels, func(l level) bool { return len(l.segments) == 0 })
	joined := level{segments: []segment{newest}}
	isLarger := func(other segment) bool { return other.pages() > 2*newest.pages() }
	for len(older) > 0 && older[0].merging == 0 && !slices.ContainsFunc(older[0].segments, isLarger) {
		joined.segments, older = slices.Concat(older[0].segments, joined.segments), older[1:]
	}
	s.levels = slices.Concat(make([]level, bits.Len64(newest.entries)/2), []level{joined}, older)
}
