package codegen

import (
	"slices"
	"testing"

	"github.com/project-apps/project-apps/internal/engine/schema"
)

// A key that is missing there could be taken by a field, and an answer that has it could not be sent back.
func TestEveryKeyOfAReportIsAnAnswerKey(t *testing.T) {
	for _, key := range reportKeyNames() {
		if !slices.Contains(schema.AnswerKeys, key) {
			t.Errorf("schema.AnswerKeys lacks %s", key)
		}
	}
}
