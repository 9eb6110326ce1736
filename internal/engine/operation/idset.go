package operation

import (
	"fmt"

	"github.com/project-apps/project-apps/internal/engine/store"
)

const (
	// mostSpanned bounds the memory of what has a place for each id.
	mostSpanned = 2 << 20
	// entriesPerRow is about how many entries of an index SQLite reads in the time that it takes to look one row up.
	entriesPerRow = 8
)

// idSpan is the ids from a workspace's first record to its last.
type idSpan struct{ first, size int64 }

// spanOfIDs has no size if the ids lie too far apart.
func (r reader) spanOfIDs() (s idSpan, err error) {
	const end = "coalesce((SELECT %s(id) FROM %q WHERE workspace_id = ?), 0)"
	var last int64
	query := fmt.Sprintf("SELECT "+end+", "+end, "min", r.Table, "max", r.Table)
	err = r.tx.SQL().Row(query, r.tx.WorkspaceID(), r.tx.WorkspaceID()).Scan(&s.first, &last)
	if last-s.first < mostSpanned {
		s.size = last - s.first + 1
	}
	return s, err
}

// idSet is a list's records, with a byte for each id. Every index has the id, so any of them can test it without reading a row.
// PostgreSQL has such a thing of its own.
type idSet struct {
	idSpan
	has   []byte
	count int64
}

// test is for the workspace's records only.
func (s *idSet) test() Condition {
	if s == nil {
		return Condition{}
	}
	return Where("substr(?, t.id - ?, 1) = x'01'", s.has, s.first-1)
}

func (s *idSet) ids() (ids []int64) {
	for at, has := range s.has {
		if has == 1 {
			ids = append(ids, s.first+int64(at))
		}
	}
	return ids
}

// collect finds the list's records in its terms' indexes. It gives nil where looking up one term's rows is quicker, or the only way.
func (p planner) collect() (*idSet, error) {
	if p.tx.SQL().Dialect != store.SQLite || len(p.terms) == 0 || p.hasUnindexedTerm() {
		return nil, nil //nolint:nilnil // there is another way
	}
	span, err := p.spanOfIDs()
	if err != nil || span.size == 0 {
		return nil, err
	}
	if narrowest, err := p.narrowest(none, int(span.size/entriesPerRow)); err != nil || narrowest != none {
		return nil, err
	}
	var set *idSet
	for _, t := range p.terms {
		query, next := p.idsOf(t), &idSet{idSpan: span, has: make([]byte, span.size)}
		err := p.tx.SQL().Each(query.SQL, query.Args, func(rows *store.Rows) error {
			cells, err := rows.Cells()
			if at := cells[0].Int - span.first; 0 <= at && at < span.size && next.has[at] == 0 && (set == nil || set.has[at] == 1) {
				next.has[at], next.count = 1, next.count+1
			}
			return err
		})
		if set = next; err != nil {
			return nil, err
		}
	}
	return set, nil
}
