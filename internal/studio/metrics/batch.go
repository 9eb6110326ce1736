package metrics

import (
	"cmp"
	"maps"
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/wire"
	"github.com/project-apps/project-apps/internal/studio/figures"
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

// BatchOptions say what a batch is, and what it does with rows that it cannot store as they are.
type BatchOptions struct {
	// AddUp sums the rows that give the same measure for one subject, source and day. Without it they are refused.
	AddUp bool
	// AddUpOption is how the sender asks for AddUp. It is empty if they cannot.
	AddUpOption lang.Message
	// Refuse hears of a problem that Finish found in a row, and may end the work by returning an error.
	// Once it has been called, the transaction must be undone.
	Refuse func(position int, field string, problem *fault.Error) error
}

// Batch stores any number of rows, with one entry in history for each source. A row that exists has
// only the measures sent replaced. Nothing is written before Finish, so each stored row is written and counted once.
type Batch struct {
	// Combined counts, after Finish, the rows that were joined to an earlier one of their day.
	Combined int64

	tx      *operation.Tx
	options BatchOptions
	editor  *editor
	spans   map[span]*sentRows
	span    spanRoom
	streams map[sentLinks]Stream
	edits   []edit
	written figures.Written
	refused bool
	counts  model.ImportCounts
}

// NewBatch starts a batch.
func NewBatch(tx *operation.Tx, options BatchOptions) (*Batch, error) {
	b := &Batch{tx: tx, options: options, editor: newEditor(tx), spans: map[span]*sentRows{}, streams: map[sentLinks]Stream{}}
	return b, tx.Caller.Require(true, Family(tx.Engine))
}

// Store writes rows whose links are given as ids, as one batch.
func Store(tx *operation.Tx, rows []*model.Metric) error {
	b, err := NewBatch(tx, BatchOptions{Refuse: func(_ int, _ string, problem *fault.Error) error { return problem }})
	if err != nil {
		return err
	}
	b.counts.Rows = int64(len(rows))
	for i, row := range rows {
		v := valuesOf(row)
		b.add(keyOf(row), i, v.has, v, currencyOf(row))
	}
	_, err = b.Finish()
	return err
}

// Heading is what a row says beside its date and its figures.
type Heading struct {
	stream Stream
	// currency is the row's own, and currencies has that of each amount. Any may be "".
	currency   string
	currencies [measure.Count]string
}

// RowFigures are the figures that a row gives.
type RowFigures struct{ values values }

// Set takes a checked value.
func (f *RowFigures) Set(m measure.Measure, value any) { f.values.set(m, value) }

// Add takes the checked arguments of one row. The position is the caller's own name for it. Currencies, which may be
// nil, has by measure the currency of any amounts that have one of their own. It returns what AddUnder needs for a like row.
func (b *Batch) Add(args *wire.Object, position int, currencies map[string]string) (*Heading, measure.Day, error) {
	stream, err := b.streamOf(args)
	if err != nil {
		return nil, 0, err
	}
	h, day := &Heading{stream: stream, currency: kinds.Metric.Currency.Sent(args)}, measure.DayOf(kinds.Metric.Date.Sent(args))
	for m := range moneyMeasures.all() {
		h.currencies[m] = cmp.Or(currencies[m.String()], h.currency)
	}
	sent, v := valuesIn(args)
	b.addByCurrency(h, day, position, sent, v)
	return h, day, nil
}

// AddUnder is Add for a row that has the heading of an earlier one.
func (b *Batch) AddUnder(h *Heading, day measure.Day, position int, given RowFigures) {
	b.addByCurrency(h, day, position, given.values.has, given.values)
}

func (b *Batch) addByCurrency(h *Heading, day measure.Day, position int, sent measureSet, v values) {
	b.counts.Rows++
	k := key{h.stream, day}
	if v.has&moneyMeasures == 0 {
		b.add(k, position, sent, v, h.currency)
		return
	}
	// What is not money goes with the first amount.
	for sent != 0 {
		currency := h.currencies[(sent & moneyMeasures).first()]
		others := (sent & moneyMeasures).where(func(m measure.Measure) bool { return h.currencies[m] != currency })
		b.add(k, position, sent&^others, v.without(allMeasures&^sent|others), currency)
		sent = others
	}
}

func (b *Batch) add(k key, position int, sent measureSet, v values, currency string) {
	s := span{k.Day / spanDays, k.Stream}
	rows := b.spans[s]
	if rows == nil {
		rows = &sentRows{}
		b.spans[s] = rows
	}
	rows.add(sentRow{newSending(sent, v, currency, b.tx.Caller.Workspace.Currency), k.Day, position})
}

// Finish writes the rows in the order of the indexes, then the rollups and history. It counts the rows sent, and
// the stored rows that they created, updated or left unchanged. The rows of other currencies that lost a figure
// to them are counted as also changed.
func (b *Batch) Finish() (*model.ImportCounts, error) {
	err := b.tx.SQL().CheckingReferencesOnce(kinds.Metric.TableName(), int(b.counts.Rows), b.referred(), b.writeSpans)
	if err != nil || b.refused {
		return &b.counts, err
	}
	for _, changed := range b.editor.journals {
		if err := markReceived(b.tx, changed.source); err != nil {
			return nil, err
		}
	}
	if err = b.editor.finish(); err == nil {
		b.counts.NotCounted, err = notCounted(b.tx, &b.written)
	}
	return &b.counts, err
}

func (b *Batch) writeSpans() error {
	spans := slices.SortedFunc(maps.Keys(b.spans), span.compare)
	if err := b.markVacant(spans); err != nil {
		return err
	}
	for _, s := range spans {
		rows := b.spans[s]
		delete(b.spans, s)
		if err := b.compareWithStored(s.stream, rows); err != nil {
			return err
		}
	}
	return b.write()
}

// compareWithStored counts a span's days, and makes an edit for each row that they change.
func (b *Batch) compareWithStored(stream Stream, rows *sentRows) error {
	var stored map[measure.Day]dayRows
	days, err := b.combine(stream, rows)
	if err == nil && !rows.vacant {
		stored, err = b.editor.load(stream, record.Map(days, sentDay.day))
	}
	if err != nil {
		return err
	}
	latest := LatestDay(b.tx)
	for _, sent := range days {
		if err := b.compareDay(key{stream, sent.day()}, sent, stored[sent.day()], latest); err != nil {
			return err
		}
	}
	if len(b.edits) < chunkRows {
		return b.tx.Ctx.Err()
	}
	return b.write()
}

// applyTo gives a day's rows as they will be, the emptied ones too. It fills in the currency that each sent row goes to.
func (d sentDay) applyTo(stored dayRows, own string) dayRows {
	rows := slices.Clone(stored)
	for i, row := range d {
		d[i].currency = stored.home(row.sending, own)
		for at := range rows {
			rows[at].values = rows[at].values.without(row.sole)
		}
	}
	for _, row := range d {
		if rows.in(row.currency) == nil {
			rows = append(rows, state{currency: row.currency})
		}
		home := rows.in(row.currency)
		home.values = home.values.with(row.values, row.sent)
	}
	return rows
}

func (b *Batch) compareDay(k key, day sentDay, stored dayRows, latest measure.Day) error {
	rows := day.applyTo(stored, b.tx.Caller.Workspace.Currency)
	for i := range rows {
		e := edit{k, stored.in(rows[i].currency), &rows[i]}
		var err error
		if at := slices.IndexFunc(day, func(row sentRow) bool { return row.currency == e.now.currency }); at >= 0 {
			err = b.compareSent(e, day[at], latest)
		} else if e.old.values != e.now.values {
			if e.now.values.has == 0 {
				e.now = nil
			}
			b.edits = append(b.edits, e)
			e.report(b.tx)
		}
		if err != nil {
			return err
		}
	}
	var given measureSet
	for _, row := range day {
		given |= row.values.has
	}
	noteWritten(&b.written, k, given)
	return nil
}

func (b *Batch) compareSent(e edit, row sentRow, latest measure.Day) error {
	field, problem := implausible(e.now.values, row.day, latest)
	switch {
	case row.sent == 0 && e.now.values.has != 0:
		return b.refuse(row, measure.Installs.String(), noFigure())
	case e.old != nil && e.old.values == e.now.values: // so an export of rows older than the rules imports again
		b.counts.Unchanged++
	case problem != nil:
		return b.refuse(row, field, problem)
	case e.old == nil:
		b.counts.Created, b.edits = b.counts.Created+1, append(b.edits, e)
	default:
		b.counts.Updated, b.edits = b.counts.Updated+1, append(b.edits, e)
	}
	return nil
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
