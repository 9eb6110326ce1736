package reports

import (
	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/builtin/transfer"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/studio/metrics"
)

var (
	sourceID      = kinds.Metric.SourceID.String()
	sourceSlug    = kinds.Metric.SourceSlug.String()
	appSlug       = kinds.Metric.MobileAppSlug.String()
	productSlug   = kinds.Metric.ProductSlug.String()
	subjectFields = []string{productSlug, kinds.Metric.ProductID.String(), appSlug, kinds.Metric.MobileAppID.String(), packageField.Name}
	measureNames  = metrics.MeasureNames()
)

// storeRows binds the file and stores it as one batch. An empty cell is a figure that the file does not give, so it erases nothing.
// The source may be nil. Prepare, if set, may change a row, and leaves out one that has no figure by returning false.
func storeRows(f *transfer.File, source *model.Source, prepare func(*transfer.Row) bool) (*model.ImportCounts, error) {
	f.KeepsCurrencies = true
	f.Map(packageField, packageField.Name, playPackageColumn)
	if err := f.Bind(); err != nil {
		return nil, err
	}
	if err := checkDefaults(f); err != nil {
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
	subjects := sheetSubjects{f, map[appName]int64{}}
	quick := newShortcut(f, batch)
	if prepare == nil {
		f.Shortcut = quick.take
	}
	var leftOut, empty int64
	err = f.Each(func(row *transfer.Row) error {
		if keep, err := subjects.settle(row); err != nil {
			return err
		} else if !keep {
			leftOut++
			return nil
		} else if prepare != nil && !prepare(row) {
			empty++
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
		heading, day, err := batch.Add(args, row.Number, row.Currencies)
		if err == nil {
			quick.learn(row.Row, heading, day)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	counts, err := batch.Finish()
	if err != nil {
		return nil, err
	}
	f.NoteCount(lang.M("Rows combined with an earlier one of the same day"), batch.Combined)
	f.NoteCount(lang.M("Rows of unknown apps and products that were left out"), leftOut)
	counts.Rows, counts.Unchanged = counts.Rows+leftOut+empty, counts.Unchanged+empty
	return counts, nil
}

func requireColumns(f *transfer.File, hasDefaultSource bool) error {
	if !hasDefaultSource {
		f.Require(lang.M("Add the column, or name the source of the whole file with %s.", sourceOption(f.Options)), sourceSlug, sourceID)
	}
	f.Require(lang.M("Add the column."), kinds.Metric.Date.String())
	if defaultOf(f, appSlug)+defaultOf(f, productSlug) == "" {
		f.Require(lang.M("Add a column that names each row's product or app, or name the app of the whole file with %s.", appOption(f.Options)),
			subjectFields...)
	}
	f.Require(lang.M("Add a column for at least one measure."), measureNames...)
	return f.Err()
}

// plainSheet has a column for each field.
type plainSheet struct{}

func (plainSheet) Columns() []string { return []string{packageField.Name, playPackageColumn} }

func (plainSheet) Recognizes(transfer.Header) bool { return true }

func (plainSheet) Import(f *transfer.File) (*model.ImportCounts, error) {
	source, err := namedSource(f)
	if err != nil {
		return nil, err
	}
	return storeRows(f, source, nil)
}
