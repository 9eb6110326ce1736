package demo

import (
	"math"

	"github.com/project-apps/project-apps/internal/operation"
	"github.com/project-apps/project-apps/internal/record"
	"github.com/project-apps/project-apps/internal/wire"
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
	for _, s := range f.Series {
		for age := daysOfFigures; age > today.DaysSince(tx.Today()); age-- {
			row := s.measures(age)
			row.Set("mobile_app_slug", s.App)
			row.Set("source_slug", f.Source)
			row.Set("date", today.AddDays(-age))
			if _, err := tx.Create("metric", row); err != nil {
				return err
			}
		}
	}
	source, err := tx.Get("source", 0, f.Source)
	if err == nil {
		_, err = tx.Update(source, wire.Of("last_received_at", record.TimeOf(tx.Now)))
	}
	return err
}

// measures depend only on a day's age, so the sample gives the same summaries whenever it is made.
func (s series) measures(age int) *wire.Object {
	days := float64(age)
	weekly, jitter := math.Sin(days*2*math.Pi/7), math.Sin(days*days+s.Installs+s.Revenue)
	level := math.Pow(1+s.Growth, -days/28) * (1 + 0.08*weekly + 0.04*jitter)
	row := &wire.Object{}
	if installs := s.Installs * level; installs > 0 {
		if age <= 7 {
			installs *= 1 - s.Fall
		}
		row.Set("installs", int64(installs))
	}
	if s.ActiveUsers > 0 {
		row.Set("active_users", int64(s.ActiveUsers*level))
	}
	if s.Revenue > 0 {
		const cent = 10_000
		row.Set("revenue", record.Decimal(s.Revenue*level*100)*cent)
	}
	if s.Rating > 0 {
		row.Set("rating", math.Round(s.Rating*100+3*jitter)/100)
	}
	if s.CrashFree > 0 {
		row.Set("crash_free", math.Round(s.CrashFree*100+10*jitter)/100)
	}
	return row
}
