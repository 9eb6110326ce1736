package history

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// Marks index history by what it is filtered on, at no cost to the write that makes an entry: they are made later, for many
// entries at once. A reader tests each entry that they lead to, and all that are not marked yet. Only a large count takes their word,
// so whatever changes a marked value of an entry must drop them.
const (
	// leastToMark bounds the entries that a reader scans while the marks keep up.
	leastToMark   = 1000
	mostToMark    = 8000
	entriesPerRow = 250
	longestMarked = 500
)

// A facet is the start of a mark, which its value follows.
const (
	byUser       = "user "
	byCredential = "credential "
	byName       = "name "
	byVia        = "via "
	byKind       = "kind "
	byTopic      = "topic "
	// Clocks differ and get set back, so ids only roughly follow time. These give each run of entries its first and last time.
	byEarliest = "earliest "
	byLatest   = "latest "
)

// The marks without a value.
const (
	erasureMark = "erasure"
	// unfiledMark is on the entries that may yet get any topic.
	unfiledMark = "unfiled"
	// progressMark has a row for each batch of entries that was marked.
	progressMark = "marked"
)

// markOf cuts a long value short, to what PostgreSQL can index.
func markOf(facet, value string) string {
	return facet + strings.ToValidUTF8(value[:min(len(value), longestMarked)], "")
}

// Marker keeps the marks up to date. Any number may run on one database, but each in one goroutine.
type Marker struct {
	db *store.DB
	// seen has each workspace's newest entry and newest marked entry, as of the last round.
	seen map[int64][2]int64
}

// NewMarker makes a marker. It needs no closing.
func NewMarker(db *store.DB) *Marker { return &Marker{db: db} }

// CatchUp marks the entries of each workspace that has many unmarked.
func (m *Marker) CatchUp(ctx context.Context) error {
	now := map[int64][2]int64{}
	err := m.db.ReadOnce(ctx, func(c *store.Conn) error {
		const progress = `SELECT id, coalesce((SELECT max(id) FROM changes WHERE workspace_id = w.id), 0),
			coalesce((SELECT max(last_id) FROM change_marks WHERE workspace_id = w.id AND mark = ?), 0) FROM workspaces w`
		return c.Each(progress, []any{progressMark}, func(rows *store.Rows) error {
			var id, newest, marked int64
			err := rows.Scan(&id, &newest, &marked)
			now[id] = [2]int64{newest, marked}
			return err
		})
	})
	for id, state := range now {
		for more := state != m.seen[id] && state[0]-state[1] >= leastToMark; more && err == nil; {
			more, err = m.markSome(ctx, id)
		}
	}
	if err == nil {
		m.seen = now
	}
	return err
}

// markSome reads outside the write, which then only has to store the marks.
func (m *Marker) markSome(ctx context.Context, workspaceID int64) (more bool, err error) {
	var after int64
	var entries []marked
	err = m.db.Read(ctx, func(c *store.Conn) (err error) {
		if after, err = markedUpTo(c, workspaceID); err == nil {
			entries, err = readForMarks(c, "workspace_id = ? AND id > ? ORDER BY id LIMIT ?", workspaceID, after, mostToMark)
		}
		return err
	})
	if err != nil || len(entries) < leastToMark {
		return false, err
	}
	rows := rowsOf(entries)
	return len(entries) == mostToMark, m.db.Write(ctx, workspaceID, func(c *store.Conn) error {
		upTo, err := markedUpTo(c, workspaceID)
		if err != nil || upTo != after { // another process was quicker
			return err
		}
		if same, err := stillStand(c, workspaceID, entries); err != nil || !same {
			return err
		}
		return storeMarks(c, workspaceID, rows)
	})
}

func markedUpTo(c *store.Conn, workspaceID int64) (id int64, err error) {
	const newest = "SELECT coalesce(max(last_id), 0) FROM change_marks WHERE workspace_id = ? AND mark = ?"
	err = c.Row(newest, workspaceID, progressMark).Scan(&id)
	return id, err
}

// marked is what an entry is marked by.
type marked struct {
	id, topicID, formerTopicID                int64
	user, credential, name, via, kind, action string
	createdAt                                 record.Time
}

const unfiled = -1

func readForMarks(c *store.Conn, where string, args ...any) (entries []marked, err error) {
	const columns = "id, coalesce(topic_id, -1), coalesce(former_topic_id, 0), user_email, credential, credential_name, via, kind, action, created_at"
	var e marked
	into := []any{&e.id, &e.topicID, &e.formerTopicID, &e.user, &e.credential, &e.name, &e.via, &e.kind, &e.action, &e.createdAt}
	err = c.Each("SELECT "+columns+" FROM changes WHERE "+where, c.PlannedAnew(args), func(rows *store.Rows) error {
		err := rows.Scan(into...)
		entries = append(entries, e)
		return err
	})
	return entries, err
}

// stillStand reads each user's last entry again, which shows whether a user was erased or a backup restored since the entries were read.
func stillStand(c *store.Conn, workspaceID int64, entries []marked) (bool, error) {
	last := map[string]marked{}
	for _, e := range entries {
		last[e.user] = e
	}
	where, ids := c.In("id", record.Map(slices.Collect(maps.Values(last)), func(e marked) int64 { return e.id }))
	again, err := readForMarks(c, where+" AND workspace_id = ?", ids, workspaceID)
	return len(again) == len(last) && !slices.ContainsFunc(again, func(e marked) bool { return e != last[e.user] }), err
}

type markRow struct {
	mark            string
	firstID, lastID int64
	entries         int
	gaps            string
}

func rowsOf(entries []marked) (rows []markRow) {
	ids := map[string][]int64{}
	for _, e := range entries {
		for _, mark := range e.marks() {
			ids[mark] = append(ids[mark], e.id)
		}
	}
	for _, mark := range slices.Sorted(maps.Keys(ids)) {
		for some := range slices.Chunk(slices.Compact(ids[mark]), entriesPerRow) {
			var gaps []byte
			for at, id := range some[1:] {
				gaps = append(strconv.AppendInt(gaps, id-some[at], 10), ' ')
			}
			rows = append(rows, markRow{mark, some[0], some[len(some)-1], len(some), string(gaps)})
		}
	}
	span := func(mark string, run []marked) markRow {
		return markRow{mark, run[0].id, run[len(run)-1].id, len(run), ""}
	}
	for run := range slices.Chunk(entries, entriesPerRow) {
		times := record.Map(run, func(e marked) string { return string(e.createdAt) })
		rows = append(rows, span(byEarliest+slices.Min(times), run), span(byLatest+slices.Max(times), run))
	}
	return append(rows, span(progressMark, entries))
}

func (e marked) marks() []string {
	marks := []string{markOf(byUser, e.user), markOf(byCredential, e.credential), markOf(byName, e.name), byVia + e.via, byKind + e.kind}
	for _, id := range []int64{e.topicID, e.formerTopicID} {
		if id == unfiled {
			marks = append(marks, unfiledMark)
		} else if id != 0 {
			marks = append(marks, topicMark(id))
		}
	}
	if e.action == Erase {
		marks = append(marks, erasureMark)
	}
	return marks
}

func topicMark(id int64) string { return byTopic + strconv.FormatInt(id, 10) }

func storeMarks(c *store.Conn, workspaceID int64, rows []markRow) error {
	// Few lengths of statement are used, since each stays prepared.
	for _, size := range []int{50, 1} {
		insert := "INSERT INTO change_marks (workspace_id, mark, first_id, last_id, entries, gaps) VALUES (?, ?, ?, ?, ?, ?)" +
			strings.Repeat(", (?, ?, ?, ?, ?, ?)", size-1)
		for ; len(rows) >= size; rows = rows[size:] {
			var args []any
			for _, r := range rows[:size] {
				args = append(args, workspaceID, r.mark, r.firstID, r.lastID, r.entries, r.gaps)
			}
			if _, err := c.Exec(insert, args...); err != nil {
				return err
			}
		}
	}
	return nil
}

// dropMarks is for when entries were rewritten. The marks are then made anew.
func dropMarks(c *store.Conn, workspaceID int64) error {
	_, err := c.Exec("DELETE FROM change_marks WHERE workspace_id = ?", workspaceID)
	return err
}
