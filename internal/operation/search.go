package operation

import (
	"math"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/fault"
	"github.com/project-apps/project-apps/internal/record"
	"github.com/project-apps/project-apps/internal/search"
	"github.com/project-apps/project-apps/internal/store"
)

// Hit is a record that a search found.
type Hit struct {
	Link
	Snippet string
}

// Search finds records: those whose title is the query, then those with its words in the title, then
// the rest. It also names the kinds that the caller's scopes withheld. An empty kind means any.
func (tx *Tx) Search(text, kind string, limit int) (hits []Hit, omitted []string, err error) {
	query, err := search.ParseQuery(text)
	if err != nil {
		return nil, nil, err
	}
	s := &searcher{Tx: tx, query: query, limit: limit, highest: math.MaxInt64}
	var kinds []string
	for _, r := range tx.Engine.Schema.Resources {
		t := tx.Engine.table(r.Name)
		if !t.indexed() {
			continue
		}
		if kinds = append(kinds, t.Name); kind == t.Name {
			s.lowest, s.highest = search.Key(t.kind, 0), search.Key(t.kind+1, 0)
		}
		if (kind == "" || kind == t.Name) && slices.ContainsFunc(t.Scopes, func(family string) bool { return !tx.Caller.CanRead(family) }) {
			omitted = append(omitted, t.Name)
		}
	}
	if kind != "" && !slices.Contains(kinds, kind) {
		return nil, nil, fault.Invalid("$.kind", "Search knows no kind "+fault.Quote(kind)+".", "Use one of: "+strings.Join(kinds, ", ")+".").OneOf(kinds)
	}
	for tier := search.ExactTitle; tier <= search.Anywhere && err == nil; tier++ {
		err = s.collect(tier)
	}
	return s.hits, omitted, err
}

type searcher struct {
	*Tx
	query           search.Query
	limit           int
	lowest, highest int64
	seen            []int64
	hits            []Hit
}

// collect adds a tier's matches until there are enough.
func (s *searcher) collect(tier search.Tier) error {
	match, arg := s.query.Match(s.Dialect, s.WorkspaceID(), tier)
	for below := s.highest; len(s.hits) < s.limit; {
		keys, err := store.Column[int64](s.Conn, "SELECT rowid FROM search_index WHERE "+match+" AND rowid > ? AND rowid < ? ORDER BY rowid DESC LIMIT ?",
			arg, s.lowest, below, s.limit)
		if err != nil {
			return err
		}
		exhausted := len(keys) < s.limit
		for len(keys) > 0 && len(s.hits) < s.limit {
			kind, _ := search.Split(keys[0])
			run := 1
			for run < len(keys) && keys[run] > search.Key(kind, 0) {
				run++
			}
			t := s.Engine.byKind[kind]
			if below = keys[run-1]; t == nil || !s.CanRead(t.Name) {
				below = search.Key(kind, 0) // nothing else of this kind will be shown either
			} else if err := s.addHits(t, keys[:run]); err != nil {
				return err
			}
			keys = keys[run:]
		}
		if exhausted {
			break
		}
	}
	return nil
}

func (s *searcher) addHits(t *table, keys []int64) error {
	var ids []int64
	for _, key := range keys {
		if _, id := search.Split(key); !slices.Contains(s.seen, key) {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	condition, arg := s.In("t.id", ids)
	records, err := s.load(t, t.searchable, s.hideUnreadable(t)+condition+" ORDER BY t.id DESC", arg)
	if err != nil {
		return err
	}
	records = records[:min(len(records), s.limit-len(s.hits))]
	if err := s.loadChildren(t, records); err != nil {
		return err
	}
	for _, r := range records {
		s.seen = append(s.seen, search.Key(t.kind, r.Base().ID))
		s.hits = append(s.hits, Hit{s.Engine.LinkTo(r), s.snippet(t, r)})
	}
	return nil
}

// snippet prefers the body, since the title is shown beside it.
func (s *searcher) snippet(t *table, r record.Record) string {
	d := s.document(t, r)
	if t.HasSlug {
		d.Body = d.Body[:len(d.Body)-1]
	}
	if len(d.Body) == 0 {
		d.Body = []string{d.Title}
	}
	return s.query.Snippet(d.Body)
}
