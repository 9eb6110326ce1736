package history_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
	"github.com/project-apps/project-apps/migrations"
)

// An editor gives the next state of a value of about 100 KB each time that it is called.
type editor func() any

func noise(random *rand.Rand, length int) []byte {
	text := make([]byte, length)
	for i := range text {
		text[i] = byte('?' + random.IntN(29))
	}
	return text
}

func textEditor(random *rand.Rand, places int) editor {
	text := noise(random, 100_000)
	return func() any {
		for range places {
			at := random.IntN(len(text) - 10)
			text = slices.Replace(text, at, at+random.IntN(10), noise(random, 1+random.IntN(9))...)
		}
		return string(text)
	}
}

func listEditor(random *rand.Rand) editor {
	items := make([]map[string]any, 500)
	for i := range items {
		items[i] = map[string]any{"text": string(noise(random, 180)), "done": false}
	}
	return func() any {
		items[random.IntN(len(items))]["done"] = true
		from, to := random.IntN(len(items)), random.IntN(len(items))
		items[from], items[to] = items[to], items[from]
		return items
	}
}

// tableEditor has few distinct cells, so most stretches of it look alike.
func tableEditor(random *rand.Rand) editor {
	cells, rows := []string{"yes", "no"}, make([][]string, 500)
	for i := range rows {
		for range 36 {
			rows[i] = append(rows[i], cells[random.IntN(2)])
		}
	}
	return func() any {
		rows[random.IntN(len(rows))][random.IntN(36)] = fmt.Sprint(random.IntN(1000))
		return rows
	}
}

func TestSmallEditsOfALongValueTakeLittleRoom(t *testing.T) {
	seeded := func() *rand.Rand { return rand.New(rand.NewPCG(3, 4)) }
	for name, next := range map[string]editor{
		"text": textEditor(seeded(), 1), "text at 20 places": textEditor(seeded(), 20), "list": listEditor(seeded()), "table": tableEditor(seeded()),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			err := storetest.Open(t, migrations.FS).Write(t.Context(), 1, func(c *store.Conn) error {
				written, err := appendEdits(c, next)
				if err != nil {
					return err
				}
				var stored int
				err = c.Row(`SELECT (SELECT sum(length(old_values) + length(new_values) + coalesce(length(patches), 0)) FROM changes)
					+ (SELECT coalesce(sum(length(content)), 0) FROM change_bases)`).Scan(&stored)
				if t.Logf("stored %d bytes", stored); err != nil || stored > 4_500_000 {
					t.Errorf("200 edits take %d bytes (%v), want well under 5 MB", stored, err)
				}
				for e, err := range (history.Filter{WorkspaceID: 1}).All(c) {
					if err != nil || sha256.Sum256([]byte(e.Old+e.New)) != written[e.ID] {
						t.Fatalf("entry %d does not read as it was written (%v)", e.ID, err)
					}
					delete(written, e.ID)
				}
				if len(written) > 0 {
					t.Errorf("%d entries were not read", len(written))
				}
				return nil
			})
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}

// appendEdits records 200 edits, and returns a digest of each entry's values.
func appendEdits(c *store.Conn, next editor) (map[int64][32]byte, error) {
	written, old := map[int64][32]byte{}, ""
	for i := range 201 {
		values, err := json.Marshal(map[string]any{"a": i, "body": next(), "z": "short"})
		if err != nil {
			return nil, err
		}
		e := history.Entry{WorkspaceID: 1, CreatedAt: "2026-01-01T00:00:00.000Z", Kind: "note", RecordID: 1, Action: history.Update, Old: old, New: string(values)}
		if err := history.Append(c, &e); err != nil {
			return nil, err
		}
		written[e.ID], old = sha256.Sum256([]byte(old+string(values))), string(values)
	}
	return written, nil
}
