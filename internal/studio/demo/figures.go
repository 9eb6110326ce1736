package demo

import (
	"math"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/metrics"
)

const daysOfFigures = 90

// figures is what one source has reported, up to the day before its delivery.
type figures struct {
	Source string
	Series []series
}

// series describes an app's daily figures by their level today. A measure left at zero is not reported.
type series struct {
	App         string
	Installs    float64
	ActiveUsers float64 `yaml:"active_users"`
	Revenue     float64
	Rating      float64
	CrashFree   float64 `yaml:"crash_free"`
	// Growth is the change over 28 days, as a fraction.
	Growth float64
	// Fall is the fraction of installs lost in the last week.
	Fall float64
}

func (f *figures) store(tx *operation.Tx, today record.Date) error {
	source, err := tx.Records("source").Find(0, f.Source)
	if err != nil {
		return err
	}
	var rows []*model.Metric
	for _, s := range f.Series {
		app, err := tx.Records("app").Find(0, s.App)
		if err != nil {
			return err
		}
		for age := daysOfFigures; age > today.DaysSince(tx.Today()); age-- {
			row := s.measures(age)
			row.MobileAppID, row.SourceID, row.Date = &app.RecordMeta().ID, source.RecordMeta().ID, today.AddDays(-age)
			rows = append(rows, row)
		}
	}
	return metrics.Store(tx, rows)
}

// measures depend only on a day's age, so the sample gives the same summaries whenever it is made.
func (s series) measures(age int) *model.Metric {
	days := float64(age)
	weekly, jitter := math.Sin(days*2*math.Pi/7), math.Sin(days*days+s.Installs+s.Revenue)
	level := math.Pow(1+s.Growth, -days/28) * (1 + 0.08*weekly + 0.04*jitter)
	row := &model.Metric{}
	if installs := s.Installs * level; installs > 0 {
		if age < 7 {
			installs *= 1 - s.Fall
		}
		row.Installs = new(int64(installs))
	}
	if s.ActiveUsers > 0 {
		row.ActiveUsers = new(int64(s.ActiveUsers * level))
	}
	if s.Revenue > 0 {
		const cent = 10_000
		row.Revenue = new(record.Decimal(s.Revenue*level*100) * cent)
	}
	if s.Rating > 0 {
		row.Rating = new(math.Round(s.Rating*100+3*jitter) / 100)
	}
	if s.CrashFree > 0 {
		row.CrashFree = new(math.Round(s.CrashFree*100+10*jitter) / 100)
	}
	return row
}
