package demo

import (
	"cmp"
	"fmt"
	"math"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/measure"
	"github.com/project-apps/project-apps/internal/studio/metrics"
)

const daysOfFigures = 90

// figures is what one source has reported, up to the day before its delivery.
type figures struct {
	Source string
	Series []series
}

// series describes an app's daily figures by their level today.
type series struct {
	App, Currency string
	// From and Until are the ages of its first and last days, where those are not the usual ones.
	From, Until int
	// Growth is the change over 28 days, as a fraction.
	Growth float64
	// Fall is the fraction of installs lost in the last week.
	Fall float64
	// Levels are by the names of measures.
	Levels map[string]float64 `yaml:",inline"`
}

func (f *figures) store(tx *operation.Tx, today record.Date) error {
	source, err := kinds.Source.Find(tx, 0, f.Source)
	if err != nil {
		return err
	}
	var rows []*model.Metric
	for _, s := range f.Series {
		app, err := kinds.App.Find(tx, 0, s.App)
		if err != nil {
			return err
		}
		for age := cmp.Or(s.From, daysOfFigures); age >= cmp.Or(s.Until, today.DaysSince(tx.Today())+1); age-- {
			row := &model.Metric{MobileAppID: &app.ID, SourceID: source.ID, Date: today.AddDays(-age)}
			if err := s.fill(row, age); err != nil {
				return err
			}
			rows = append(rows, row)
		}
	}
	return metrics.Store(tx, rows)
}

// fill goes only by a day's age, so the sample gives the same summaries whenever it is made.
func (s series) fill(row *model.Metric, age int) error {
	const cent = 10_000
	days := float64(age)
	weekly, jitter := math.Sin(days*2*math.Pi/7), math.Sin(days*days+float64(len(s.App)))
	swing := math.Pow(1+s.Growth, -days/28) * (1 + 0.08*weekly + 0.04*jitter)
	if isOneDay := s.From != 0 && s.From == s.Until; isOneDay {
		swing = 1
	}
	if s.Currency != "" {
		row.Currency = &s.Currency
	}
	for name, level := range s.Levels {
		m, found := measure.Find(name)
		var figure any
		switch {
		case !found:
			return fmt.Errorf("%s is no measure", name)
		case m.IsAverage():
			figure = math.Round(level*100+4*jitter) / 100
		case m.IsMoney():
			figure = record.Decimal(level*swing*100) * cent
		case m == measure.Installs && age <= 7:
			figure = int64(level * swing * (1 - s.Fall))
		default:
			figure = int64(level * swing)
		}
		if err := record.Set(row, name, figure); err != nil {
			return err
		}
	}
	return nil
}
