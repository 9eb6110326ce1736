package screens

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/figures"
	shared "github.com/project-apps/project-apps/internal/studio/measure"
	"github.com/project-apps/project-apps/internal/surface/console"
)

// A chart is drawn with this much width for a day and this much height, and stretched to fit.
const (
	dayWidth    = 10
	chartHeight = 100
)

// chart is one measure over a period and the one before it.
type chart struct {
	Measure, Label, Figure, Note string
	Change                       console.Value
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

// measure is how one figure of a metric is charted.
type measure struct {
	field fmt.Stringer
	trend func(*model.MetricsRow) *model.Trend
	// summed figures are a period's total, and the others its average.
	summed bool
	// narrow figures move within a band, which an axis from zero would flatten.
	narrow bool
	spell  func(figure float64, currency string) string
}

var measures = []measure{
	{field: kinds.Metric.Installs, trend: func(row *model.MetricsRow) *model.Trend { return row.Installs }, summed: true, spell: spellCount},
	{field: kinds.Metric.ActiveUsers, trend: func(row *model.MetricsRow) *model.Trend { return row.ActiveUsers }, spell: spellCount},
	{field: kinds.Metric.Revenue, trend: revenueTrend, summed: true, spell: spellMoney},
	{field: kinds.Metric.Rating, trend: func(row *model.MetricsRow) *model.Trend { return row.Rating }, narrow: true, spell: spellRating},
	{field: kinds.Metric.CrashFree, trend: func(row *model.MetricsRow) *model.Trend { return row.CrashFree }, narrow: true, spell: spellPercent},
}

func spellCount(figure float64, _ string) string   { return humanize.Commaf(math.Round(figure)) }
func spellRating(figure float64, _ string) string  { return fmt.Sprintf("%.2f", figure) }
func spellPercent(figure float64, _ string) string { return fmt.Sprintf("%.2f%%", figure) }

func spellMoney(figure float64, currency string) string {
	if math.Abs(figure) < 1000 {
		return humanize.FormatFloat("#,###.##", figure) + " " + currency
	}
	return humanize.FormatFloat("#,###.", figure) + " " + currency
}

func revenueTrend(row *model.MetricsRow) *model.Trend {
	if row.Revenue == nil {
		return nil
	}
	trend := &model.Trend{ChangePercent: row.Revenue.ChangePercent, Days: row.Revenue.Days}
	if row.Revenue.Current != nil {
		trend.Current = new(row.Revenue.Current.Float())
	}
	return trend
}

// growthOf shows a change in percent, if there is one.
func growthOf(percent *float64) console.Value {
	if percent == nil {
		return console.Value{}
	}
	shown := console.Value{Kind: "change", Text: fmt.Sprintf("%+.1f%%", *percent), Tone: "good"}
	if math.Abs(*percent) < 0.05 {
		shown.Text, shown.Tone = "0%", ""
	} else if *percent < 0 {
		shown.Tone = "bad"
	}
	return shown
}

func productCharts(r *console.Request, productID int64) ([]*chart, error) {
	summary, err := console.Ask[*model.MetricsSummary](r.Ops, ops.GetMetricsSummary, console.Arguments(kinds.Metric.ProductID, console.ID(productID)))
	if err != nil {
		return nil, err
	}
	return chartsOf(r, productID, *summary.Period, summary.Total)
}

// chartsOf draws each measure that has a trend, from the start of the period before. Product 0 is the whole portfolio.
func chartsOf(r *console.Request, productID int64, period model.Period, totals *model.MetricsRow) (charts []*chart, err error) {
	length := period.To.DaysSince(period.From) + 1
	from := period.From.AddDays(-length)
	series := map[string][]figures.Point{}
	err = r.Ops.Read(func(tx *operation.Tx) (err error) {
		reader := figures.Read(tx, figures.Products(nil))
		if productID != 0 {
			reader = figures.Read(tx, figures.Products([]int64{productID}))
		}
		for _, m := range measures {
			if series[m.field.String()], err = reader.Daily(m.field.String(), shared.Period{From: shared.DayOf(from), To: shared.DayOf(period.To)}); err != nil {
				return err
			}
		}
		return nil
	})
	for _, m := range measures {
		name, trend := m.field.String(), m.trend(totals)
		if trend == nil || len(series[name]) == 0 {
			continue
		}
		spelled := func(figure float64) string { return m.spell(figure, r.Caller.Workspace.Currency) }
		c := &chart{Measure: name, Label: r.Schema.Console.Label(name), Figure: "No figures", Note: "Average", Change: growthOf(trend.ChangePercent)}
		if trend.Current != nil {
			c.Figure = spelled(*trend.Current)
		}
		if m.summed {
			c.Note = "Total"
		}
		if int(trend.Days) < length {
			c.Note += fmt.Sprintf(", %d of %d days", trend.Days, length)
		} else {
			c.Note += fmt.Sprintf(", %d days", length)
		}
		c.draw(series[name], from, period, m.narrow, spelled)
		charts = append(charts, c)
	}
	return charts, err
}

func (c *chart) draw(days []figures.Point, from record.Date, period model.Period, narrow bool, spelled func(float64) string) {
	figures := record.Map(days, func(day figures.Point) float64 { return day.Value })
	lowest, highest := slices.Min(figures), slices.Max(figures)
	if narrow {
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
