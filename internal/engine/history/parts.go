package history

import (
	"errors"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

const (
	// mostListed is how many ids one query names.
	mostListed   = 16_000
	afterAnyTime = "~"
)

// span is the ids that lie between two others, in an order.
type span struct {
	above, below int64
	order        string
}

func since(id int64) span { return span{id, math.MaxInt64, oldestFirst} }

func before(id int64) span { return span{math.MinInt64, id, newestFirst} }

func (s span) empty() bool { return s.above >= s.below || s.above+1 == s.below }

// limit always states both bounds, which PostgreSQL takes for a narrow range and reads by index.
func (s span) limit(query *gorm.DB) *gorm.DB {
	return query.Where("id > ? AND id < ?", s.above, s.below)
}

// limitLoosely states only the real bounds, for a query that may have a better index.
func (s span) limitLoosely(query *gorm.DB) *gorm.DB {
	if s.above != math.MinInt64 {
		query = query.Where("id > ?", s.above)
	}
	if s.below != math.MaxInt64 {
		query = query.Where("id < ?", s.below)
	}
	return query
}

// parts yields, in the span's order, queries that together select its entries. With the marks, they leave out most of those that would not match.
func (f Filter) parts(c *store.Conn, s span) iter.Seq2[*gorm.DB, error] {
	return func(yield func(*gorm.DB, error) bool) {
		var upTo int64
		var err error
		if f.RecordID == 0 && f.ChangeID == 0 && (f.From != "" || f.To != "" || len(f.marks()) > 0) {
			upTo, err = markedUpTo(c, f.WorkspaceID)
		}
		if upTo == 0 || err != nil {
			yield(s.limitLoosely(f.query(c)), err)
			return
		}
		older, newer := span{s.above, min(s.below, upTo+1), s.order}, span{max(s.above, upTo), s.below, s.order}
		yieldNewer := func() bool { return newer.empty() || yield(newer.limit(f.queryByID(c, false)), nil) }
		if s.order == newestFirst && !yieldNewer() {
			return
		}
		if err := f.markedParts(c, older, func(query *gorm.DB) bool { return yield(query, nil) }); err != nil {
			if !errors.Is(err, errEnough) {
				yield(nil, err)
			}
		} else if s.order == oldestFirst {
			yieldNewer()
		}
	}
}

var errEnough = errors.New("no more is wanted")

// queryByID is query for conditions on ids to be added to. It keeps the database off the index of records, which starts with their kind.
func (f Filter) queryByID(c *store.Conn, listed bool) *gorm.DB {
	kind := f.Kind
	if f.Kind = ""; kind == "" {
		return f.queryOf(c, listed)
	}
	return f.queryOf(c, listed).Where("kind || '' = ?", kind)
}

// marks gives a set of marks for each of the filter's fields that has them. An entry that matches has one of every set.
func (f Filter) marks() (sets [][]string) {
	add := func(wanted bool, marks ...string) {
		if wanted {
			sets = append(sets, marks)
		}
	}
	add(f.User != "", markOf(byUser, strings.ToLower(f.User)))
	add(f.Credential != "", markOf(byName, f.Credential), markOf(byCredential, f.Credential), markOf(byCredential, f.asKey()))
	add(f.MadeWith != "", markOf(byCredential, f.MadeWith))
	add(f.Via != "", byVia+f.Via)
	add(f.Kind != "", byKind+f.Kind)
	add(f.TopicID != 0, topicMark(f.TopicID), erasureMark, unfiledMark)
	add(f.Action == Erase, erasureMark)
	return sets
}

// markedParts is parts for entries that are marked. It gives errEnough if take wants no more.
func (f Filter) markedParts(c *store.Conn, s span, take func(*gorm.DB) bool) (err error) {
	if s, err = f.withinTimes(c, s); err != nil || s.empty() {
		return err
	}
	marks, err := f.rarestMarks(c)
	if err != nil {
		return err
	}
	if marks == nil && !take(s.limit(f.queryByID(c, false))) {
		return errEnough
	}
	for count := entriesPerRow; marks != nil; count = min(4*count, mostListed) {
		ids, err := f.firstWith(c, marks, s, count)
		if err != nil || len(ids) == 0 {
			return err
		}
		lowest, highest := ids[0], ids[len(ids)-1]
		var query *gorm.DB
		if highest-lowest < 2*int64(len(ids)) { // most entries there have the mark
			query = span{above: lowest - 1, below: highest + 1}.limit(f.queryByID(c, false))
		} else {
			query = f.queryByID(c, true).Where(among(c, ids))
		}
		if !take(query) {
			return errEnough
		}
		if len(ids) < count {
			break
		}
		if s.order == newestFirst {
			s.below = lowest
		} else {
			s.above = highest
		}
	}
	return nil
}

// among is store.Conn.In for GORM, which would spread PostgreSQL's list over many arguments.
func among(c *store.Conn, ids []int64) clause.Expr {
	if c.Dialect != store.Postgres {
		return gorm.Expr(c.In("id", ids))
	}
	numbers := record.Map(ids, func(id int64) string { return strconv.FormatInt(id, 10) })
	return gorm.Expr("id = ANY(?)", "{"+strings.Join(numbers, ",")+"}")
}

// withinTimes narrows a span of marked entries to the runs that reach into the filter's times.
func (f Filter) withinTimes(c *store.Conn, s span) (_ span, err error) {
	const runs = " FROM change_marks WHERE workspace_id = ? AND mark >= ? AND mark <= ?"
	var id int64
	if f.From != "" && !s.empty() {
		err = c.Row("SELECT coalesce(min(first_id), ?)"+runs, s.below, f.WorkspaceID, byLatest+string(f.From), byLatest+afterAnyTime).Scan(&id)
		s.above = max(s.above, id-1)
	}
	if f.To != "" && !s.empty() && err == nil {
		err = c.Row("SELECT coalesce(max(last_id), 0)"+runs, f.WorkspaceID, byEarliest, byEarliest+string(f.To)).Scan(&id)
		s.below = min(s.below, id+1)
	}
	return s, err
}

// rarestMarks picks the set of marks that the fewest entries have, judging by the first rows of each.
func (f Filter) rarestMarks(c *store.Conn) (rarest []string, err error) {
	sets, fewest := f.marks(), int64(math.MaxInt64)
	if len(sets) == 1 {
		return sets[0], nil
	}
	for _, marks := range sets {
		var entries int64
		for _, mark := range marks {
			counts, err := store.Column[int64](c, "SELECT entries FROM change_marks WHERE workspace_id = ? AND mark = ? ORDER BY last_id LIMIT 40", f.WorkspaceID, mark)
			if err != nil {
				return nil, err
			}
			for _, count := range counts {
				entries += count
			}
		}
		if entries < fewest {
			rarest, fewest = marks, entries
		}
	}
	return rarest, nil
}

// firstWith gives, from the lowest up, the ids of a span's first entries that have any of the marks.
func (f Filter) firstWith(c *store.Conn, marks []string, s span, count int) (ids []int64, err error) {
	query := "SELECT first_id, gaps FROM change_marks WHERE workspace_id = ? AND mark = ? AND last_id > ? AND first_id < ? ORDER BY last_" + s.order + " LIMIT ?"
	for _, mark := range marks {
		enough := len(ids) + count
		// Each row has an id in the span, but for one that only reaches across it.
		err := c.Each(query, []any{f.WorkspaceID, mark, s.above, s.below, count}, func(rows *store.Rows) error {
			var id int64
			var gaps string
			if err := rows.Scan(&id, &gaps); err != nil {
				return err
			}
			for gap := range strings.FieldsSeq("0 " + gaps) {
				step, err := strconv.ParseInt(gap, 10, 64)
				if err != nil {
					return err
				}
				if id += step; id > s.above && id < s.below {
					ids = append(ids, id)
				}
			}
			if len(ids) >= enough {
				return errEnough
			}
			return nil
		})
		if err != nil && !errors.Is(err, errEnough) {
			return nil, err
		}
	}
	slices.Sort(ids)
	if ids = slices.Compact(ids); s.order == newestFirst {
		return ids[max(0, len(ids)-count):], nil
	}
	return ids[:min(len(ids), count)], nil
}
