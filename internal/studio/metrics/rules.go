package metrics

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/wire"
	"github.com/project-apps/project-apps/internal/studio/figures"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// Register gives the engine the rules that keep rollups in step with every write.
func Register(engine *operation.Engine) {
	engine.AddUndo(batchAction, undoBatch)
	kinds.Metric.AddRules(engine, operation.Rules[*model.Metric]{Check: checkMetric, After: metricWritten, Stored: metricStored})
}

// Family is the scope that guards figures and their sources.
func Family(engine *operation.Engine) string {
	return engine.Schema.Resource(kinds.Metric.String()).Family
}

func checkMetric(tx *operation.Tx, d operation.Draft[*model.Metric]) error {
	isCreate := d.Old == nil && d.Sends(kinds.Metric.Date) // a revert sends nothing
	if isCreate && !slices.ContainsFunc(Measures[:], d.Args.Has) {
		return noFigure().At(d.Path(kinds.Metric.Installs))
	}
	return settleSubject(tx, d.New, d.Args)
}

// metricWritten holds the rules that a revert may break, since it brings back rows that are older than they are.
func metricWritten(tx *operation.Tx, d operation.Draft[*model.Metric]) error {
	if d.Old != nil && d.Old.Version == d.New.Version {
		return nil
	}
	if field, problem := implausible(figuresOf(d.New), measure.DayOf(d.New.Date), latestDay(tx)); problem != nil {
		return problem.At(d.Args.Path(field))
	}
	if d.Old != nil && d.Old.Date == d.New.Date && d.Old.SourceID == d.New.SourceID && figuresOf(d.Old) == figuresOf(d.New) {
		return nil
	}
	return markReceived(tx, d.New.SourceID)
}

// latestDay is today in the time zone that is furthest ahead, since a source may count its days in any.
func latestDay(tx *operation.Tx) measure.Day {
	return measure.DayOf(record.DateOf(tx.Now.UTC().Add(14 * time.Hour)))
}

// implausible refuses a row that must not be written, and names the field at fault.
func implausible(f values, d, latest measure.Day) (field string, problem *fault.Error) {
	switch {
	case d > latest:
		return kinds.Metric.Date.String(), fault.New(fault.ValidationFailed, fmt.Sprintf("The date %s is in the future.", d.Date()),
			"Check its year, and the order of its day and month. Forecasts are not stored.")
	case f.Has == 0:
		return Measures[installs], noFigure()
	}
	return "", nil
}

func noFigure() *fault.Error {
	return fault.New(fault.ValidationFailed, "The row has no figure.",
		"Give at least one of "+strings.Join(Measures[:], ", ")+", or leave the row out. To remove a day's last figure, delete its row.")
}

// settleSubject keeps an app's row free of its product, so that the row goes wherever the app moves.
func settleSubject(tx *operation.Tx, m *model.Metric, args *wire.Object) error {
	if m.MobileAppID == nil || m.ProductID == nil {
		return nil
	}
	app, err := kinds.App.Find(tx, *m.MobileAppID, "")
	if err != nil {
		return err
	}
	if app.ProductID == nil || *app.ProductID != *m.ProductID {
		return fault.Invalid(productLink.path(args),
			fmt.Sprintf("The app %s does not belong to the product %v.", app.Slug, kinds.Metric.ProductSlug.Of(m)),
			"A row is about a product or about one app. Give one of them, and leave the other empty.")
	}
	m.ProductID, m.ProductSlug = nil, nil
	return nil
}

// markReceived is only for figures that are new, since sending old ones again does not make a source fresh.
func markReceived(tx *operation.Tx, sourceID int64) error {
	return kinds.Source.Stamp(tx, sourceID, kinds.Source.LastReceivedAt.To(record.TimeOf(tx.Now)))
}

func metricStored(tx *operation.Tx, old, now *model.Metric) error {
	days := figures.Outdated{}
	for _, m := range []*model.Metric{old, now} {
		if m != nil {
			days.Add(subjectOf(m), measure.Period{From: measure.DayOf(m.Date), To: measure.DayOf(m.Date)})
		}
	}
	return days.Refresh(tx)
}
