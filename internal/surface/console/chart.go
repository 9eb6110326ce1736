package console

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/metrics"
)

// A chart is drawn with this much width for a day and this much height, and stretched to fit.
const (
	dayWidth    = 10
	chartHeight = 100
)

// chart is one measure over a period and the one before it.
type chart struct {
	Measure, Label, Figure, Note string
	Change                       value
	// Before, Now and Area are SVG paths. A day without a figure is a gap, not a zero.
	Before, Now, Area string
	Width, Divide     int
	Days              []chartDay
	Scale             string
	From, Middle, To  string
}

type chartDay struct {
	X     int
	Title string
}

// chartsOf draws each measure that has a trend, from the start of the period before.
func (v *visit) chartsOf(productID int64, period model.Period, totals *model.MetricsRow) (charts []*chart, err error) {
	from := period.From.AddDays(-period.To.DaysSince(period.From) - 1)
	var series map[string][]metrics.Day
	err = v.read(func(tx *operation.Tx) (err error) {
		series, err = metrics.Series(tx, productID, from, period.To)
		return err
	})
	trends := map[string]*model.Trend{"installs": totals.Installs, "active_users": totals.ActiveUsers, "rating": totals.Rating, "crash_free": totals.CrashFree}
	if money := totals.Revenue; money != nil {
		trends["revenue"] = &model.Trend{ChangePercent: money.ChangePercent, Days: money.Days}
		if money.Current != nil {
			trends["revenue"].Current = new(money.Current.Float())
		}
	}
	for _, measure := range metrics.Measures {
		trend := trends[measure]
		if trend == nil || len(series[measure]) == 0 {
			continue
		}
		c := &chart{Measure: measure, Label: label(measure), Figure: "No figures", Change: growthOf(trend.ChangePercent)}
		if trend.Current != nil {
			c.Figure = v.amount(measure, *trend.Current)
		}
		c.Note = map[bool]string{true: "Total", false: "Average"}[measure == "installs" || measure == "revenue"]
		if length := period.To.DaysSince(period.From) + 1; int(trend.Days) < length {
			c.Note += fmt.Sprintf(", %d of %d days", trend.Days, length)
		} else {
			c.Note += fmt.Sprintf(", %d days", length)
		}
		c.draw(series[measure], from, period, func(figure float64) string { return v.amount(measure, figure) })
		charts = append(charts, c)
	}
	return charts, err
}

func (v *visit) amount(measure string, figure float64) string {
	switch measure {
	case "revenue":
		return humanize.FormatFloat(map[bool]string{true: "#,###.##", false: "#,###."}[math.Abs(figure) < 1000], figure) + " " + v.caller.Workspace.Currency
	case "rating":
		return fmt.Sprintf("%.2f", figure)
	case "crash_free":
		return fmt.Sprintf("%.2f%%", figure)
	}
	return humanize.Commaf(math.Round(figure))
}

func (c *chart) draw(days []metrics.Day, from record.Date, period model.Period, spelled func(float64) string) {
	figures := record.Map(days, func(day metrics.Day) float64 { return day.Value })
	lowest, highest := slices.Min(figures), slices.Max(figures)
	// A rating or a rate moves within a narrow band, which an axis from zero would flatten.
	if c.Measure == "rating" || c.Measure == "crash_free" {
		lowest, highest = math.Floor(lowest), math.Ceil(highest)
	} else {
		lowest = min(lowest, 0)
	}
	if c.Scale = spelled(highest); lowest != 0 {
		c.Scale = spelled(lowest) + " to " + c.Scale
	}
	x := func(date record.Date) int { return date.DaysSince(from) * dayWidth }
	y := func(figure float64) float64 {
		if highest == lowest {
			return chartHeight / 2
		}
		return chartHeight * (highest - figure) / (highest - lowest)
	}
	short := func(date record.Date) string { return date.Midnight().Format("2 Jan") }
	c.Width, c.Divide = x(period.To), x(period.From)
	c.From, c.Middle, c.To = short(from), short(period.From), short(period.To)
	var before, now, area strings.Builder
	for i, day := range days {
		c.Days = append(c.Days, chartDay{x(day.Date) - dayWidth/2, short(day.Date) + ": " + spelled(day.Value)})
		start := day
		if i > 0 && day.Date.DaysSince(days[i-1].Date) == 1 {
			start = days[i-1]
		}
		segment := fmt.Sprintf("M%d %.1fL%d %.1f", x(start.Date), y(start.Value), x(day.Date), y(day.Value))
		if start.Date < period.From {
			before.WriteString(segment)
		} else {
			now.WriteString(segment)
			fmt.Fprintf(&area, "%sV%dH%dz", segment, chartHeight, x(start.Date))
		}
	}
	c.Before, c.Now, c.Area = before.String(), now.String(), area.String()
}
