package schema

import (
	"cmp"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/naming"
)

// Console says how to show records to people. A name or value that it lacks still appears, plainly.
type Console struct {
	// Menu has every resource that can be listed.
	Menu        []MenuGroup       `json:"menu,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`       // by the name of a field or reference
	ValueLabels map[string]string `json:"value_labels,omitempty"` // by enum value
	Tones       map[string]string `json:"tones,omitempty"`        // by enum value
}

// MenuGroup is a heading in the menu, with the names of the resources under it.
type MenuGroup struct {
	Title     string   `json:"title"`
	Resources []string `json:"resources"`
}

// FieldLabel names a field for people. A reference goes by its own name, without _id.
func (c *Console) FieldLabel(f *Field) string {
	if f.Ref != "" {
		return c.Label(strings.TrimSuffix(f.Name, "_id"))
	}
	return c.Label(f.Name)
}

var spelledOut = strings.NewReplacer("_at_", "_", "_url_", "_URL_", "_id_", "_ID_", "_is_", "_")

// Label spells a name for people: due_at_from is Due from.
func (c *Console) Label(name string) string {
	return cmp.Or(c.Labels[name], naming.Sentence(strings.Trim(spelledOut.Replace("_"+name+"_"), "_")))
}

// ValueLabel spells an enum's value, and leaves one with capitals of its own, such as iOS.
func (c *Console) ValueLabel(value string) string {
	if value != strings.ToLower(value) {
		return cmp.Or(c.ValueLabels[value], value)
	}
	return cmp.Or(c.ValueLabels[value], naming.Sentence(strings.ReplaceAll(value, "-", " ")))
}

// Tone is the colour of a value's badge: good, info, warn, bad, or "" for none.
func (c *Console) Tone(value string) string { return c.Tones[value] }
