package apitools

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"
)

func drawValue(t *rapid.T, depth int) any {
	switch kind := rapid.IntRange(0, 4).Draw(t, "kind"); {
	case kind == 0:
		return rapid.Float64().Draw(t, "number")
	case kind == 1 && depth > 0:
		items := make([]any, rapid.IntRange(0, 8).Draw(t, "items"))
		for i := range items {
			items[i] = drawValue(t, depth-1)
		}
		return items
	case kind > 2 && depth > 0:
		members := map[string]any{}
		for _, key := range rapid.SliceOfN(rapid.String(), 0, 8).Draw(t, "keys") {
			members[key] = drawValue(t, depth-1)
		}
		return members
	}
	return strings.Repeat(rapid.String().Draw(t, "text"), rapid.IntRange(1, 20).Draw(t, "repeats"))
}

func TestShrunkJSONIsValidAndWithinItsRoom(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole, _ := json.Marshal(drawValue(t, 3))
		room := rapid.IntRange(smallestRoom, max(smallestRoom, len(whole)+1)).Draw(t, "room")
		shrunk := shrink(gjson.ParseBytes(whole), room)
		if len(shrunk) > room || !json.Valid([]byte(shrunk)) || !utf8.ValidString(shrunk) {
			t.Fatalf("%d bytes for a room of %d: %s", len(shrunk), room, shrunk)
		}
		if len(whole) > room && whole[0] == '{' && !strings.HasPrefix(shrunk, "{"+cutMember) {
			t.Fatalf("a cut object has no mark: %s", shrunk)
		}
		if len(whole) <= room && shrunk != string(whole) {
			t.Fatalf("what fitted was changed to %s", shrunk)
		}
	})
}

func TestShrinkingKeepsShortMembersWhole(t *testing.T) {
	page := `{"items":[{"id":7,"text":"` + strings.Repeat("я", 500) + `","version":3}],"nextCursor":"abc"}`
	want := `{"cutDoNotWriteBack":true,"items":[{"cutDoNotWriteBack":true,"id":7,"text":"` + strings.Repeat("я", 17) + `…","version":3}],"nextCursor":"abc"}`
	if got := shrink(gjson.Parse(page), 148); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
