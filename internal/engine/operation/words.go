package operation

import (
	"slices"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/search"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// Up to so many records, with so much text, are quicker to read than a common word's entries.
const (
	mostReadForWords  = 128
	mostBytesForWords = 128 << 10
)

// wordsTerm matches the records that a search for a text finds.
func (r reader) wordsTerm(text string) (term, error) {
	if text == "" {
		return term{}, nil
	}
	c := r.tx.SQL()
	query, err := search.ParseQuery(text)
	match, arg := query.Match(c.Dialect, r.tx.WorkspaceID(), search.Anywhere)
	first := search.Key(r.kind, 0)
	between := func(above, below int64) Condition {
		return Where("SELECT rowid - ? AS id FROM search_index WHERE "+match+" AND rowid > ? AND rowid < ?", first, arg, above, below)
	}
	t := term{words: &query, elsewhere: between(first, search.Key(r.kind+1, 0))}
	if c.Dialect == store.Postgres {
		t.test = Where("(SELECT "+match+" FROM search_index WHERE rowid = t.id + ?)", arg, first)
		t.elsewhere = plannedForAll(t.elsewhere)
		// Those matches have no index. Where its statistics are out of date, PostgreSQL would read them all for each record.
		t.whenCommon = Where("EXISTS (SELECT 1 FROM search_index WHERE "+match+" AND rowid = t.id + ?)", arg, first)
		return t, err
	}
	// SQLite's index reads all of a word's entries to test one record, so it is asked once for many.
	t.test = t.found()
	t.testAmong = func(ids []int64) Condition {
		wanted, list := c.In("rowid - ?", ids)
		return term{elsewhere: between(first+slices.Min(ids)-1, first+slices.Max(ids)+1).And(Where(wanted, first, list))}.found()
	}
	return t, err
}

// plannedForAll has PostgreSQL plan a query as if every row were wanted. With a limit it would scan the table, hoping for early matches.
func plannedForAll(query Condition) Condition {
	return Where("WITH matches AS MATERIALIZED ("+query.SQL+") SELECT * FROM matches", query.Args...)
}

// settleWords keeps a search off its index where another term leaves few records. Those that have the words then stand for it.
func (p *planner) settleWords() error {
	at := slices.IndexFunc(p.terms, func(t term) bool { return t.words != nil })
	if at == none {
		return nil
	}
	narrowest, err := p.narrowest(at, mostReadForWords+1)
	if err != nil || narrowest == none {
		return err
	}
	ids, err := p.numbers(p.idsOf(p.terms[narrowest]))
	if err != nil {
		return err
	}
	ids, settled, err := p.havingWords(p.terms[at], ids)
	if settled {
		p.terms[at] = p.listedTerm(ids)
	}
	return err
}

// havingWords keeps the ids of the records that a search would find. It gives up, with false, where their text is long.
func (p planner) havingWords(t term, ids []int64) (having []int64, settled bool, err error) {
	candidates := p.listedTerm(ids).test
	if p.tx.SQL().Dialect == store.Postgres { // which can test one record's entry
		having, err = p.numbers(p.selectIDs("", candidates.And(opaque(t.test))))
		return having, err == nil, err
	}
	if len(p.Children) > 0 || !p.indexed() {
		return nil, false, nil
	}
	room := &budget{spent: schema.MostAnswerBytes - mostBytesForWords}
	records, err := p.loadWithin(room, p.searchable, candidates)
	if err != nil || room.usedUp() {
		return nil, false, err
	}
	lacksWords := func(r record.Record) bool { return !t.words.Finds(indexer{p.reader}.document(r)) }
	return record.IDs(slices.DeleteFunc(records, lacksWords)), true, nil
}
