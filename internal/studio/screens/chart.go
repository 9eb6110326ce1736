package screens

import (
	"cmp"
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/figures"
	"github.com/project-apps/project-apps/internal/studio/measure"
	"github.com/project-apps/project-apps/internal/studio/portfolio"
	"github.com/project-apps/project-apps/internal/surface/console"
)

// comparison is one measure's figure beside the one before it.
type comparison struct {
	Measure, Label, Figure, Previous string
	// Gap is the most that is missing from it, and Gaps all that is.
	Gap, Gaps string
	Change    console.Value
}

func comparisonOf(r *console.Request, name string, trend *model.Trend, spell func(float64) string) comparison {
	c := comparison{
		Measure: name, Label: r.Schema.Console.Label(name), Figure: r.T("No figures"), Change: growthOf(r.Language, name, trend.ChangePercent),
		Gap: portfolio.LargestGap(r.Language, trend), Gaps: portfolio.Gaps(r.Language, trend.Gaps, trend.GapsLeftOut),
	}
	if trend.Current != nil {
		c.Figure = spell(*trend.Current)
	}
	if trend.Previous != nil {
		c.Previous = spell(*trend.Previous)
	}
	return c
}

// periodsOf gives the two periods that a summary compares for a measure.
func periodsOf(summary *model.MetricsSummary, name string) (now, before *model.Period) {
	trend := record.OrZero(figures.TrendOf(summary.Total, name))
	return cmp.Or(trend.Period, summary.Period), cmp.Or(trend.PreviousPeriod, summary.PreviousPeriod)
}

// chart is one measure over a period and the one before it.
type chart struct {
	comparison
	// URL leads to the figures screen, and Note says what kind of figure it is.
	URL, Note        string
	Plot             *plot
	Scale            string
	From, Middle, To string
}

// chartsOf draws measures over their own periods and the ones before. Choose picks among those that have figures.
func chartsOf(r *console.Request, of scope, choose func(names []string) []string) (charts []*chart, err error) {
	if !r.Ops.MayRun(ops.GetMetricsSummary) {
		return nil, nil
	}
	err = r.Ops.Read(func(tx *operation.Tx) error {
		reader, err := of.read(tx)
		if err != nil {
			return err
		}
		summary, err := reader.Total()
		if err != nil {
			return err
		}
		names, from, to := choose(measuresIn(summary)), summary.PreviousPeriod.From, summary.Period.To
		for _, name := range names {
			now, before := periodsOf(summary, name)
			from, to = min(from, before.From), max(to, now.To)
		}
		decisions, err := of.decisions(r, tx, from, to)
		if err != nil {
			return err
		}
		for _, name := range names {
			u := unitOf(r, name)
			now, before := periodsOf(summary, name)
			d := drawing{interval: model.GetMetricsSeriesIntervalDay, unit: u, before: now.From.DaysSince(before.From), decisions: decisions}
			if d.timeline, err = reader.Timeline(figures.Question{Measure: name, Interval: d.interval, From: before.From, To: now.To, Most: 1}); err != nil {
				return err
			}
			c := &chart{
				comparison: comparisonOf(r, name, figures.TrendOf(summary.Total, name), u.rounded),
				URL:        figuresPathOf(of.key(), name), Note: r.T("%s, %s##figure", u.kind(), shortPeriod(r.Language, now)),
				From: shortDate(r.Language, before.From), Middle: shortDate(r.Language, now.From), To: shortDate(r.Language, now.To),
			}
			if len(d.timeline.Lines) > 0 {
				c.draw(d)
			}
			charts = append(charts, c)
		}
		return nil
	})
	return charts, err
}

func chartsOfProduct(r *console.Request, id int64) ([]*chart, error) {
	product, err := r.Ops.Find(r.Resource(kinds.Product), console.ID(id))
	if err != nil {
		return nil, err
	}
	return chartsOf(r, scope{product}, slices.Clone)
}

// measuresIn names those that have figures or gaps.
func measuresIn(summary *model.MetricsSummary) []string {
	return slices.DeleteFunc(slices.Clone(portfolio.Measures), func(name string) bool { return figures.TrendOf(summary.Total, name) == nil })
}

func (c *chart) draw(d drawing) {
	l, axis := d.unit.language, scaleOf(d.unit, d.timeline.Lines)
	if c.Scale = d.unit.rounded(axis.highest); axis.lowest != 0 {
		c.Scale = l.T("%s to %s##figures", d.unit.rounded(axis.lowest), c.Scale)
	}
	d.label, d.ticks = l.T("%s by day, from %s to %s", c.Label, c.From, c.To), []float64{axis.highest, axis.lowest}
	c.Plot = d.plot()
}

// board is a row of charts, with the rest folded away so that they do not push a page's other content out of sight.
type board struct{ First, Rest []*chart }

func boardOf(r *console.Request, of scope) (board, error) {
	const inFirstRow = 4
	charts, err := chartsOf(r, of, withProfitPlaced)
	first := min(inFirstRow, len(charts))
	return board{charts[:first], charts[first:]}, err
}

// withProfitPlaced puts profit beside revenue, or leaves it out where nothing was spent and it would only repeat revenue.
func withProfitPlaced(names []string) []string {
	placed := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == figures.Profit })
	if slices.Contains(names, figures.Profit) && slices.Contains(names, measure.AdSpend.String()) {
		placed = slices.Insert(placed, slices.Index(placed, measure.Revenue.String())+1, figures.Profit)
	}
	return placed
}

// addCharts puts a direction's, a product's or an app's charts at the top of its page.
func addCharts(r *console.Request, page *console.RecordPage) error {
	charts, err := boardOf(r, scope{page.Record})
	page.Top = append(page.Top, console.Part{Template: "trend", Data: charts})
	if r.Ops.MayRun(ops.GetMetricsSummary) {
		explore := console.Action{Label: r.T("Figures"), Icon: figuresIcon, URL: figuresPathOf(scope{page.Record}.key(), "")}
		page.Heading.Actions = slices.Insert(page.Heading.Actions, 0, explore)
	}
	return err
}
