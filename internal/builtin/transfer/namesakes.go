package transfer

import (
	"maps"
	"slices"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// loadNames lets rows link to earlier ones by name and, in a file with no ids or slugs, match records by name.
func (run *recordImport) loadNames() (err error) {
	r := run.resource
	if title := r.Record.Field(r.TitleField); !r.HasSlug && (title == nil || !title.Unique) {
		return nil
	}
	if run.own, err = run.directory(r.Name); err == nil && !run.Gives(idField) && !run.Gives(schema.Slug) && r.TitleField == "name" {
		run.earlier = maps.Clone(run.own.byName)
	}
	return err
}

// matchByName finds the record that a row with no id or slug is about: the one with its name, if no required
// value or link says that it is another. Records that the import has made are not among them.
func (run *recordImport) matchByName(row *Row) (match record.Record, err error) {
	sent, _ := row.Values.Get(run.resource.TitleField)
	name, _ := sent.(string)
	var matches []record.Record
	namesakes := run.earlier[nameKey(name)]
	for _, namesake := range namesakes {
		stored, err := run.records.Get(namesake.ID, "")
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(row.Values, func(m wire.Member) bool { return run.tellsApart(stored, m) }) {
			matches = append(matches, stored)
		}
	}
	switch {
	case len(matches) == 1:
		match = matches[0]
	case len(matches) > 1:
		return nil, fault.Invalid("$."+run.resource.TitleField, lang.M("Several %s have the name %s.", run.resource.Noun().Plural(), fault.Quoted(name)),
			"Add a slug column that says which is meant. A row whose slug is empty creates a record.")
	case len(namesakes) > 0:
		run.NoteCount(lang.M("Records created beside another with the same name"), 1)
	}
	return match, nil
}

func (run *recordImport) tellsApart(stored record.Record, m wire.Member) bool {
	f := run.createInput.Field(m.Name)
	given, isText := m.Value.(string)
	if f == nil || !isText || f.Ref == "" && (!f.Required || f.Type != schema.Enum) {
		return false
	}
	held := CellOf(stored, f)
	return held != "" && naming.Loose(held) != naming.Loose(given)
}
