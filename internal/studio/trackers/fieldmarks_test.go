package trackers

import (
	"encoding/json"
	"testing"

	"pgregory.net/rapid"
)

func TestFieldMarksActAndAreStoredAsAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var marks, restored fieldMarks
		want := map[string]string{}
		for _, field := range rapid.SliceOf(rapid.SampledFrom(markedFields)).Draw(t, "fields") {
			if rapid.Bool().Draw(t, "forget") {
				marks.forget(field)
				delete(want, field)
			} else {
				want[field] = fingerprint(rapid.StringN(0, 2, -1).Draw(t, "value"))
				marks.set(field, want[field])
			}
		}
		for _, field := range markedFields {
			wanted, isSet := want[field]
			if got, known := marks.get(field); got != wanted || known != isSet {
				t.Fatalf("%s is %q (%t), want %q (%t)", field, got, known, wanted, isSet)
			}
		}
		stored, _ := json.Marshal(marks)
		if asMap, _ := json.Marshal(want); string(stored) != string(asMap) {
			t.Fatalf("stored as %s, want %s", stored, asMap)
		}
		if err := json.Unmarshal(stored, &restored); err != nil || restored != marks {
			t.Fatalf("read back as %q (%v), want %q", restored, err, marks)
		}
	})
}
