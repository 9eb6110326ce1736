package transfer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/sheet"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// recordImport sends each row through the pipeline, as a create or an update would go.
type recordImport struct {
	tx             *operation.Tx
	resource       *schema.Resource
	create, update *schema.Shape
	// lastID is the newest record before the import. A file's ids mean nothing for the ones that it makes.
	lastID int64
	// rowOf has the row that wrote each record, and rowOfID the row that gave each id.
	rowOf, rowOfID map[int64]int
	counts         model.ImportCounts
	// foreign counts the rows whose ids are another database's.
	foreign int
}

func importRecords(tx *operation.Tx, r *schema.Resource, text string, options Options) (*model.ImportCounts, error) {
	spec := tx.Engine.Schema
	names := vocabularyOf(spec, r)
	names.add(r.Record.Field("id"), "id", r.Key+"_id", r.Name+"_id")
	names.add(r.Record.Field(schema.Version), schema.Version)
	if r.HasSlug {
		names.add(names[schema.Slug], r.Key+"_slug", r.Name+"_slug")
	}
	t, err := sheet.Read(text, options.Options, names.knows)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(t.Header, func(name string) bool {
		return names[fold(name)] == r.Record.Field("id") && !slices.Contains(record.Map(options.Ignored, fold), fold(name))
	}) {
		names.add(r.Record.Field(createdAt), createdAt)
	}
	s, err := newFieldTable(tx, t, names, options)
	if err != nil {
		return nil, err
	}
	run := &recordImport{
		tx: tx, resource: r, create: spec.OperationOn(r, schema.Create).Input, update: spec.OperationOn(r, schema.Update).Input,
		rowOf: map[int64]int{}, rowOfID: map[int64]int{},
	}
	if err := tx.SQL().Row(fmt.Sprintf("SELECT coalesce(max(id), 0) FROM %q WHERE workspace_id = ?", r.Table), tx.WorkspaceID()).Scan(&run.lastID); err != nil {
		return nil, err
	}
	err = s.result(s.each(run.store))
	if run.foreign > 0 {
		run.counts.Note = fmt.Sprintf("Rows whose id belongs to another %s here, going by created_at, and was not used: %d.", r.Label(), run.foreign)
	}
	return s.report(&run.counts), err
}

func (run *recordImport) store(row int, values wire.Members) error {
	who, values, err := run.takeIdentity(values)
	if err != nil {
		return err
	}
	slug, _ := values.Get(schema.Slug)
	old, err := run.match(row, who, slug)
	if err != nil {
		return err
	}
	var stored record.Record
	if old == nil {
		if stored, err = run.createFrom(values); err == nil {
			err = run.keepIdentity(stored, who)
		}
	} else {
		stored, err = run.updateFrom(old, values)
	}
	if err != nil {
		return err
	}
	run.rowOf[stored.Base().ID] = row
	switch run.counts.Rows++; {
	case old == nil:
		run.counts.Created++
	case stored.Base().Version != old.Base().Version:
		run.counts.Updated++
	default:
		run.counts.Unchanged++
	}
	return nil
}

// match finds the record that a row is about, by its id or else its slug. With neither, the row is new.
func (run *recordImport) match(row int, who identity, sentSlug any) (old record.Record, err error) {
	find := func(condition string, key any) error {
		found, err := run.tx.Records(run.resource.Name).Select(operation.Where(condition, key), 1)
		if len(found) > 0 {
			old = found[0]
		}
		return err
	}
	if id := who.id; id != 0 {
		if earlier := run.rowOfID[id]; earlier != 0 {
			return nil, run.repeated("$.id", earlier)
		}
		if run.rowOfID[id] = row; id > 0 && id <= run.lastID {
			if err := find("t.id = ?", id); err != nil {
				return nil, err
			}
		}
	}
	if old != nil {
		if same, err := who.fits(old); err != nil {
			return nil, err
		} else if !same {
			old = nil
			run.foreign++
		}
	}
	if slug, ok := sentSlug.(string); ok && old == nil {
		err = find("t.slug = ?", strings.ToLower(slug))
	}
	if old != nil && run.rowOf[old.Base().ID] != 0 {
		return nil, run.repeated("$."+schema.Slug, run.rowOf[old.Base().ID])
	}
	return old, err
}

func (run *recordImport) repeated(path string, earlier int) error {
	return fault.Invalid(path, fmt.Sprintf("Row %d is about the same %s.", earlier, run.resource.Label()), "Keep one row for each "+run.resource.Label()+".")
}

func (run *recordImport) createFrom(values wire.Members) (record.Record, error) {
	_, values = take(values, schema.Version)
	args, err := wire.CheckShape(run.create, slices.DeleteFunc(values, isEmpty), wire.Dialect{})
	if err != nil {
		return nil, err
	}
	return run.tx.Records(run.resource.Name).Create(args)
}

func (run *recordImport) updateFrom(old record.Record, values wire.Members) (record.Record, error) {
	sent := wire.Members{{Name: run.resource.Key + "_id", Value: old.Base().ID}}
	for _, m := range values {
		if m.Value != nil || run.clears(old, m.Name, values) {
			sent = append(sent, m)
		}
	}
	args, err := wire.CheckShape(run.update, sent, wire.Dialect{})
	if err != nil {
		return nil, err
	}
	if version := wire.Optional[int64](args, schema.Version); version != nil && *version != old.Base().Version {
		return nil, fault.New(fault.Conflict, fmt.Sprintf("The %s is at version %d, not %d.", run.tx.Engine.LinkTo(old), old.Base().Version, *version),
			"Export it again, or delete the version column to overwrite it.").At("$." + schema.Version)
	}
	return run.tx.Records(old.Resource()).Update(old, args)
}

// clears reports whether an empty cell asks to empty its field. It does not where the server would fill
// the field in: a default, a slug, or a link that another cell or link gives.
func (run *recordImport) clears(old record.Record, name string, values wire.Members) bool {
	f, stored := run.update.Field(name), record.Get(old, name)
	if stored == nil || stored == "" || !f.Nullable && (run.create.Field(name) == nil || !run.create.Field(name).Required) {
		return false
	}
	ref := run.resource.RefOf(run.resource.Record.Field(name))
	if ref == nil || ref.JoinTable != "" {
		return true
	}
	if id, slug := linkIn(values, ref); id != nil || slug != nil {
		return false
	}
	return !slices.ContainsFunc(ref.Follows, func(leaderName string) bool {
		leader := run.leaderOf(old, run.resource.Ref(leaderName), values)
		return leader != nil && record.Int(leader, ref.IDField()) != 0
	})
}

func linkIn(values wire.Members, ref *schema.Ref) (id, slug any) {
	id, _ = values.Get(ref.IDField())
	slug, _ = values.Get(ref.SlugField())
	return id, slug
}

// leaderOf is what a link will point to after the row, or nil. The update reports a link that is broken.
func (run *recordImport) leaderOf(old record.Record, ref *schema.Ref, values wire.Members) record.Record {
	sentID, sentSlug := linkIn(values, ref)
	if !slices.ContainsFunc(values, func(m wire.Member) bool { return m.Name == ref.IDField() || m.Name == ref.SlugField() }) {
		sentID = record.Get(old, ref.IDField())
	}
	read, _ := wire.Read(run.update.Field(ref.IDField()), sentID)
	id, _ := read.(int64)
	slug, _ := sentSlug.(string)
	if id == 0 && slug == "" {
		return nil
	}
	leader, _ := run.tx.Records(ref.TargetName).Find(id, slug)
	return leader
}
