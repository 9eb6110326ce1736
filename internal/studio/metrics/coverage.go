package metrics

import (
	"crypto/rand"
	"fmt"
	"slices"

	"gorm.io/gorm/clause"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/studio/figures"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// AccountReport says that a batch has all that a source's account had on some days, so an app that it does not list had zero.
// No row is written for such a zero, and so it never replaces a figure.
type AccountReport struct {
	SourceID int64
	Days     measure.Period
	// Measures are those that the report gives. Only the summed ones become known.
	Measures []measure.Measure
}

// cover marks those of a report's days that no earlier one has, so the same report again changes nothing.
func (e *editor) cover(report AccountReport) error {
	if _, err := kinds.Source.Find(e.tx, report.SourceID, ""); err != nil {
		return err
	}
	if days := report.Days; days.From > days.To || days.To > latestDay(e.tx) {
		return fault.New(fault.ValidationFailed, fmt.Sprintf("A report cannot run from %s to %s.", days.From.Date(), days.To.Date()),
			"Its dates must be in order, and none may be in the future.")
	}
	var change part
	name := rand.Text()
	for m := range allMeasures.where(report.makesKnown).all() {
		var earlier []figures.Coverage
		err := e.tx.SQL().ORM().Where(&figures.Coverage{SourceID: report.SourceID, Measure: m.String()}).
			Where("last_date >= ? AND first_date <= ?", string(report.Days.From.Date()), string(report.Days.To.Date())).Order("first_date").Find(&earlier).Error
		if err != nil {
			return err
		}
		for _, days := range outside(report.Days, earlier) {
			change.covered = append(change.covered, figures.Coverage{
				WorkspaceID: e.tx.WorkspaceID(), SourceID: report.SourceID, Batch: name, Measure: m.String(), FirstDate: days.From.Date(), LastDate: days.To.Date(),
			})
		}
	}
	return e.changeCoverage(report.SourceID, change)
}

func (r AccountReport) makesKnown(m measure.Measure) bool {
	return m.IsSummed() && slices.Contains(r.Measures, m)
}

// outside gives the stretches of a period that none of the marks has. They overlap the period, and are ordered by their first dates.
func outside(days measure.Period, marks []figures.Coverage) (rest []measure.Period) {
	for _, mark := range marks {
		if first := measure.DayOf(mark.FirstDate); first > days.From {
			rest = append(rest, measure.Period{From: days.From, To: first - 1})
		}
		days.From = max(days.From, measure.DayOf(mark.LastDate)+1)
	}
	if days.From <= days.To {
		rest = append(rest, days)
	}
	return rest
}

// changeCoverage adds and removes a source's marks, and keeps that for a revert.
func (e *editor) changeCoverage(source int64, change part) error {
	if len(change.covered)+len(change.uncovered) == 0 {
		return nil
	}
	for _, mark := range change.uncovered {
		if err := e.tx.SQL().ORM().Where(&figures.Coverage{SourceID: source, Batch: mark.Batch}).Delete(&figures.Coverage{}).Error; err != nil {
			return err
		}
	}
	for _, mark := range change.covered {
		if err := e.tx.SQL().ORM().Clauses(clause.OnConflict{DoNothing: true}).Create(&mark).Error; err != nil {
			return err
		}
	}
	return e.journalOf(source).add(e.tx, change)
}
