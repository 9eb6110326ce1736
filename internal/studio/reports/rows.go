package reports

import (
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/builtin/transfer"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/studio/metrics"
)

var (
	sourceID     = kinds.Metric.SourceID.String()
	sourceSlug   = kinds.Metric.SourceSlug.String()
	measureNames = metrics.MeasureNames()
)

// format is what a reader adds to the way that all rows are stored. Either part may be empty.
type format struct {
	// sourceKind makes the workspace's only source of this kind the default one.
	sourceKind string
	// prepare may change a row, and leaves it out by returning false.
	prepare func(*transfer.Row) bool
}

// storeRows binds the file and stores it as one batch. An empty cell is a figure that the file does not give, so it erases nothing.
func storeRows(f *transfer.File, format format) (*model.ImportCounts, error) {
	f.KeepsCurrencies = true
	f.Map(packageField, packageField.Name, playPackageColumn)
	if err := f.Bind(); err != nil {
		return nil, err
	}
	source, err := defaultSource(f, format.sourceKind)
	if err != nil {
		return nil, err
	}
	if err := requireColumns(f, source != nil); err != nil {
		return nil, err
	}
	batch, err := metrics.NewBatch(f.Tx, metrics.BatchOptions{
		AddUp: f.Options.AddUp, AddUpOption: f.Options.Spell("add_up"),
		Refuse: func(row int, field string, problem *fault.Error) error { return f.Refuse(row, problem.At("$."+field)) },
	})
	if err != nil {
		return nil, err
	}
	apps, leftOut := packages{}, int64(0)
	err = f.Each(func(row *transfer.Row) error {
		if err := apps.nameApp(f.Tx, row); err != nil {
			return err
		}
		if format.prepare != nil && !format.prepare(row) {
			leftOut++
			return nil
		}
		if source != nil && !row.Has(sourceID) && !row.Has(sourceSlug) {
			row.Set(sourceID, source.ID)
		}
		// The file has checked the currency, and takes the workspace's own even if today's rules would not.
		currency := row.Take(kinds.Metric.Currency.String())
		args, err := f.Arguments(row)
		if err != nil {
			return err
		}
		args.Set(kinds.Metric.Currency.String(), currency)
		return batch.Add(args, row.Number, row.Currencies)
	})
	if err != nil {
		return nil, err
	}
	counts, err := batch.Finish()
	if err != nil {
		return nil, err
	}
	f.NoteCount("Rows combined with an earlier one of the same day", batch.Combined)
	counts.Rows, counts.Unchanged = counts.Rows+leftOut, counts.Unchanged+leftOut
	return counts, nil
}

func requireColumns(f *transfer.File, hasDefaultSource bool) error {
	if !hasDefaultSource {
		option := sourceSlug
		if f.Options.Flags {
			option = "--source"
		}
		f.Require("Add the column, or name the source of the whole file with "+option+".", sourceSlug, sourceID)
	}
	m := kinds.Metric
	f.Require("Add the column.", m.Date.String())
	f.Require("Add a column that names each row's product or app.",
		m.ProductSlug.String(), m.ProductID.String(), m.MobileAppSlug.String(), m.MobileAppID.String(), packageField.Name)
	f.Require("Add a column for at least one measure.", measureNames...)
	return f.Err()
}

// defaultSource is the one that was named or else the only one of a kind. It may be nil.
func defaultSource(f *transfer.File, kind string) (source *model.Source, err error) {
	id, _ := f.Options.Defaults[sourceID].(int64)
	slug, _ := f.Options.Defaults[sourceSlug].(string)
	if id != 0 || slug != "" {
		return kinds.Source.Find(f.Tx, id, slug)
	}
	ofKind, err := kinds.Source.Select(f.Tx, kinds.Source.Kind.Is(kind), operation.NoLimit)
	if len(ofKind) == 1 {
		source = ofKind[0]
	}
	return source, err
}

func hasFigure(row *transfer.Row) bool { return slices.ContainsFunc(measureNames, row.Has) }

// plainSheet has a column for each field.
type plainSheet struct{}

func (plainSheet) Columns() []string { return []string{packageField.Name, playPackageColumn} }

func (plainSheet) Recognizes(transfer.Header) bool { return true }

func (plainSheet) Import(f *transfer.File) (*model.ImportCounts, error) {
	return storeRows(f, format{})
}
