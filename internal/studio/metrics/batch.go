package metrics

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// chunkRows is how many rows are written at a time.
const chunkRows = 10_000

// span is a stream's rows of some months. Writing span by span keeps the work on the index of dates in one place.
type span struct {
	number measure.Day
	stream Stream
}

const spanDays = 512

func (s span) compare(other span) int {
	return cmp.Or(cmp.Compare(s.number, other.number), s.stream.compare(other.stream))
}

// BatchOptions say what a batch does with rows that it cannot store as they are.
type BatchOptions struct {
	// AddUp sums the rows that give the same measure for one subject, source and day. Without it they are refused.
	AddUp bool
	// AddUpOption is how the sender asks for AddUp. It is empty if they cannot.
	AddUpOption string
	// Refuse hears of a problem that Finish found in a row, and may end the work by returning an error.
	// Once it has been called, the transaction must be undone.
	Refuse func(position int, field string, problem *fault.Error) error
}

// Batch stores any number of rows, with one entry in history for each source. A row that exists has
// only the measures sent replaced. Nothing is written before Finish, so each stored row is written and counted once.
type Batch struct {
	tx      *operation.Tx
	options BatchOptions
	editor  *editor
	spans   map[span]*sentRows
	edits   []edit
	refused bool
	counts  model.ImportCounts
}

// NewBatch starts a batch.
func NewBatch(tx *operation.Tx, options BatchOptions) (*Batch, error) {
	return &Batch{tx: tx, options: options, editor: newEditor(tx), spans: map[span]*sentRows{}}, tx.Caller.Require(true, Family(tx.Engine))
}

// Store writes rows whose ids are set, as one batch.
func Store(tx *operation.Tx, rows []*model.Metric) error {
	b, err := NewBatch(tx, BatchOptions{Refuse: func(_ int, _ string, problem *fault.Error) error { return problem }})
	if err != nil {
		return err
	}
	for i, m := range rows {
		f := figuresOf(m)
		b.add(m, sentRow{measure.DayOf(m.Date), i, f.Has, f})
	}
	_, err = b.Finish()
	return err
}

// Add takes the checked arguments of one row. The position is the caller's own name for it.
func (b *Batch) Add(args *wire.Object, position int) error {
	linked, err := linkedRow(b.tx, args)
	if err != nil {
		return err
	}
	row := sentRow{day: measure.DayOf(kinds.Metric.Date.Sent(args)), position: position}
	for m := range measures {
		if value, sent := args.Get(Measures[m]); sent {
			row.sent |= 1 << m
			row.figures.set(m, value)
		}
	}
	b.add(linked, row)
	return nil
}

func (b *Batch) add(linked *model.Metric, row sentRow) {
	s := span{row.day / spanDays, Stream{linked.SourceID, subjectOf(linked)}}
	if b.spans[s] == nil {
		b.spans[s] = &sentRows{}
	}
	b.spans[s].add(row)
	b.counts.Rows++
}

// Finish writes the rows in the order of the indexes, then the rollups and history. It counts the rows sent, and
// the stored rows that they created, updated or left unchanged.
func (b *Batch) Finish() (*model.ImportCounts, error) {
	for _, s := range slices.SortedFunc(maps.Keys(b.spans), span.compare) {
		days, err := b.combine(s.stream, b.spans[s])
		if err != nil {
			return nil, err
		}
		delete(b.spans, s)
		if err := b.compareWithStored(s.stream, days); err != nil {
			return nil, err
		}
	}
	if err := b.write(); err != nil || b.refused {
		return &b.counts, err
	}
	for _, changed := range b.editor.journals {
		if err := markReceived(b.tx, changed.source); err != nil {
			return nil, err
		}
	}
	return &b.counts, b.editor.finish()
}

// combine gives one row for each day, oldest first.
func (b *Batch) combine(stream Stream, rows *sentRows) (days []sentRow, err error) {
	placeOf := map[measure.Day]int{}
	for row := range rows.all() {
		at, repeated := placeOf[row.day]
		if !repeated {
			placeOf[row.day], days = len(days), append(days, row)
		} else if m, problem := b.merge(stream, &days[at], row); problem != nil {
			if err := b.refuse(row, Measures[m], problem); err != nil {
				return nil, err
			}
		}
	}
	slices.SortFunc(days, func(x, y sentRow) int { return cmp.Compare(x.day, y.day) })
	return days, nil
}

// merge adds a later row of the same day to the first. It names the measure for which it cannot.
func (b *Batch) merge(stream Stream, first *sentRow, later sentRow) (place, *fault.Error) {
	twice, different := first.sent&later.sent, first.figures.differing(later.figures)
	for m := range measures {
		switch {
		case !twice.has(m), m.isScore() && !different.has(m):
		case m.isScore():
			return m, fault.New(fault.ValidationFailed, repeatMessage("another "+Measures[m], stream, later),
				fmt.Sprintf("Values of %s cannot be added up. Give one for each product or app, source and day.", Measures[m]))
		case !b.options.AddUp:
			return m, fault.New(fault.ValidationFailed, repeatMessage(Measures[m], stream, later), b.repeatHint())
		default:
			if later.figures.Values[m] += first.figures.Values[m]; !b.fits(m, later.figures.Values[m]) {
				return m, fault.New(fault.ValidationFailed, fmt.Sprintf("The rows for %s add up to more %s than can be stored.", later.day.Date(), Measures[m]),
					"Check the figures and their unit.")
			}
		}
	}
	first.figures, first.sent = first.figures.with(later.figures, later.sent), first.sent|later.sent
	return 0, nil
}

func repeatMessage(given string, stream Stream, row sentRow) string {
	return fmt.Sprintf("An earlier row gives %s for the same %s, source and date, %s.", given, stream.Subject.Kind(), row.day.Date())
}

func (b *Batch) repeatHint() string {
	if b.options.AddUpOption == "" {
		return "Send one row for each product or app and day, with the day's total."
	}
	return "If the rows are parts of the day's total, such as single sales or countries, sum them with " + b.options.AddUpOption +
		". If they repeat or correct each other, keep one."
}

// fits holds a sum to the limit for a single row.
func (b *Batch) fits(m place, sum int64) bool {
	if m == revenue {
		const limit = 1e12 * million
		return -limit < sum && sum < limit
	}
	s := b.tx.Engine.Schema
	most := s.OperationOn(s.Resource(kinds.Metric.String()), schema.Create).Input.Field(Measures[m]).Max
	return most == nil || float64(sum) <= *most
}

// compareWithStored counts some of a stream's days, and makes an edit for each that changes something.
func (b *Batch) compareWithStored(stream Stream, rows []sentRow) error {
	stored, err := b.editor.load(stream, record.Map(rows, func(row sentRow) measure.Day { return row.day }))
	if err != nil {
		return err
	}
	latest := latestDay(b.tx)
	for _, row := range rows {
		e := edit{Key: key{stream, row.day}, Old: stored[row.day], New: &state{}}
		if e.Old != nil {
			*e.New = *e.Old
		}
		e.New.Figures = e.New.Figures.with(row.figures, row.sent)
		field, problem := implausible(e.New.Figures, row.day, latest)
		switch {
		case row.sent == 0 && e.New.Figures.Has != 0:
			err = b.refuse(row, Measures[installs], noFigure())
		case e.Old != nil && e.Old.Figures == e.New.Figures: // so an export of rows older than the rules imports again
			b.counts.Unchanged++
		case problem != nil:
			err = b.refuse(row, field, problem)
		case e.Old == nil:
			b.counts.Created, b.edits = b.counts.Created+1, append(b.edits, e)
		default:
			b.counts.Updated, b.edits = b.counts.Updated+1, append(b.edits, e)
		}
		if err != nil {
			return err
		}
	}
	if len(b.edits) < chunkRows {
		return b.tx.Ctx.Err()
	}
	return b.write()
}

func (b *Batch) write() error {
	edits := b.edits
	if b.edits = b.edits[:0]; b.refused {
		return nil
	}
	return b.editor.apply(edits)
}

func (b *Batch) refuse(row sentRow, field string, problem *fault.Error) error {
	b.refused = true
	return b.options.Refuse(row.position, field, problem)
}
