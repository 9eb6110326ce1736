package imports_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/builtin/transfer"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/studio/imports"
)

// files makes small imports of every sort, whose rows often meet records that are there.
type files struct{ *rand.Rand }

func (f files) oneOf(choices ...string) string { return choices[f.IntN(len(choices))] }

func (f files) text(header string, row func(i int) []string) string {
	var text strings.Builder
	out := csv.NewWriter(&text)
	_ = out.Write(strings.Split(header, ","))
	for _, i := range f.Perm(40)[:1+f.IntN(40)] {
		_ = out.Write(row(i))
	}
	out.Flush()
	return text.String()
}

func (f files) words() string {
	return f.oneOf("Check", "Проверить", "Ship") + " " + f.oneOf("screens", "экраны", "\"it\"\t\\now") + fmt.Sprint(" ", f.IntN(50))
}

func (f files) product() string { return f.oneOf("Squats", "Naps", "Rowing", "Chess", "") }

func (f files) next(s *studio) (kind, text string) {
	switch f.IntN(6) {
	case 0:
		return "tasks", f.text("title,description,product,tags,status", func(int) []string {
			return []string{f.words(), strings.Repeat(f.words(), f.IntN(3)*f.IntN(60)), f.product(), f.oneOf("", "red", "red, green"), f.oneOf("open", "done")}
		})
	case 1, 2:
		return "tasks", f.text("Summary,Issue key,Status,Project name,Created,Parent key,Labels,Comment", func(i int) []string {
			return []string{
				f.words(), fmt.Sprint("APP-", i), f.oneOf("To Do", "Done"), "Squats", "02/Mar/26 9:26 AM", f.oneOf("", "", fmt.Sprint("APP-", f.IntN(40))),
				strings.Repeat("blue", i%2), f.oneOf("", fmt.Sprintf("03/Mar/26 1:%02d PM;61f;%s", f.IntN(60), f.words())),
			}
		})
	case 3:
		return "products", "name,direction\n" + f.oneOf("Squats", "Naps", "Yoga") + "," + f.oneOf("Fitness", "Sleep", "Games") + "\n"
	}
	return "tasks", f.editedExport(s)
}

func (f files) editedExport(s *studio) string {
	var export strings.Builder
	must(s.t, s.Engine.Read(s.t.Context(), operation.Origin{Caller: s.owner}, func(tx *operation.Tx) error {
		return imports.Formats.Export(tx, s.Schema.Resource("task"), &export, false, func() {})
	}))
	rows, err := csv.NewReader(strings.NewReader(export.String())).ReadAll()
	must(s.t, err)
	column := f.oneOf("title", "title", "description", "tags", "priority", "created_at", "status")
	at := slices.Index(rows[0], column)
	for _, row := range rows[1:] {
		if f.IntN(3) == 0 {
			row[at] = map[string]string{
				"title": f.words(), "description": row[at] + f.words(), "tags": f.oneOf("", "blue"), "priority": "high",
				"created_at": "2020-01-01T00:00:00.000Z", "status": f.oneOf("done", "done", "no such"),
			}[column]
		}
	}
	export.Reset()
	must(s.t, csv.NewWriter(&export).WriteAll(rows))
	return export.String()
}

// alignIDs skips the ids that PostgreSQL's long writes draw and do not use.
func (s *studio) alignIDs(step int) {
	for _, table := range []string{"directions", "products", "tags", "tasks", "comments"} {
		if s.DB.Dialect == store.Postgres {
			s.setLastID(table, int64(1000*(step+1)))
		}
	}
}

// importing gives all that an import answers, and then its revert if one is asked for.
func (s *studio) importing(kind, text string, isLong, reverts bool) (answer string, changed bool) {
	var encoded []byte
	change, err := s.write(func(tx *operation.Tx) error {
		if isLong {
			if err := tx.ExpectLong(); err != nil {
				return err
			}
		}
		counts, err := importText(tx, kind, text, transfer.Options{CreateMissing: true})
		if err != nil {
			return err
		}
		also, err := tx.AlsoChanged()
		encoded, _ = json.Marshal([]any{counts, also})
		return err
	})
	if change != 0 && reverts {
		_, err = s.try(s.t.Context(), s.owner, "revert_changes", obj{"change_ids": []int64{change}})
	}
	return fmt.Sprint(string(encoded), change, err), change != 0
}

func TestALongWriteStoresAndAnswersWhatAnOrdinaryOneDoes(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			f, ordinary, long := files{rand.New(rand.NewPCG(seed, 0))}, newStudio(t), newStudio(t)
			changes := 0
			for step := range 16 {
				kind, text := f.next(ordinary)
				reverts := f.IntN(4) == 0
				ordinary.alignIDs(step)
				long.alignIDs(step)
				want, changed := ordinary.importing(kind, text, false, reverts)
				if got, _ := long.importing(kind, text, true, reverts); got != want {
					t.Fatalf("step %d answered\n%s\nwant\n%s\nfor\n%s", step, got, want, text)
				}
				if wantSame(t, long.stored(), ordinary.stored()); changed {
					changes++
				}
			}
			if long.wantSound(); changes < 8 {
				t.Errorf("only %d imports changed anything", changes)
			}
		})
	}
}
