package transfer

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/sheet"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// File is a table that is being imported. A reader maps its own columns to fields, calls Bind, and then
// goes through the rows with Each. The file gathers the problems of all of them.
type File struct {
	Tx      *operation.Tx
	Options Options
	Header  Header
	// Name has no folder, and no .gz at its end. Archive is that of the zip that held the file. Either may be empty.
	Name, Archive string
	// KeepsCurrencies is set, before Bind, by a reader that stores each amount in the currency that its Row gives.
	KeepsCurrencies bool
	// Shortcut, if set, sees each row's cells before Each reads them, and reports whether it has dealt with the row.
	Shortcut func(sheet.Row) bool

	run         *run
	resource    *schema.Resource
	createInput *schema.Shape
	table       *sheet.Table
	byID        *operation.Finder
	names       vocabulary
	columns     []column
	problems    fault.List
	money       money
	// ignored names the columns that are not stored.
	ignored []string
	// rounded counts the amounts that had more decimals than are stored.
	rounded int64
	// places has the columns that a reader reads by itself, by the field that its refusals name.
	places map[string]int
	// exportedIDs has the ids of an export's rows, when some of them link to others.
	exportedIDs map[int64]bool
}

// Row is valid until the next one is read.
type Row struct {
	sheet.Row
	// Values are what a request would hold, by field name, with nil for an empty cell.
	Values wire.Members
	// Currencies has, by field name, the currency of each amount for which the file states one.
	Currencies map[string]string
	// hasDefault is set when an option gave it a value.
	hasDefault bool
}

// Take removes a field's value from the row, and returns it.
func (r *Row) Take(field string) any {
	value, _ := r.Values.Get(field)
	r.Values = slices.DeleteFunc(r.Values, func(m wire.Member) bool { return m.Name == field })
	return value
}

// Set gives a field a value that no cell does.
func (r *Row) Set(field string, value any) {
	r.Values = append(r.Values, wire.Member{Name: field, Value: value})
}

// Replace is Set for a field that may have a value already.
func (r *Row) Replace(field string, value any) {
	r.Take(field)
	r.Set(field, value)
}

// Has reports whether the row has a value for the field.
func (r *Row) Has(field string) bool { value, _ := r.Values.Get(field); return value != nil }

// Arguments checks the row's filled cells as those of a new record.
func (f *File) Arguments(r *Row) (*wire.Object, error) {
	r.Values = slices.DeleteFunc(r.Values, func(m wire.Member) bool { return m.Value == nil })
	return wire.CheckShape(f.createInput, r.Values, wire.Dialect{})
}

// Each passes on every row that can be read. A refusal from visit is noted at its row, and the work goes on
// until the list of problems is full. It returns the problems, if there are any.
func (f *File) Each(visit func(*Row) error) error {
	row := &Row{Currencies: map[string]string{}}
	for cells, problem := range f.table.Rows() {
		switch {
		case f.Tx.Ctx.Err() != nil:
			return f.Tx.Ctx.Err()
		case f.problems.Full():
			return f.Err()
		case problem != nil && problem.Code == fault.InternalError:
			return problem
		case problem != nil:
			f.problems.Add(problem)
			continue
		case f.Options.Progress != nil:
			f.Options.Progress(cells.Progress)
		}
		if f.Shortcut != nil && f.Shortcut(cells) {
			continue
		}
		row.Row = cells
		err := f.readValues(row)
		if err == nil {
			err = visit(row)
		}
		if err := f.Refuse(row.Number, err); err != nil {
			return err
		}
	}
	return f.Err()
}

func (f *File) readValues(row *Row) error {
	var unread fault.List
	row.Values = row.Values[:0]
	clear(row.Currencies)
	for _, c := range f.columns {
		if c.index >= len(row.Cells) {
			break
		}
		value, err := f.readCell(row, c, row.Cells[c.index])
		if err != nil {
			unread.Add(fault.From(err).At("$." + c.Name))
		}
		row.Set(c.Name, value)
	}
	return unread.Err()
}

// Refuse notes a refusal at its row, and at the columns of the fields that it names. It returns an error when the
// work must end: one that is no refusal, or the problems once their list is full.
func (f *File) Refuse(row int, err error) error {
	refusal, ok := errors.AsType[*fault.Error](err)
	if !ok || refusal.Code == fault.InternalError || refusal.Code == fault.Forbidden {
		return err
	}
	for _, d := range append([]fault.Detail{refusal.AsDetail()}, refusal.Details...) {
		field, _, _ := strings.Cut(strings.TrimPrefix(d.JSONPath, "$."), "[")
		problem := fault.New(refusal.Code, d.Said(), refusal.Hinted()).OneOf(d.ValidEnumValues)
		if len(d.ValidEnumValues) > 0 {
			problem = problem.Adding(lang.M("Use one of: %s.", strings.Join(d.ValidEnumValues, ", ")))
		}
		index := f.placeOf(field)
		if place, isPlaced := f.places[field]; isPlaced {
			index = place
		}
		if reference, byID := strings.CutSuffix(field, "_id"); byID && index < 0 {
			index = f.placeOf(reference + "_slug")
		}
		f.problems.Add(f.table.Locate(row, index, problem))
	}
	if f.problems.Full() {
		return f.Err()
	}
	return nil
}

// PlaceProblems makes Refuse name a column for the problems of a field, for a reader that does not Bind.
func (f *File) PlaceProblems(field string, column int) {
	if f.places == nil {
		f.places = map[string]int{}
	}
	f.places[field] = column
}

// RefuseOptions refuses AddUp, and a default for any field but these.
func (f *File) RefuseOptions(defaultsTaken ...string) error {
	if f.Options.AddUp {
		return fault.New(fault.ValidationFailed, lang.M("Rows of %s cannot be added up.", f.resource.Plural),
			lang.M("Leave %s out.", f.Options.Spell("add_up")))
	}
	for _, field := range slices.Sorted(maps.Keys(f.Options.Defaults)) {
		if slug, _ := f.Options.Defaults[field].(string); slug != "" && !slices.Contains(defaultsTaken, field) {
			link := naming.Words(strings.TrimSuffix(field, "_slug"))
			return fault.New(fault.ValidationFailed, lang.M("The rows of this file cannot be given the %s %s.", link, fault.Quoted(slug)),
				"Leave the option out.")
		}
	}
	return nil
}

// Err is the problems so far, or nil.
func (f *File) Err() error { return f.problems.Err() }

// Note adds a sentence to the answer, once for all files.
func (f *File) Note(sentence lang.Message) { f.run.note(sentence, 0) }

// NoteCount says how often something happened, if it did.
func (f *File) NoteCount(what lang.Message, count int64) {
	if count > 0 {
		f.run.note(what, count)
	}
}

// describe adds to the counts whatever was not stored as the file has it.
func (f *File) describe(counts *model.ImportCounts) {
	var titles []lang.Message
	for _, title := range f.table.Skipped {
		titles = append(titles, lang.M("row %d %s", title.Row, fault.Quoted(title.Text)))
	}
	if len(titles) > 0 {
		f.Note(lang.M("Skipped above the header: %s.", lang.Join(", ", titles...)))
	}
	if f.table.UnitsRow != 0 {
		f.Note(lang.M("Row %d was read as the columns' units.", f.table.UnitsRow))
	}
	for _, total := range f.table.Totals {
		f.Note(lang.M("Skipped as a total: row %d %s.", total.Row, fault.Quoted(total.Text)))
	}
	f.NoteCount(lang.M("Amounts rounded to %d decimal places", record.DecimalPlaces), f.rounded)
	counts.IgnoredColumns = append(counts.IgnoredColumns, f.ignored...)
}
