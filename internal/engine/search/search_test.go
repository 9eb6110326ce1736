package search_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/search"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
	"github.com/project-apps/project-apps/migrations"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t *testing.T, text string) search.Query {
	t.Helper()
	query, err := search.ParseQuery(text)
	must(t, err)
	return query
}

func find(t *testing.T, db *store.DB, text string, tier search.Tier) (keys []int64) {
	t.Helper()
	condition, arg := parse(t, text).Match(db.Dialect, 1, tier)
	must(t, db.Read(t.Context(), func(c *store.Conn) (err error) {
		keys, err = store.Column[int64](c, "SELECT rowid FROM search_index WHERE "+condition+" ORDER BY rowid", arg)
		return err
	}))
	return keys
}

func TestWordsThatNarrowNothingCostNothing(t *testing.T) {
	for wordy, plain := range map[string]string{strings.Repeat("t T ", 64): "t", "t ta tab table ta x": "table x"} {
		_, got := parse(t, wordy).Match(store.SQLite, 1, search.Anywhere)
		if _, want := parse(t, plain).Match(store.SQLite, 1, search.Anywhere); got != want {
			t.Errorf("%.20q asks the index for %.200s, want %s", wordy, got, want)
		}
	}
	var different []string
	for n := range 65 {
		different = append(different, fmt.Sprint("w", n))
	}
	if _, err := search.ParseQuery(strings.Join(different, " ")); !fault.Is(err, fault.TooLarge) {
		t.Errorf("65 different words got %v", err)
	}
}

func TestATitleWithARepeatedWordStillMatchesExactly(t *testing.T) {
	db := storetest.Open(t, migrations.FS)
	must(t, db.Write(t.Context(), 1, func(c *store.Conn) error {
		return errors.Join(search.Add(c, 1, search.Document{WorkspaceID: 1, Title: "Bye bye"}), search.Add(c, 2, search.Document{WorkspaceID: 1, Title: "Bye"}))
	}))
	exact, all := find(t, db, "bye bye", search.ExactTitle), find(t, db, "bye bye", search.Anywhere)
	if !slices.Equal(exact, []int64{1}) || !slices.Equal(all, []int64{1, 2}) || parse(t, "bye bye").TierOf("Bye bye") != search.ExactTitle {
		t.Errorf("the exact matches are %v, and all are %v", exact, all)
	}
}

func filesWith(t *testing.T, dir, text string) (names []string) {
	t.Helper()
	// Closing a database's file drops this process's locks on it, which is harmless while no other process has it open.
	paths, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, path := range paths {
		content, err := os.ReadFile(path)
		must(t, err)
		if bytes.Contains(content, []byte(text)) {
			names = append(names, filepath.Base(path))
		}
	}
	return names
}

func TestPurgedAndScrubbedTextIsInNoFile(t *testing.T) {
	const secret = "zqxjsecret"
	for _, records := range []int64{2, 300} { // an index of one segment, and of many
		config := store.Config{DataDir: t.TempDir()}
		db, other := storetest.OpenAt(t, config, migrations.FS), storetest.OpenAt(t, config, migrations.FS)
		for first := int64(0); first < records; first += 20 {
			must(t, db.Write(t.Context(), 1, func(c *store.Conn) (err error) {
				for key := first; key < min(first+20, records); key++ {
					text := fmt.Sprintf("kept %d", key)
					if key%2 == 0 {
						text = strings.Repeat(fmt.Sprintf("%dx%s ", key, secret), 1+int(key)*3)
					}
					_, problem := c.Exec("INSERT INTO settings (name, value) VALUES (?, ?)", fmt.Sprint(key), text)
					err = errors.Join(err, problem, search.Add(c, key, search.Document{WorkspaceID: 1, Title: text}))
				}
				return err
			}))
		}
		// The text is deleted by ordinary writes first, as it is in a database that is years old.
		must(t, db.Write(t.Context(), 1, func(c *store.Conn) error {
			_, err := c.Exec("DELETE FROM settings WHERE value NOT LIKE 'kept%'")
			for key := int64(0); key < records; key += 2 {
				err = errors.Join(err, search.Remove(c, key))
			}
			return err
		}))
		if len(filesWith(t, config.DataDir, secret)) == 0 {
			t.Fatal("the text is gone before the scrub, so this test shows nothing")
		}
		stop := keepBusy(t, db, other)
		err := errors.Join(db.Write(t.Context(), 1, search.Purge), db.Scrub(t.Context()))
		stop()
		must(t, err)
		if names := filesWith(t, config.DataDir, secret); names != nil {
			t.Errorf("of %d records, the text is still in %v", records, names)
		}
		if kept := find(t, other, "kept", search.Anywhere); len(kept) != int(records/2) {
			t.Errorf("%d of %d other records are found", len(kept), records/2)
		}
	}
}

// keepBusy reads and writes through each handle until it is stopped.
func keepBusy(t *testing.T, handles ...*store.DB) (stop func()) {
	var workers sync.WaitGroup
	stopped := make(chan struct{})
	for _, db := range handles {
		workers.Go(func() {
			for {
				_, err := db.Version(t.Context())
				err = errors.Join(err, db.Write(t.Context(), 1, func(c *store.Conn) error {
					_, err := c.Exec("UPDATE settings SET value = value || 'k' WHERE name = '1'")
					return err
				}))
				if err != nil {
					t.Errorf("beside the scrub: %v", err)
				}
				select {
				case <-stopped:
					return
				case <-time.After(time.Millisecond):
				}
			}
		})
	}
	return func() { close(stopped); workers.Wait() }
}

func TestAScrubThatAReaderHoldsBackSaysSo(t *testing.T) {
	config := store.Config{DataDir: t.TempDir(), LockWait: 200 * time.Millisecond}
	db, other := storetest.OpenAt(t, config, migrations.FS), storetest.OpenAt(t, config, migrations.FS)
	must(t, other.Read(t.Context(), func(c *store.Conn) error {
		must(t, c.Row("SELECT count(*) FROM settings").Scan(new(int)))
		if err := db.Scrub(t.Context()); err == nil || !strings.Contains(err.Error(), "could not yet be cleared") {
			t.Errorf("got %v", err)
		}
		return nil
	}))
	must(t, db.Scrub(t.Context()))
}

func TestFindsAgreesWithTheIndex(t *testing.T) {
	vocabulary := strings.Fields("plan plans planning Planned pl release Releases releasing run running café cafe C++ c# задача задачи задач 2.1 app-1 東京 the")
	random := rand.New(rand.NewPCG(17, 3))
	text := func(most int) string {
		chosen := make([]string, random.IntN(most+1))
		for at := range chosen {
			chosen[at] = vocabulary[random.IntN(len(vocabulary))]
		}
		return strings.Join(chosen, " ")
	}
	db, documents := storetest.Open(t, migrations.FS), make([]search.Document, 100)
	must(t, db.Write(t.Context(), 1, func(c *store.Conn) (err error) {
		for at := range documents {
			documents[at] = search.Document{WorkspaceID: 1, Title: text(3), Body: []string{text(4), text(2)}}
			err = errors.Join(err, search.Add(c, int64(at), documents[at]))
		}
		return err
	}))
	for range 300 {
		asked := text(3)
		var found []int64
		for at, d := range documents {
			if parse(t, asked).Finds(d) {
				found = append(found, int64(at))
			}
		}
		if want := find(t, db, asked, search.Anywhere); !slices.Equal(found, want) {
			t.Fatalf("%q finds %v, and in the index %v", asked, found, want)
		}
	}
}
