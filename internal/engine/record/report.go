package record

import (
	"fmt"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/naming"
)

// Report is what a write did beyond what its records show.
type Report struct {
	DryRun, Replayed bool
	RevertedBy       int64
	Replaced         []Replaced
	AlsoChanged      []Effect
}

// Replaced has the values that a write overwrote in some records.
type Replaced struct {
	IDs      []int64 `json:"ids"`
	Previous Values  `json:"previous"`
}

// Effect counts the records of one kind that a write changed in the same way.
type Effect struct {
	Kind string `json:"kind"`
	// Action is create, update or delete.
	Action string `json:"action"`
	// Fields are those that an update changed.
	Fields []string `json:"fields,omitempty"`
	Count  int64    `json:"count"`
}

// String is for people, as in "3 updated: entry (parent, position)".
func (e Effect) String() string {
	text := fmt.Sprintf("%d %sd: %s", e.Count, e.Action, naming.Words(e.Kind))
	if len(e.Fields) > 0 {
		text += " (" + strings.Join(Map(e.Fields, func(name string) string { return naming.Words(strings.TrimSuffix(name, "_id")) }), ", ") + ")"
	}
	return text
}

// Camel respells the field names in camelCase.
func (r Report) Camel() Report {
	r.Replaced = Map(r.Replaced, func(group Replaced) Replaced { return Replaced{group.IDs, group.Previous.Camel()} })
	r.AlsoChanged = Map(r.AlsoChanged, func(e Effect) Effect { return Effect{e.Kind, e.Action, Map(e.Fields, naming.Camel), e.Count} })
	return r
}
