package search_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/engine/search"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
	"github.com/project-apps/project-apps/migrations"
)

func openStaging(t *testing.T) *store.DB {
	t.Helper()
	db := storetest.Open(t, migrations.FS)
	if db.Dialect != store.SQLite {
		t.Skip("only SQLite grafts segments")
	}
	return db
}

// edit gives a record a title, or removes it.
type edit struct {
	key      int64
	hadEntry bool
	document *search.Document
}

func writeStaged(t *testing.T, db *store.DB, edits []edit) {
	t.Helper()
	must(t, db.WriteStaged(t.Context(), 1, func(c *store.Conn) error {
		var staged search.Staged
		c.Stage().Prepare, c.Stage().Store = staged.Prepare, staged.Store
		for _, e := range edits {
			must(t, staged.Replace(c.Snapshot(), e.key, e.hadEntry, e.document))
		}
		return c.Land()
	}))
}

func writeLocked(t *testing.T, db *store.DB, edits []edit) {
	t.Helper()
	must(t, db.Write(t.Context(), 1, func(c *store.Conn) (err error) {
		for _, e := range edits {
			if err == nil {
				err = search.Replace(c, e.key, e.hadEntry, e.document)
			}
		}
		return err
	}))
}

func execute(t *testing.T, db *store.DB, statement string) {
	t.Helper()
	must(t, db.Write(t.Context(), 1, func(c *store.Conn) error {
		_, err := c.Exec(statement)
		return err
	}))
}

func texts(t *testing.T, db *store.DB, query string) (found []string) {
	t.Helper()
	must(t, db.Read(t.Context(), func(c *store.Conn) (err error) {
		found, err = store.Column[string](c, query)
		return err
	}))
	return found
}

// records are what an index should hold. Each has the word "all", and one of five others.
type records struct {
	*rand.Rand
	words  map[int64]string
	lastID int64
}

func (r *records) edit(added, changed int) (all []edit) {
	keys := slices.Sorted(maps.Keys(r.words))
	for range added {
		r.lastID++
		all = append(all, edit{key: search.Key(1+r.IntN(3), r.lastID)})
	}
	for _, at := range r.Perm(len(keys))[:min(changed, len(keys))] {
		all = append(all, edit{key: keys[at], hadEntry: true})
	}
	for i, e := range all {
		if delete(r.words, e.key); !e.hadEntry || r.IntN(2) == 0 {
			r.words[e.key] = fmt.Sprint("w", r.IntN(5))
			all[i].document = &search.Document{WorkspaceID: 1, Title: "all " + r.words[e.key], Body: []string{fmt.Sprint("own", e.key)}}
		}
	}
	return all
}

func (r *records) wantFound(t *testing.T, db *store.DB, word string) {
	t.Helper()
	want := slices.DeleteFunc(slices.Sorted(maps.Keys(r.words)), func(key int64) bool { return word != "all" && r.words[key] != word })
	if got := find(t, db, word, search.Anywhere); !slices.Equal(got, want) {
		t.Fatalf("after %d records, %q finds %d, want %d", r.lastID, word, len(got), len(want))
	}
}

func TestGraftedSegmentsBearEveryLaterWriteAndMerge(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			db, random := openStaging(t), rand.New(rand.NewPCG(seed, 0))
			// Small pages let a merge stop halfway.
			execute(t, db, "INSERT INTO search_index (search_index, rank) VALUES ('pgsz', 64)")
			kept := &records{Rand: random, words: map[int64]string{}}
			for step := range 70 {
				if step == 50 { // so many give a word's list an index of its own
					writeStaged(t, db, kept.edit(9000, 10))
				}
				switch random.IntN(12) {
				case 0, 1, 2, 3:
					writeStaged(t, db, kept.edit(1+random.IntN(1<<random.IntN(10)), random.IntN(2)*random.IntN(40)))
				case 4, 5: // stops in the middle of a merge
					execute(t, db, fmt.Sprintf("INSERT INTO search_index (search_index, rank) VALUES ('merge', %d)", random.IntN(40)-10))
				case 6:
					if step%3 == 0 {
						must(t, db.Write(t.Context(), 1, search.Purge))
					}
				default:
					writeLocked(t, db, kept.edit(random.IntN(5), random.IntN(1<<random.IntN(8))))
				}
				execute(t, db, "INSERT INTO search_index (search_index) VALUES ('integrity-check')")
				kept.wantFound(t, db, "all")
				kept.wantFound(t, db, fmt.Sprint("w", step%5))
			}
			if problems := texts(t, db, "PRAGMA integrity_check"); !slices.Equal(problems, []string{"ok"}) {
				t.Error(problems)
			}
		})
	}
}

func TestAGraftLeavesAHalfDoneMergeWhole(t *testing.T) {
	db, kept := openStaging(t), &records{Rand: rand.New(rand.NewPCG(1, 0)), words: map[int64]string{}}
	execute(t, db, "INSERT INTO search_index (search_index, rank) VALUES ('pgsz', 64)")
	for range 3 {
		writeLocked(t, db, kept.edit(20, 0))
	}
	execute(t, db, "INSERT INTO search_index (search_index, rank) VALUES ('merge', 3)")
	if segments := texts(t, db, "SELECT DISTINCT '' || segid FROM search_index_idx"); len(segments) != 4 {
		t.Fatalf("the segments are %s, want three and their merger's beginning", segments)
	}
	writeStaged(t, db, kept.edit(5000, 0))
	for _, pages := range []int{3, 3, 100_000} {
		writeLocked(t, db, kept.edit(0, 500))
		execute(t, db, fmt.Sprintf("INSERT INTO search_index (search_index, rank) VALUES ('merge', %d), ('integrity-check', 0)", pages))
		kept.wantFound(t, db, "all")
	}
}

// A graft that declined would pass the test above. Inserted entries start on the lowest level, and a grafted segment higher up.
func TestAStagedWriteGraftsItsNewEntries(t *testing.T) {
	var edits []edit
	for key := range int64(20) {
		edits = append(edits, edit{key: key + 1, document: &search.Document{WorkspaceID: 1, Title: "Launch"}})
	}
	grafted, inserted := openStaging(t), openStaging(t)
	writeStaged(t, grafted, edits)
	writeLocked(t, inserted, edits)
	const structure = "SELECT hex(block) FROM search_index_data WHERE id = 10"
	if got := texts(t, grafted, structure); slices.Equal(got, texts(t, inserted, structure)) {
		t.Errorf("the entries were inserted one by one: %s", got)
	}
	for _, query := range []string{
		"SELECT id || hex(block) FROM search_index_data WHERE id <> 10", "SELECT segid || hex(term) || pgno FROM search_index_idx",
		"SELECT id || hex(sz) || origin FROM search_index_docsize",
	} {
		if got, want := texts(t, grafted, query), texts(t, inserted, query); !slices.Equal(got, want) {
			t.Errorf("%s gives %s, want %s", query, got, want)
		}
	}
}

// If this fails after an upgrade of SQLite, hold graft.go and structure.go to the new fts5_index.c before changing it.
func TestFTS5StillStoresAnIndexAsGraftsExpect(t *testing.T) {
	db := openStaging(t)
	execute(t, db, `CREATE VIRTUAL TABLE sample USING fts5(terms, content='', contentless_delete=1, detail=column, tokenize='ascii');
		INSERT INTO sample (rowid, terms) VALUES (1, 'a b'), (2, 'b')`)
	execute(t, db, "INSERT INTO sample (rowid, terms) VALUES (300, 'c')")
	execute(t, db, "DELETE FROM sample WHERE rowid = 2")
	got := strings.Join(texts(t, db, `SELECT sql FROM sqlite_schema WHERE name LIKE 'sample_%' UNION ALL SELECT k || ' ' || v FROM sample_config
		UNION ALL SELECT printf('%x %s', id, hex(substr(block, 1, 32))) FROM sample_data UNION ALL SELECT printf('%d %s %d', segid, hex(term), pgno) FROM sample_idx
		UNION ALL SELECT printf('%d %s %d', id, hex(sz), origin) FROM sample_docsize`), "\n")
	const want = `CREATE TABLE 'sample_data'(id INTEGER PRIMARY KEY, block BLOB)
CREATE TABLE 'sample_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID
CREATE TABLE 'sample_docsize'(id INTEGER PRIMARY KEY, sz BLOB, origin INTEGER)
CREATE TABLE 'sample_config'(k PRIMARY KEY, v) WITHOUT ROWID
version 4
1 0203
a 00000000FF000001010203000201010101010101020201010202000001
2000000001 000000130230610102020101620102020102020406
4000000001 0000000B023063822C020204
20002000000000 0400000000000001000000000000000000000002000000000000000000000000
1  2
2  2
1 02 1
300 01 2`
	if got != want {
		t.Errorf("FTS5 stores\n%s\nwant\n%s", got, want)
	}
}
