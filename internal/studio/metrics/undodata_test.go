package metrics

import (
	"bytes"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

func drawEdit(t *rapid.T) edit {
	currency := rapid.SampledFrom([]string{"USD", "EUR"}).Draw(t, "currency")
	drawState := func() *state {
		s := &state{currency: currency, id: rapid.Int64Min(0).Draw(t, "id"), version: rapid.Int64Min(0).Draw(t, "version")}
		s.createdAt = rapid.SampledFrom([]record.Time{"", "2026-03-01T00:00:00.000Z"}).Draw(t, "created")
		for m := range measureSet(rapid.Uint64Max(uint64(allMeasures)).Draw(t, "has")).all() {
			s.values.set(m, rapid.Int64().Draw(t, "figure"))
		}
		return s
	}
	subject := measure.Subject{IsApp: rapid.Bool().Draw(t, "app"), ID: rapid.Int64Range(1, 2).Draw(t, "subject")}
	e := edit{key{Stream{7, subject}, measure.Day(rapid.IntRange(0, int(measure.AllTime.To)).Draw(t, "day"))}, drawState(), drawState()}
	switch rapid.IntRange(0, 2).Draw(t, "kind") {
	case 0:
		e.old = nil
	case 1:
		e.now = nil
	}
	return e
}

func TestPackedEditsComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		edits := rapid.SliceOfN(rapid.Custom(drawEdit), 1, 20).Draw(t, "edits")
		packed := packEdits(edits)
		if got, err := unpackEdits(packed, everyStream); err != nil || !reflect.DeepEqual(got, edits) {
			t.Fatalf("got %v and %v", got, err)
		}
		first := edits[0].key.Stream
		got, err := unpackEdits(packed, func(s Stream) bool { return s == first })
		if err != nil || !reflect.DeepEqual(got, slices.DeleteFunc(edits, func(e edit) bool { return e.key.Stream != first })) {
			t.Fatalf("of one stream, got %v and %v", got, err)
		}
		if _, err := unpackEdits(packed[:len(packed)-1], everyStream); err == nil {
			t.Fatal("a part that is cut short was read")
		}
	})
}

func TestPackedFiguresAreFoundByTheirMeasuresNames(t *testing.T) {
	k, row := key{Stream{7, measure.App(3)}, 9}, &state{currency: "EUR", id: 4, version: 2}
	row.values.set(measure.Installs, int64(5))
	row.values.set(measure.Revenue, int64(8))
	packed := packEdits([]edit{{k, row, nil}})
	packed = bytes.Replace(packed, appendText(nil, "revenue"), appendText(nil, "gone"), 1)
	packed = bytes.Replace(packed, appendText(nil, "installs"), appendText(nil, "revenue"), 1)
	want := &state{currency: "EUR", id: 4, version: 2}
	want.values.set(measure.Revenue, int64(5))
	if got, err := unpackEdits(packed, everyStream); err != nil || !reflect.DeepEqual(got, []edit{{k, want, nil}}) {
		t.Errorf("got %v and %v", got, err)
	}
}
