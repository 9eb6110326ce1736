package portfolio

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/recall"
	"github.com/project-apps/project-apps/internal/engine/record"
)

// finding is an attention item before it is ranked.
type finding struct {
	severity severity
	// weight ranks findings of one concern and severity, the greatest first.
	weight    float64
	record    *model.RecordLink
	productID *int64
	reason    string
	// action is set when the concern has no advice for all of its findings.
	action string
	// aspect tells apart the findings of one concern about one record.
	aspect string
	// finish, if set, adds what is worth reading only for a finding that is shown.
	finish func(*finding) error

	// concern is its concern's place in the watch, and turn its place among that concern's findings.
	concern, turn int
}

// findings are all that one concern has found.
type findings struct {
	count int
	// read gives a stretch of them, most urgent first. The stretch lies within the count.
	read func(skip, limit int) ([]finding, error)
}

// listed ranks findings that are all at hand.
func listed(found []finding) findings {
	slices.SortStableFunc(found, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.severity, b.severity), cmp.Compare(b.weight, a.weight), cmp.Compare(a.record.ID, b.record.ID))
	})
	return findings{len(found), func(skip, limit int) ([]finding, error) { return found[skip : skip+limit], nil }}
}

// matches are the records that a concern is about.
type matches struct {
	count int64
	// ids gives a stretch of them by rank, in any order. It may give later ones too.
	ids func(skip, limit int) ([]int64, error)
}

// findRecords finds the records that meet a condition within any of the parts, and leaves their ranking to the database.
func findRecords[Model record.Record](s *selection, ranked ranking[Model], c condition, parts []condition, judge func(Model) finding) (findings, error) {
	kind := ranked.String()
	query := fmt.Appendln(nil, kind, ranked.order, c.SQL, c.Args)
	for _, part := range parts {
		query = fmt.Appendln(query, part.SQL, part.Args)
	}
	key := string(query)
	count, err := recall.Query(s.moment, kind, key, func() (int64, int, error) {
		count, err := ranked.count(s.tx, c, parts...)
		return count, 0, err
	})
	return judged(s, ranked, matches{count, func(skip, limit int) ([]int64, error) {
		return recall.Query(s.moment, kind, fmt.Sprint(key, skip, limit), func() ([]int64, int, error) {
			ids, err := ranked.stretch(s.tx, c, parts, skip, limit)
			return ids, 8 * len(ids), err
		})
	}}, judge), err
}

// judged reads, as compact rows, only the matches that are shown.
func judged[Model record.Record](s *selection, ranked ranking[Model], m matches, judge func(Model) finding) findings {
	return findings{int(m.count), func(skip, limit int) ([]finding, error) {
		ids, err := m.ids(skip, limit)
		if err != nil {
			return nil, err
		}
		records, err := ranked.Rows(s.tx, byID(s.tx, ids), limit, withoutIndex(ranked.order)...)
		return record.Map(records, func(r Model) finding {
			f := judge(r)
			f.record = linkTo(s.tx, r)
			return f
		}), err
	}}
}

// takeTurns fills a page. So that no concern crowds out the others, they take turns: first comes the most urgent finding of
// each, then the second of each, and so on. That order does not depend on the size of pages, so a count of the findings
// shown is all that the next page needs. The page itself is then sorted by severity.
func takeTurns(byConcern []findings, shown, limit int) ([]finding, error) {
	longest := slices.MaxFunc(byConcern, func(a, b findings) int { return cmp.Compare(a.count, b.count) }).count
	takenBefore := func(turn int) (taken int) {
		for _, found := range byConcern {
			taken += min(found.count, turn)
		}
		return taken
	}
	firstTurn := sort.Search(longest, func(turn int) bool { return takenBefore(turn+1) > shown })
	endTurn := sort.Search(longest, func(turn int) bool { return takenBefore(turn) >= shown+limit })

	var page []finding
	for i, found := range byConcern {
		wanted := min(found.count, endTurn) - firstTurn
		if wanted <= 0 {
			continue
		}
		stretch, err := found.read(firstTurn, wanted)
		if err != nil {
			return nil, fmt.Errorf("read attention items: %w", err)
		}
		for place, f := range stretch {
			f.concern, f.turn = i, firstTurn+place
			page = append(page, f)
		}
	}
	bySeverity := func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.severity, b.severity), cmp.Compare(a.concern, b.concern), cmp.Compare(a.turn, b.turn))
	}
	slices.SortFunc(page, func(a, b finding) int { return cmp.Or(cmp.Compare(a.turn, b.turn), bySeverity(a, b)) })
	page = page[min(len(page), shown-takenBefore(firstTurn)):]
	page = page[:min(len(page), limit)]
	slices.SortFunc(page, bySeverity)
	return page, nil
}

// cursorAt holds the filters too, since under other ones its count would skip items unnoticed.
func (s *selection) cursorAt(shown int, kind string) string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%d %d %d %s %s", shown, s.directionID, s.productID, s.status, kind))
}

// placeOf gives the number of items that come before a cursor.
func (s *selection) placeOf(cursor, kind string) (shown int, err error) {
	if cursor == "" {
		return 0, nil
	}
	text, _ := base64.RawURLEncoding.DecodeString(cursor) // what does not decode fails the comparison below
	digits, _, _ := strings.Cut(string(text), " ")
	count, err := strconv.ParseUint(digits, 10, 30)
	if err != nil || s.cursorAt(int(count), kind) != cursor {
		return 0, operation.BrokenCursor()
	}
	return int(count), nil
}
