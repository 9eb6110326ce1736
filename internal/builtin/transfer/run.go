package transfer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/sheet"
)

// Input is a file as it was downloaded: text or a workbook, which may be gzipped or in a zip with others.
type Input struct {
	// Name may be a path, or empty.
	Name    string
	Content sheet.Content
}

// run is what the files of one import share.
type run struct {
	tx       *operation.Tx
	resource *schema.Resource
	readers  []Reader
	options  Options
	// known has the names that help to find a header.
	known vocabulary
	// sheetBytes is how much of the present input has gone to readers that are no Summers.
	sheetBytes int64
	// readBytes is the same of all inputs.
	readBytes int64
	total     *model.ImportCounts
	notes     []note
	unplaced  unplaced
	shared    []any
	atEnd     []func(*model.ImportCounts) error
}

// note is a sentence of the answer or, with a count, its subject.
type note struct {
	text  string
	count int64
}

// ImportFiles stores the rows of all the files. Its error names the problems of the first that has any, and must undo the transaction.
func (formats Formats) ImportFiles(tx *operation.Tx, r *schema.Resource, inputs []Input, options Options) (*model.ImportCounts, error) {
	if err := tx.Caller.Require(true, r.Scopes...); err != nil {
		return nil, err
	}
	if options.CreateMissing && options.SkipUnknown {
		return nil, fault.Invalid("$.skip_unknown", lang.M("%s and %s ask for opposite things.",
			options.Spell("create_missing"), options.Spell("skip_unknown")), "Choose one of them.")
	}
	options.IsCurrency = isCurrency
	readers := append(slices.Clip(formats.Readers[r.Name]), recordReader{r})
	run := &run{tx: tx, resource: r, options: options, readers: readers, known: headersOf(tx.Engine.Schema, r, readers), unplaced: unplaced{}}
	for i, input := range inputs {
		unpacker := sheet.Unpacker{DB: tx.Engine.DB, Visit: func(part sheet.Part) error {
			part.Start, part.Share = (float64(i)+part.Start)/float64(len(inputs)), part.Share/float64(len(inputs))
			return run.importPart(part)
		}}
		run.sheetBytes = 0
		if err := unpacker.Unpack(input.Name, input.Content); err != nil && len(inputs) > 1 {
			return nil, sheet.InFile(input.Name, err)
		} else if err != nil {
			return nil, err
		}
	}
	return run.finish()
}

func (run *run) importPart(part sheet.Part) error {
	switch {
	case run.options.Guide != nil:
		return run.importTaken(part)
	case part.Workbook != nil:
		return run.importWorkbook(part)
	}
	return run.importText(part)
}

func (run *run) importText(part sheet.Part) error {
	if part.Content.Size() > sheet.MostUnpackedBytes {
		return tooLarge(sheet.MostUnpackedBytes)
	}
	if err := screen(run.readers, part.Content); err != nil {
		return err
	}
	table, err := sheet.Read(sheet.Reader(part.Content), run.options.Options, run.known.knows)
	if err != nil {
		return err
	}
	return run.importTable(part, table)
}

func (run *run) importTable(part sheet.Part, table *sheet.Table) error {
	s := run.tx.Engine.Schema
	file := &File{
		Tx: run.tx, Options: run.options, Header: table.Header, Name: part.Name, Archive: part.Archive,
		run: run, resource: run.resource, table: table, names: vocabularyOf(s, run.resource), createInput: s.OperationOn(run.resource, schema.Create).Input,
		byID: run.tx.Records(run.resource.Name).Finder(),
	}
	if progress := run.options.Progress; progress != nil {
		file.Options.Progress = func(share float64) { progress(part.Start + share*part.Share) }
	}
	wanted := slices.DeleteFunc(slices.Clone(file.Header), Header(run.options.Ignored).Has)
	reader := run.readers[slices.IndexFunc(run.readers, func(reader Reader) bool { return reader.Recognizes(wanted) })]
	if _, sums := reader.(Summer); sums {
		part.Start, part.Share = part.Start*readingShare, part.Share*readingShare
	} else {
		if run.sheetBytes += part.Content.Size(); run.sheetBytes > schema.MostUploadBytes {
			return tooLarge(schema.MostUploadBytes)
		}
		if err := run.pace(part.Content.Size()); err != nil {
			return err
		}
	}
	release, err := waitForRoom(run.tx, part.Content.Size())
	if err != nil {
		return err
	}
	defer release()
	file.mapAmounts()
	counts, err := reader.Import(file)
	if err := cmp.Or(err, file.Err()); err != nil {
		return err
	}
	file.describe(counts)
	run.add(counts)
	return nil
}

// pace keeps other writes from waiting while many rows are read and checked.
func (run *run) pace(moreBytes int64) error {
	const manyBytes = 64 << 10
	if run.readBytes += moreBytes; run.readBytes < manyBytes || run.resource.Raw {
		return nil
	}
	return run.tx.ExpectLong()
}

func tooLarge(limit int64) error {
	return fault.New(fault.TooLarge, lang.M("The file is over the limit of %s.", fault.Sized(limit)), "Split it into smaller files, each with the header.")
}

func (run *run) add(counts *model.ImportCounts) {
	total := run.total
	if total == nil {
		run.total = counts
		return
	}
	total.Rows += counts.Rows
	total.Created += counts.Created
	total.Updated += counts.Updated
	total.Unchanged += counts.Unchanged
	if !strings.Contains(total.Tracker, counts.Tracker) {
		total.Tracker = strings.TrimPrefix(total.Tracker+", "+counts.Tracker, ", ")
	}
	for _, name := range counts.IgnoredColumns {
		if !slices.Contains(total.IgnoredColumns, name) {
			total.IgnoredColumns = append(total.IgnoredColumns, name)
		}
	}
	if !strings.Contains(total.NotCounted, counts.NotCounted) {
		total.NotCounted = strings.TrimSpace(total.NotCounted + " " + counts.NotCounted)
	}
}

func (run *run) note(said lang.Message, count int64) {
	text := run.tx.Term(said)
	if at := slices.IndexFunc(run.notes, func(n note) bool { return n.text == text }); at >= 0 {
		run.notes[at].count += count
	} else {
		run.notes = append(run.notes, note{text, count})
	}
}

func (run *run) finish() (*model.ImportCounts, error) {
	if run.total == nil {
		return nil, fault.New(fault.ValidationFailed, "There is no file to import.", "Name at least one.")
	}
	for _, step := range run.atEnd {
		if err := step(run.total); err != nil {
			return nil, err
		}
	}
	run.total.NoPlace = run.listUnplaced()
	sentences := []string{run.total.Note}
	for _, n := range run.notes {
		if n.count > 0 {
			n.text = fmt.Sprintf("%s: %d.", n.text, n.count)
		}
		sentences = append(sentences, n.text)
	}
	run.total.Note = strings.TrimSpace(strings.Join(sentences, " "))
	return run.total, nil
}

// Shared gives the import's one value of a type, which the first file that asks for it creates.
func Shared[T any](f *File, create func() T) T {
	for _, value := range f.run.shared {
		if wanted, ok := value.(T); ok {
			return wanted
		}
	}
	created := create()
	f.run.shared = append(f.run.shared, created)
	return created
}

// AtEnd adds a step that follows the import's last file. It gets the sum of the files' counts, and may change it.
func (f *File) AtEnd(step func(total *model.ImportCounts) error) {
	f.run.atEnd = append(f.run.atEnd, step)
}

// readingShare is how much of a Summer's work is reading. It stores its sums at the end.
const readingShare = 0.4

// ProgressAtEnd says what share of its sums a Summer has stored.
func (f *File) ProgressAtEnd(share float64) {
	if progress := f.run.options.Progress; progress != nil {
		progress(readingShare + share*(1-readingShare))
	}
}

// Table gives the rows as they are, to a reader that needs no Bind.
func (f *File) Table() *sheet.Table { return f.table }
