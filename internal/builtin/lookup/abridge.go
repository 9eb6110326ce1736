package lookup

import (
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/record"
)

// In a list of changes for an agent, a value of more characters than longestValue is shown by its start.
const (
	longestValue = 1000
	shownStart   = 200
)

// abridge cuts a change's long values, and reports whether it had any. What replaces a value is of a
// form that no write takes for it.
func abridge(change *model.Change) (cut bool) {
	if utf8.RuneCountInString(change.Title) > longestValue {
		change.Title, cut = startOfText(change.Title), true
	}
	for _, values := range []record.Values{change.Old, change.New} {
		for name, value := range values {
			text, isText := value.(string)
			if !isText {
				encoded, _ := json.Marshal(value) // it came from JSON
				text = string(encoded)
			}
			if length := utf8.RuneCountInString(text); length > longestValue {
				values[name], cut = map[string]any{record.CutMark: true, "start": startOfText(text), "characters": length}, true
			}
		}
	}
	return cut
}

func startOfText(text string) string { return fmt.Sprintf("%.*s…", shownStart, text) }
