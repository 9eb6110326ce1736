package history

import (
	"errors"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/project-apps/project-apps/internal/engine/store"
)

// manyToCount is how many entries make it quicker to count their marks than to test them.
const manyToCount = 1000

// Count counts the entries newer than the one with the id.
func (f Filter) Count(c *store.Conn, id int64) (int64, error) {
	all := since(id)
	sure, err := f.decidedByMarks(c, all)
	if err != nil {
		return 0, err
	} else if sure.empty() {
		return f.countByTesting(c, all)
	}
	older, errOlder := f.countByTesting(c, span{all.above, sure.above + 1, oldestFirst})
	marked, errMarked := f.countByMarks(c, sure)
	newer, errNewer := f.countByTesting(c, span{sure.below - 1, all.below, oldestFirst})
	return older + marked + newer, errors.Join(errOlder, errMarked, errNewer)
}

func (f Filter) countByTesting(c *store.Conn, s span) (count int64, err error) {
	for query, err := range f.parts(c, s) {
		var some int64
		if err == nil {
			err = query.Count(&some).Error
		}
		if err != nil {
			return 0, err
		}
		count += some
	}
	return count, nil
}

// marksSayAll reports whether an entry's marks tell if it matches, apart from its time and the topic of an erasure.
func (f Filter) marksSayAll() bool {
	mayBeCut := func(value string) bool { return len(value) > longestMarked-utf8.UTFMax || !utf8.ValidString(value) }
	return f.RecordID == 0 && f.ChangeID == 0 && (f.Action == "" || f.Action == Erase) && f.Holding == "" && !f.OnlyErased && len(f.HiddenFamilies) == 0 &&
		!slices.ContainsFunc([]string{strings.ToLower(f.User), f.Credential, f.asKey(), f.MadeWith, f.Reader}, mayBeCut)
}

// decidedByMarks is the part of a span whose entries are all marked and within the filter's times. It is empty if few there can match.
func (f Filter) decidedByMarks(c *store.Conn, s span) (span, error) {
	if !f.marksSayAll() {
		return span{}, nil
	}
	upTo, err := markedUpTo(c, f.WorkspaceID)
	if s.below = min(s.below, upTo+1); err == nil {
		s, err = f.withinTimes(c, s)
	}
	if err != nil || s.above > s.below-manyToCount {
		return span{}, err
	}
	for _, marks := range f.marks() {
		if ids, err := f.firstWith(c, marks, s, manyToCount); err != nil || len(ids) < manyToCount {
			return span{}, err
		}
	}
	const runs = " FROM change_marks WHERE workspace_id = ? AND mark > ? AND mark < ?"
	var id int64
	if f.From != "" {
		err = c.Row("SELECT coalesce(max(last_id), 0)"+runs, f.WorkspaceID, byEarliest, byEarliest+string(f.From)).Scan(&id)
		s.above = max(s.above, id)
	}
	if f.To != "" && err == nil {
		err = c.Row("SELECT coalesce(min(first_id), ?)"+runs, s.below, f.WorkspaceID, byLatest+string(f.To), byLatest+afterAnyTime).Scan(&id)
		s.below = min(s.below, id)
	}
	return s, err
}

// markedIDs reads the marks of one span. It keeps the first failure, and finds nothing after it.
type markedIDs struct {
	Filter
	c    *store.Conn
	span span
	err  error
}

func (m *markedIDs) with(marks ...string) (ids []int64) {
	if m.err == nil {
		ids, m.err = m.firstWith(m.c, marks, m.span, math.MaxInt32)
	}
	return ids
}

func (m *markedIDs) ofKinds(kinds []string) (ids []int64) {
	marks := make([]string, len(kinds))
	for at, kind := range kinds {
		marks[at] = byKind + kind
	}
	return m.with(marks...)
}

func (f Filter) countByMarks(c *store.Conn, s span) (count int64, err error) {
	m := &markedIDs{Filter: f, c: c, span: s}
	private := m.ofKinds(f.PrivateKinds)
	if len(private) > 0 {
		private = without(private, m.with(byUser+f.Reader))
	}
	hidden := m.ofKinds(f.HiddenKinds)
	private = without(private, hidden)
	sets := f.marks()
	if len(sets) == 0 {
		err = s.limit(Filter{WorkspaceID: f.WorkspaceID}.query(c)).Count(&count).Error
		return count - int64(len(hidden)+len(private)), errors.Join(err, m.err)
	}
	ids := without(without(m.with(sets[0]...), hidden), private)
	for _, marks := range sets[1:] {
		ids = within(ids, m.with(marks...))
	}
	if count = int64(len(ids)); f.TopicID == 0 {
		return count, m.err
	}
	for doubtful := range slices.Chunk(without(ids, m.with(topicMark(f.TopicID))), mostListed) {
		var matching int64
		if err := f.queryByID(c, true).Where(among(c, doubtful)).Count(&matching).Error; err != nil {
			return 0, err
		}
		count -= int64(len(doubtful)) - matching
	}
	return count, m.err
}

func within(ids, others []int64) []int64 { return sift(ids, others, true) }

func without(ids, others []int64) []int64 { return sift(ids, others, false) }

// sift keeps, in place, the ids that are among the others, or those that are not. Both are in order.
func sift(ids, others []int64, keepShared bool) []int64 {
	kept := ids[:0]
	for _, id := range ids {
		for len(others) > 0 && others[0] < id {
			others = others[1:]
		}
		if (len(others) > 0 && others[0] == id) == keepShared {
			kept = append(kept, id)
		}
	}
	return kept
}
