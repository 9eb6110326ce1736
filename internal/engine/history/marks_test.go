package history_test

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
	"github.com/project-apps/project-apps/migrations"
)

// past is two workspaces' interleaved history, in a database and in memory.
type past struct {
	*testing.T
	*rand.Rand
	db      *store.DB
	entries []history.Entry
}

// skewed picks each value an eighth as often as the one before.
func skewed[T any](random *rand.Rand, values ...T) T {
	for len(values) > 1 && random.IntN(8) == 0 {
		values = values[1:]
	}
	return values[0]
}

var (
	users       = []string{"ann@example.com", "bo@example.com", "cy@example.com", "di@example.com"}
	credentials = []string{"key:abc", "key:def", "session", "Agent"}
	names       = []string{"Agent", "def", strings.Repeat("я", 2000), strings.Repeat("я", 2001)}
	kinds       = []string{"task", "page", "tag", "form"}
	surfaces    = []string{"rest", "mcp", "console", "cli"}
)

func timeAt(second int) record.Time { return record.TimeOf(time.Unix(1_900_000_000+int64(second), 0)) }

func (p *past) must(err error) {
	if p.Helper(); err != nil {
		p.Fatal(err)
	}
}

func (p *past) write(work func(*store.Conn) error) { p.must(p.db.Write(p.Context(), 0, work)) }

// grow adds entries. Some have a time from a clock that was wrong.
func (p *past) grow(count int) {
	p.write(func(c *store.Conn) error {
		for range count {
			now := len(p.entries)
			e := history.Entry{
				WorkspaceID: skewed[int64](p.Rand, 1, 2), User: skewed(p.Rand, users...), Credential: skewed(p.Rand, credentials...),
				CredentialName: skewed(p.Rand, names...), Via: skewed(p.Rand, surfaces...), Kind: skewed(p.Rand, kinds...), RecordID: p.Int64N(3000),
				Action: skewed(p.Rand, history.Update, history.Create, history.Erase), CreatedAt: timeAt(skewed(p.Rand, now, now, now, now-900, now+900)),
				Filing: history.Filing{TopicID: skewed[int64](p.Rand, 1, 0, 2, 3), FormerTopicID: skewed[int64](p.Rand, 0, 1, 2, 3)},
			}
			if err := history.Append(c, &e); err != nil {
				return err
			}
			p.entries = append(p.entries, e)
		}
		return nil
	})
}

func (p *past) anyFilter() history.Filter {
	pick := func(values []string) string { return values[p.IntN(len(values))] }
	f := history.Filter{WorkspaceID: skewed[int64](p.Rand, 1, 2)}
	for range 1 + p.IntN(3) {
		[]func(){
			func() { f.User = pick(append(users, "erased")) },
			func() { f.Credential = pick(append(names, "abc", "cak_def", "session")) },
			func() { f.MadeWith = pick(credentials) },
			func() { f.Kind = pick(kinds) },
			func() { f.Via = pick(surfaces) },
			func() { f.TopicID = 1 + p.Int64N(4) },
			func() { f.Action = history.Erase },
			func() { f.From = timeAt(p.IntN(len(p.entries))) },
			func() { f.To = timeAt(p.IntN(len(p.entries))) },
			func() { f.HiddenKinds = kinds[:1] },
			func() { f.PrivateKinds, f.Reader = kinds[p.IntN(2):2], pick(users) },
		}[p.IntN(11)]()
	}
	return f
}

func (p *past) naively(f history.Filter) (ids []int64) {
	is := func(wanted, value string) bool { return wanted == "" || wanted == value }
	filed := func(e history.Entry) bool { return e.TopicID == f.TopicID || e.FormerTopicID == f.TopicID }
	everFiled := map[string]bool{}
	for _, e := range p.entries {
		if f.TopicID != 0 && e.WorkspaceID == f.WorkspaceID && filed(e) {
			everFiled[fmt.Sprint(e.Kind, e.RecordID)] = true
		}
	}
	for _, e := range p.entries {
		switch {
		case e.WorkspaceID != f.WorkspaceID, !is(f.User, e.User), !is(f.MadeWith, e.Credential), !is(f.Kind, e.Kind), !is(f.Via, e.Via), !is(f.Action, e.Action):
		case !is(f.Credential, e.CredentialName) && f.Credential != e.Credential && "key:"+strings.TrimPrefix(f.Credential, "cak_") != e.Credential:
		case e.CreatedAt < f.From, f.To != "" && e.CreatedAt > f.To, slices.Contains(f.HiddenKinds, e.Kind):
		case slices.Contains(f.PrivateKinds, e.Kind) && e.User != f.Reader:
		case f.TopicID == 0, filed(e), e.Action == history.Erase && everFiled[fmt.Sprint(e.Kind, e.RecordID)]:
			ids = append(ids, e.ID)
		}
	}
	return ids
}

// compare reads in every way with random filters.
func (p *past) compare(c *store.Conn) error {
	for range 40 {
		f, from, limit := p.anyFilter(), p.Int64N(int64(len(p.entries))), []int{1, 50, 300}[p.IntN(3)]
		same := func(what string, got, want []int64) {
			if !slices.Equal(got, want) {
				p.Errorf("%s from %d by %d of %.300s\ngave %.200s\nwant %.200s", what, from, limit, fmt.Sprintf("%+v", f), fmt.Sprint(got), fmt.Sprint(want))
			}
		}
		idsOf := func(entries iter.Seq2[history.Entry, error]) (ids []int64) {
			for e, err := range entries {
				p.must(err)
				ids = append(ids, e.ID)
			}
			return ids
		}
		first := func(ids []int64) []int64 { return ids[:min(limit, len(ids))] }
		all := p.naively(f)
		backwards := slices.Clone(all)
		slices.Reverse(backwards)
		later := slices.DeleteFunc(slices.Clone(all), func(id int64) bool { return id <= from })
		earlier := slices.DeleteFunc(slices.Clone(backwards), func(id int64) bool { return id >= from })
		same("Since", idsOf(f.Since(c, from, int64(limit))), first(later))
		same("Before", idsOf(f.Before(c, from, int64(limit))), first(earlier))
		same("the newest", idsOf(f.Before(c, math.MaxInt64, int64(limit))), first(backwards))
		var skimmed []int64
		p.must(f.Skim(c, func(g *history.Glimpse) { skimmed = append(skimmed, g.ID) }))
		same("Skim", skimmed, all)
		count, err := f.Count(c, from)
		p.must(err)
		same("Count", []int64{count}, []int64{int64(len(later))})
		changes, err := f.LastChangeIDs(c, limit)
		p.must(err)
		same("LastChangeIDs", changes, first(backwards))
	}
	return nil
}

// compareCounts favours the common values, whose counts come from the marks alone.
func (p *past) compareCounts(c *store.Conn) error {
	for range 200 {
		f, from := history.Filter{WorkspaceID: 1}, p.Int64N(500)
		for range p.IntN(4) {
			[]func(){
				func() { f.User = users[0] }, func() { f.Credential = skewed(p.Rand, "Agent", "abc") }, func() { f.MadeWith = credentials[0] },
				func() { f.Kind = kinds[0] }, func() { f.Via = surfaces[0] }, func() { f.TopicID = 1 },
				func() { f.From = timeAt(p.IntN(1200) - 900) }, func() { f.To = timeAt(len(p.entries) + 900 - p.IntN(1500)) },
				func() { f.HiddenKinds = kinds[1:3] }, func() { f.PrivateKinds, f.Reader = kinds[p.IntN(2):2], skewed(p.Rand, users...) },
			}[p.IntN(10)]()
		}
		want := slices.DeleteFunc(p.naively(f), func(id int64) bool { return id <= from })
		if count, err := f.Count(c, from); err != nil || count != int64(len(want)) {
			p.Errorf("after %d, %+v counted %d, want %d (%v)", from, f, count, len(want), err)
		}
	}
	return nil
}

func (p *past) countMarks(like string) (count int) {
	p.must(p.db.Read(p.Context(), func(c *store.Conn) error {
		return c.Row("SELECT count(*) FROM change_marks WHERE mark LIKE ?", like).Scan(&count)
	}))
	return count
}

func TestMarksChangeNoAnswer(t *testing.T) {
	p := &past{T: t, Rand: rand.New(rand.NewPCG(17, 3)), db: storetest.Open(t, migrations.FS)}
	p.write(func(c *store.Conn) error {
		const add = "INSERT INTO workspaces (id, slug, name, currency, timezone, created_at) VALUES (1, 'a', 'A', 'USD', 'UTC', ?), (2, 'b', 'B', 'USD', 'UTC', ?)"
		_, err := c.Exec(add, string(timeAt(0)), string(timeAt(0)))
		return err
	})
	marker := history.NewMarker(p.db)
	for range 2 {
		p.grow(1500)
		p.must(marker.CatchUp(t.Context()))
	}
	if p.grow(300); p.countMarks("marked") != 2 || p.countMarks("%"+users[1]) == 0 {
		t.Fatal("the larger workspace's entries were not marked in two batches")
	}
	p.must(p.db.Read(t.Context(), p.compare))
	p.must(p.db.Read(t.Context(), p.compareCounts))

	p.write(func(c *store.Conn) error { return history.RenameUser(c, 1, users[1], "erased") })
	for at, e := range p.entries {
		if e.WorkspaceID == 1 && e.User == users[1] {
			p.entries[at].User = "erased"
		}
	}
	if p.must(marker.CatchUp(t.Context())); p.countMarks("%"+users[1]) > 0 || p.countMarks("%erased") == 0 {
		t.Fatal("the marks do not follow an erased user's new name")
	}
	p.must(p.db.Read(t.Context(), p.compare))
}
