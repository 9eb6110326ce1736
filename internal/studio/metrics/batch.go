package metrics

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// chunkRows bounds a batch's memory. Each chunk is written in the order of the indexes.
const chunkRows = 50_000

// Batch stores any number of rows, with one entry in history for each source. A row that exists has
// only the measures sent replaced.
type Batch struct {
	editor  *editor
	pending []incoming
	// sent remembers which measures this batch has given for each day.
	sent   map[streamBlock]*[blockDays]measureSet
	refuse func(position int, field string, problem *fault.Error) error
	counts model.ImportCounts
}

type incoming struct {
	key
	figures  figures
	sent     measureSet
	position int
}

type streamBlock struct {
	Stream
	block int64
}

// NewBatch starts a batch. Refuse hears of a row that contradicts an earlier one, and may end the work
// by returning an error.
func NewBatch(tx *operation.Tx, refuse func(position int, field string, problem *fault.Error) error) (*Batch, error) {
	return &Batch{editor: newEditor(tx), sent: map[streamBlock]*[blockDays]measureSet{}, refuse: refuse}, tx.Caller.Require(true, family)
}

// Store writes rows whose ids are set, as one batch.
func Store(tx *operation.Tx, rows []*model.Metric) error {
	b, err := NewBatch(tx, func(_ int, _ string, problem *fault.Error) error { return problem })
	for i := 0; i < len(rows) && err == nil; i++ {
		err = b.add(rows[i], 0, i)
	}
	if err == nil {
		_, err = b.Finish()
	}
	return err
}

// Add takes the checked arguments of one row. The position is the caller's own name for it.
func (b *Batch) Add(args *wire.Object, position int) error {
	m := &model.Metric{Date: wire.Value[record.Date](args, "date")}
	for _, ref := range b.editor.tx.Engine.Schema.Resource(metricKind).Refs {
		id, slug := wire.Value[int64](args, ref.IDField()), wire.Value[string](args, ref.SlugField())
		if id == 0 && slug == "" {
			continue
		}
		target, err := b.editor.tx.Records(ref.TargetName).Find(id, slug)
		if fault.Is(err, fault.NotFound) || fault.Is(err, fault.ValidationFailed) {
			return fault.From(err).At(referencePath(args, ref.Name))
		} else if err != nil {
			return err
		}
		if err := cmp.Or(record.Set(m, ref.IDField(), target.Base().ID), record.Set(m, ref.SlugField(), record.Text(target, "slug"))); err != nil {
			return err
		}
	}
	switch {
	case m.ProductID == nil && m.MobileAppID == nil:
		return fault.Invalid(args.Path("mobile_app_slug"), "The row names neither a product nor an app.",
			fmt.Sprintf("Give %s or %s.", args.Key("product_slug"), args.Key("mobile_app_slug")))
	case m.SourceID == 0:
		return fault.Invalid(args.Path("source_slug"), "The row names no source.", "Give "+args.Key("source_slug")+".")
	}
	if err := settleSubject(b.editor.tx, m, args); err != nil {
		return err
	}
	var cleared measureSet
	for i, name := range Measures {
		if value, sent := args.Get(name); sent && value == nil {
			cleared |= 1 << i
		} else if err := record.Set(m, name, value); err != nil {
			return err
		}
	}
	return b.add(m, cleared, position)
}

func (b *Batch) add(m *model.Metric, cleared measureSet, position int) error {
	f := figuresOf(m)
	b.pending = append(b.pending, incoming{key{Stream{m.SourceID, subjectOf(m)}, dayOf(m.Date)}, f, f.Has | cleared, position})
	if len(b.pending) < chunkRows {
		return nil
	}
	return b.flush()
}

// Finish writes what is left, the rollups and history.
func (b *Batch) Finish() (*model.ImportCounts, error) {
	if err := b.flush(); err != nil {
		return nil, err
	}
	for _, changed := range b.editor.journals {
		if err := markReceived(b.editor.tx, changed.source); err != nil {
			return nil, err
		}
	}
	return &b.counts, b.editor.finish()
}

func (b *Batch) flush() error {
	pending := b.pending
	b.pending = b.pending[:0]
	slices.SortFunc(pending, func(x, y incoming) int { return cmp.Or(x.compare(y.key), cmp.Compare(x.position, y.position)) })
	var edits []edit
	for stream, rows := range runs(pending, func(row incoming) Stream { return row.Stream }) {
		stored, err := b.editor.load(stream, record.Map(rows, func(row incoming) day { return row.Day }))
		if err != nil {
			return err
		}
		for k, repeats := range runs(rows, func(row incoming) key { return row.key }) {
			e := edit{Key: k, Old: stored[k.Day]}
			if e.New, err = b.merge(e.Old, repeats); err != nil {
				return err
			}
			if e.Old == nil || e.Old.Figures != e.New.Figures {
				edits = append(edits, e)
			}
		}
	}
	return b.editor.apply(edits)
}

// merge lays the rows sent for one key over the stored one, which may be nil.
func (b *Batch) merge(stored *state, rows []incoming) (*state, error) {
	merged := &state{}
	if stored != nil {
		*merged = *stored
	}
	block := streamBlock{rows[0].Stream, rows[0].Day.block()}
	if b.sent[block] == nil {
		b.sent[block] = &[blockDays]measureSet{}
	}
	sent := &b.sent[block][rows[0].Day%blockDays]
	for i, row := range rows {
		changed := merged.Figures.differing(row.figures) & row.sent
		for m := range measures {
			if !(changed & *sent).has(m) {
				continue
			}
			problem := fault.New(fault.ValidationFailed,
				fmt.Sprintf("An earlier row gives another value of %s for the same %s, source and date, %s.", Measures[m], row.Subject.kind(), row.Day.date()),
				"Keep one row for each product or app, source and day; add up rows that are split by country or the like.")
			if err := b.refuse(row.position, Measures[m], problem); err != nil {
				return nil, err
			}
		}
		merged.Figures, *sent = merged.Figures.with(row.figures, row.sent), *sent|row.sent
		switch b.counts.Rows++; {
		case stored == nil && i == 0:
			b.counts.Created++
		case changed != 0:
			b.counts.Updated++
		default:
			b.counts.Unchanged++
		}
	}
	return merged, nil
}
