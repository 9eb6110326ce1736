package metrics

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// Register gives the engine the summary, and the rules that keep rollups in step with every write.
func Register(engine *operation.Engine) {
	ops.HandleMetrics(engine, handlers{})
	engine.AddUndo(batchAction, undoBatch)
	kinds.Metric.AddRules(engine, operation.Rules[*model.Metric]{Check: checkMetric, After: metricWritten, Stored: metricStored})
	kinds.App.AddRules(engine, operation.Rules[*model.App]{Stored: appStored})
	kinds.Source.AddRules(engine, operation.Rules[*model.Source]{Stored: sourceStored})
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
	if field, problem := implausible(figuresOf(d.New), dayOf(d.New.Date), latestDay(tx)); problem != nil {
		return problem.At(d.Args.Path(field))
	}
	if d.Old != nil && d.Old.Date == d.New.Date && d.Old.SourceID == d.New.SourceID && figuresOf(d.Old) == figuresOf(d.New) {
		return nil
	}
	return markReceived(tx, d.New.SourceID)
}

// latestDay is today in the time zone that is furthest ahead, since a source may count its days in any.
func latestDay(tx *operation.Tx) day { return dayOf(record.DateOf(tx.Now.UTC().Add(14 * time.Hour))) }

// implausible refuses a row that must not be written, and names the field at fault.
func implausible(f figures, d, latest day) (field string, problem *fault.Error) {
	switch {
	case d > latest:
		return kinds.Metric.Date.String(), fault.New(fault.ValidationFailed, fmt.Sprintf("The date %s is in the future.", d.date()),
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
	days := outdated{}
	for _, m := range []*model.Metric{old, now} {
		if m != nil {
			days.add(subjectOf(m), period{dayOf(m.Date), dayOf(m.Date)})
		}
	}
	return days.refresh(tx)
}

// appStored ignores creation and deletion, since an app has no rows at either.
func appStored(tx *operation.Tx, old, now *model.App) error {
	if old == nil || now == nil || record.Equal(old.ProductID, now.ProductID) {
		return nil
	}
	days := outdated{}
	for _, product := range []*int64{old.ProductID, now.ProductID} {
		if product != nil {
			days.add(Product(*product), allTime)
		}
	}
	return days.refresh(tx)
}

func sourceStored(tx *operation.Tx, old, now *model.Source) error {
	if old == nil || now == nil || precedenceOf[old.Kind] == precedenceOf[now.Kind] {
		return nil
	}
	var reported []*model.Metric
	err := tx.SQL().ORM().Distinct(kinds.Metric.ProductID.String(), kinds.Metric.MobileAppID.String()).
		Where(&model.Metric{SourceID: now.ID}).Find(&reported).Error
	if err != nil {
		return err
	}
	days := outdated{}
	for _, m := range reported {
		days.add(subjectOf(m), allTime)
	}
	return days.refresh(tx)
}
