package transfer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// recordReader takes any file whose rows are records and whose columns are their fields.
type recordReader struct{ *schema.Resource }

func (r recordReader) idNames() []string   { return []string{idField, r.Key + "_id", r.Name + "_id"} }
func (r recordReader) slugNames() []string { return []string{r.Key + "_slug", r.Name + "_slug"} }

func (r recordReader) Columns() []string { return append(r.idNames(), r.slugNames()...) }

func (recordReader) Recognizes(Header) bool { return true }

func (r recordReader) Import(f *File) (*model.ImportCounts, error) {
	if err := f.RefuseOptions(record.Map(f.createInput.Fields, func(field *schema.Field) string {
		if field.Ref == "" {
			return ""
		}
		return field.Name
	})...); err != nil {
		return nil, err
	}
	f.Map(r.Record.Field(idField), r.idNames()...)
	f.Map(r.Record.Field(schema.Version), schema.Version)
	if r.HasSlug {
		f.Map(f.Field(schema.Slug), r.slugNames()...)
	}
	if slices.ContainsFunc(r.idNames(), func(name string) bool { return f.Header.Has(name) && !Header(f.Options.Ignored).Has(name) }) {
		f.Map(&schema.Field{Name: createdAt, Type: schema.String}, createdAt)
	}
	if err := f.Bind(); err != nil {
		return nil, err
	}
	run := &recordImport{
		File: f, records: f.Tx.Records(r.Name), rowOf: map[int64]int{}, rowOfID: map[int64]int{}, isNew: map[int64]bool{}, storedAs: map[int64]int64{},
	}
	err := run.loadNames()
	if err == nil {
		err = f.Each(run.store)
	}
	if err == nil {
		err = run.linkLater()
	}
	f.NoteCount(lang.M("Rows whose id belongs to another %s here, going by %s, and was not used", r.Noun(), createdAt), run.foreign)
	f.NoteCount(lang.M("Rows that stay assigned to someone who is no member here, and are theirs if they join"), run.ofOutsiders)
	return &run.counts, err
}

// recordImport sends each row through the pipeline, as a create or an update would go.
type recordImport struct {
	*File
	records operation.Records
	// rowOf has the row that wrote each record, and rowOfID the row that gave each id.
	rowOf, rowOfID map[int64]int
	// isNew marks the records that this import made. The file's ids do not mean them.
	isNew map[int64]bool
	// storedAs has the record that the row with each id wrote.
	storedAs map[int64]int64
	// own finds the records of the file's kind by name. It is nil where they have no slug or unique name.
	own *Directory
	// earlier is what own had before the file, when rows are matched by name.
	earlier map[string][]*Target
	later   []laterLink
	counts  model.ImportCounts
	// foreign counts the rows whose ids are another database's.
	foreign int64
	// ofOutsiders counts the copies that name someone who is no member here.
	ofOutsiders int64
}

func (run *recordImport) store(row *Row) error {
	who := run.identityOf(row.Row)
	if id := row.Take(idField); id != nil && who.id <= 0 {
		return fault.Invalid("$."+idField, lang.M("%s is not an id.", fault.Quoted(fmt.Sprint(id))),
			lang.M("Leave the cell empty for a new %s.", run.resource.Noun()))
	}
	row.Take(createdAt)
	run.applyDefaults(row)
	if keep, err := run.settleLinks(row); err != nil {
		return err
	} else if !keep {
		run.NoteCount(lang.M("Rows left out because they name a record that is not there"), 1)
		return nil
	}
	old, err := run.match(row, who)
	if err == nil && !who.isExported {
		err = run.keepOutsiders(row, old)
	}
	stored := old
	switch {
	case err != nil:
	case old == nil:
		stored, err = run.create(row, who)
	case !run.repeatsRecord(row, old):
		stored, err = run.update(old, row.Values, who)
	}
	if err != nil {
		return err
	}
	if earlier := run.rowOf[stored.RecordMeta().ID]; earlier != 0 {
		return run.repeated("$", earlier) // by a natural key
	}
	run.rowOf[stored.RecordMeta().ID] = row.Number
	if who.id != 0 {
		run.storedAs[who.id] = stored.RecordMeta().ID
	}
	if old == nil && run.own != nil {
		run.own.remember(stored)
	}
	run.count(old, stored.RecordMeta())
	return nil
}

// count allows for a create that matched a natural key, and so has no old record to compare with.
func (run *recordImport) count(old record.Record, stored *record.Meta) {
	run.counts.Rows++
	switch {
	case old != nil && stored.Version == old.RecordMeta().Version, stored.UpdatedAt != record.TimeOf(run.Tx.Now):
		run.counts.Unchanged++
		return
	case stored.Version == 1:
		run.counts.Created++
		run.isNew[stored.ID] = true
	default:
		run.counts.Updated++
	}
	run.Tx.Claim(run.resource.Name, stored.ID)
}

// match finds the record that a row is about, by its id, its slug or, in a file with neither column, its name.
func (run *recordImport) match(row *Row, who identity) (old record.Record, err error) {
	if earlier := run.rowOfID[who.id]; earlier != 0 {
		return nil, run.repeated("$."+idField, earlier)
	}
	if who.id != 0 {
		run.rowOfID[who.id] = row.Number
		if !run.isNew[who.id] {
			if old, err = run.byID.Find(who.id); err != nil {
				return nil, err
			}
		}
	}
	if old != nil && who.isExported && !who.isOf(old) {
		old = nil
		run.foreign++
		row.Take(schema.Version) // which is the other database's too
	}
	sent, _ := row.Values.Get(schema.Slug)
	if slug, given := sent.(string); given && old == nil && run.resource.HasSlug {
		old, err = run.findBySlug(strings.ToLower(slug))
	}
	if run.earlier != nil {
		old, err = run.matchByName(row)
	}
	if old != nil && run.rowOf[old.RecordMeta().ID] != 0 {
		return nil, run.repeated("$."+schema.Slug, run.rowOf[old.RecordMeta().ID])
	}
	return old, err
}

func (run *recordImport) repeated(path string, earlier int) error {
	label := run.resource.Noun()
	return fault.Invalid(path, lang.M("Row %d is about the same %s.", earlier, label), lang.M("Keep one row for each %s.", label))
}

// repeatsRecord spares a row that is as it was exported the rules of today, which the record may be older than.
func (run *recordImport) repeatsRecord(row *Row, old record.Record) bool {
	return !row.hasDefault && !slices.ContainsFunc(run.columns, func(c column) bool {
		return c.Name != schema.Version && row.Cell(c.index) != CellOf(old, c.Field)
	})
}

func (run *recordImport) create(row *Row, who identity) (record.Record, error) {
	row.Take(schema.Version)
	args, err := run.Arguments(row)
	if err != nil {
		return nil, err
	}
	later := run.putOffLinks(args)
	created, err := run.createRecord(run.relink(args), who)
	if err != nil {
		return nil, err
	}
	if later != nil {
		run.later = append(run.later, laterLink{row.Number, created.RecordMeta().ID, later})
	}
	// A copy that got its original's id, as in an empty database, is dated like it, so that the file still matches.
	// Under another id it must not be: records made in one write share their time, and it would pass for its neighbour.
	if created.RecordMeta().ID == who.id && who.isExported {
		err = run.records.Backdate(created, who.created)
	}
	return created, err
}

func (run *recordImport) update(old record.Record, values wire.Members, who identity) (record.Record, error) {
	op, link := run.Tx.Engine.Schema.OperationOn(run.resource, schema.Update), run.Tx.Engine.Mention(old)
	if op == nil {
		return nil, fault.New(fault.InvalidOperation, lang.M("The %s cannot be changed.", link), "Leave the row as it was exported.")
	}
	sent := wire.Members{{Name: run.resource.Key + "_id", Value: old.RecordMeta().ID}}
	for _, m := range values {
		if m.Value != nil || run.clears(old, op.Input.Field(m.Name), values) {
			sent = append(sent, m)
		}
	}
	args, err := wire.CheckShape(op.Input, sent, wire.Dialect{})
	if err != nil {
		return nil, err
	}
	updated, err := run.records.Update(old, run.relink(args))
	// A row from before the record's last change does no harm if it agrees with the record, as it does in a second run.
	read, current := wire.Value[int64](args, schema.Version), old.RecordMeta().Version
	isStale := read < current || read > current && !who.isExported // a copy's versions start again, behind its original's
	if err == nil && args.Has(schema.Version) && isStale && updated.RecordMeta().Version != current {
		return nil, fault.New(fault.Conflict, lang.M("The %s is at version %d, not %d: it changed after this file was made.", link, current, read),
			"Remove the row if you did not edit it. Otherwise export again, and make your change to what the record holds now.").At("$." + schema.Version)
	}
	return updated, err
}

// relink makes a link to another row's id point at that row's record, which may have got another id.
func (run *recordImport) relink(args *wire.Object) *wire.Object {
	for _, ref := range run.resource.Refs {
		if id, known := run.storedAs[wire.Value[int64](args, ref.IDField())]; known && ref.Target == run.resource {
			args.Set(ref.IDField(), id)
		}
	}
	return args
}

// clears reports whether an empty cell asks to empty its field. It does not where the server would fill
// the field in: a default, a slug, or a link that another cell or link gives.
func (run *recordImport) clears(old record.Record, f *schema.Field, values wire.Members) bool {
	if f == nil {
		return false
	}
	onCreation := run.createInput.Field(f.Name)
	isFilledIn := !f.Nullable && (onCreation == nil || !onCreation.Required)
	if isFilledIn || CellOf(old, f) == "" {
		return false
	}
	ref := run.resource.RefOf(run.resource.Record.Field(f.Name))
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
	read, _ := wire.Read(run.createInput.Field(ref.IDField()), sentID)
	id, _ := read.(int64)
	slug, _ := sentSlug.(string)
	if id == 0 && slug == "" {
		return nil
	}
	leader, _ := run.Tx.Records(ref.TargetName).Find(id, slug)
	return leader
}
