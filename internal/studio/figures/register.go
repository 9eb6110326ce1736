package figures

import (
	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	shared "github.com/project-apps/project-apps/internal/studio/measure"
)

// Register gives the engine the summary and the series.
func Register(engine *operation.Engine) {
	ops.HandleMetrics(engine, handlers{})
	kinds.App.AddRules(engine, operation.Rules[*model.App]{Stored: appStored})
	kinds.Source.AddRules(engine, operation.Rules[*model.Source]{Stored: sourceStored})
}

// Outdated gathers the days whose rollups must be made again.
type Outdated outdated

// Add marks some of a subject's days.
func (o Outdated) Add(s shared.Subject, p shared.Period) {
	outdated(o).add(Subject(s), period{day(p.From), day(p.To)})
}

// Refresh makes them again from the rows.
func (o Outdated) Refresh(tx *operation.Tx) error { return outdated(o).refresh(tx) }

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
