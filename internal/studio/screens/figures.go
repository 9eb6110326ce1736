package screens

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/figures"
	"github.com/project-apps/project-apps/internal/studio/portfolio"
	"github.com/project-apps/project-apps/internal/surface/console"
)

const (
	figuresPath = "/figures"
	// figuresIcon is that of the metrics.
	figuresIcon = "metric"
	// linesAtOnce is as many as have colours of their own.
	linesAtOnce = 8
)

func registerFigures(c *console.Console) {
	c.Handle("GET "+figuresPath, showFigures)
	c.Handle("GET "+seriesFilePath, downloadSeries)
	c.Handle("GET "+scorecardFilePath, downloadScorecard)
	c.AddMenuEntry(console.Action{Label: lang.Key("Figures"), URL: figuresPath, Icon: figuresIcon})
}

func figuresPathOf(scopeKey, measure string) string {
	return console.WithQuery(figuresPath, ofParameter, scopeKey, measureParameter, measure)
}

// findings are the figures that a choice asks for, all read in one transaction.
type findings struct {
	figuresChoice
	offered     catalogue
	summary     *model.MetricsSummary
	now, before *model.Period
	// step is the timeline's interval.
	step      string
	timeline  *figures.Timeline
	decisions []markedDecision
	// entries are all of the scorecard's rows, and rows those that were asked for.
	entries []scoreEntry
	rows    []*model.MetricsRow
}

// find reads the summary, with up to so many lines and rows. After a refusal it has what it had read by then.
func (c figuresChoice) find(r *console.Request, mostLines, mostRows int) (*findings, error) {
	f := &findings{figuresChoice: c}
	return f, r.Ops.Read(func(tx *operation.Tx) (err error) {
		if f.offered, err = c.scope.catalogue(tx); err != nil {
			return err
		}
		reader, err := c.scope.read(tx)
		if err := cmp.Or(err, c.check()); err != nil {
			return err
		}
		asked := ops.GetMetricsSummaryInput{GroupBy: c.rowKind().String(), Sort: c.summarySort()}
		if asked.From, asked.To, err = c.dates(reader, tx.Today()); err != nil {
			return err
		}
		league, err := reader.League(asked)
		if err != nil {
			return err
		}
		if f.summary = league.Summary; mostRows > 0 {
			f.readScores(r, tx, league, mostRows)
		}
		f.now, f.before = periodsOf(f.summary, c.measure)
		if f.step = c.intervalFor(f.now); mostLines == 0 {
			return reader.Err()
		}
		question := figures.Question{Measure: c.measure, Interval: f.step, GroupBy: c.group, From: f.now.From, To: f.now.To, Skip: c.skip, Most: mostLines}
		if f.timeline, err = reader.Timeline(question); err != nil {
			return err
		}
		f.decisions, err = c.scope.decisions(r, tx, f.now.From, f.now.To)
		return err
	})
}

type figuresPage struct {
	Form      figuresForm
	Chart     *bigChart
	Scorecard *scorecard
}

// bigChart is the chosen measure, with its axes, its legend and its values.
type bigChart struct {
	comparison
	Kind, Period, PreviousPeriod, Sign string
	// DailyChange compares months of different lengths.
	DailyChange console.Value
	Plot        *plot
	Ticks       []string
	Dates       []axisDate
	// Legend has a line's name and its figure over the whole period.
	Legend            []legendEntry
	Showing           string
	Earlier, Later    string
	HasDots, HasShade bool
	Missing           []string
	Decisions         []markedDecision
	FileURL           string
}

type axisDate struct{ X, Label string }

type legendEntry struct {
	Link           *console.Link
	Colour, Figure string
}

func showFigures(r *console.Request) error {
	choice, err := readFiguresChoice(r)
	if err != nil {
		return err
	}
	found, err := choice.find(r, linesAtOnce, console.PageSize)
	page := figuresPage{Form: choice.formOf(r, found.offered, found.now)}
	switch {
	case fault.Is(err, fault.ValidationFailed):
		r.Refuse(err)
	case err != nil:
		return err
	default:
		page.Chart, page.Scorecard = found.bigChart(r), found.scorecard(r)
	}
	top := console.Heading{Title: r.T("Figures")}
	if choice.scope.Record != nil {
		own := r.Links.To(choice.scope.Record)
		top.Title, top.Trail = own.Title, []*console.Link{{Title: top.Title, URL: figuresPath}}
		if product := record.Int(choice.scope.Record, kinds.App.ProductID.String()); product != 0 {
			at := slices.IndexFunc(found.offered.products, func(p *model.Product) bool { return p.ID == product })
			top.Trail = append(top.Trail, drillLink(r, r.Links.To(found.offered.products[at]).Title, scope{found.offered.products[at]}.key()))
		}
		top.Actions = []console.Action{{Label: r.T("Open the %s##figures", r.Schema.Noun(choice.scope.Resource())), Icon: choice.scope.Resource(), URL: own.URL}}
	}
	return r.Render("figures", top, page)
}

// drillLink leads to the same figures of another record.
func drillLink(r *console.Request, title, key string) *console.Link {
	return &console.Link{Title: cmp.Or(title, key), URL: r.Here(ofParameter, key, groupParameter, "", skipParameter, "", rowParameter, "")}
}

func (f *findings) bigChart(r *console.Request) *bigChart {
	l, u, trend := r.Language, unitOf(r, f.measure), record.OrZero(figures.TrendOf(f.summary.Total, f.measure))
	c := &bigChart{
		comparison: comparisonOf(r, f.measure, &trend, func(value float64) string { return u.exact(&value) }),
		Kind:       u.kind(), Sign: u.sign(), Period: fullPeriod(l, f.now.From, f.now.To), PreviousPeriod: fullPeriod(l, f.before.From, f.before.To),
		DailyChange: growthOf(l, f.measure, trend.DailyChangePercent), Decisions: f.decisions, FileURL: fileURL(r, seriesFilePath),
	}
	f.addPaging(r, c)
	if len(f.timeline.Lines) == 0 {
		return c
	}
	d := drawing{
		label: r.T("%s, %s##figure", c.Label, c.Period), interval: f.step, unit: u, timeline: f.timeline, names: f.lineNames(r),
		ticks: scaleOf(u, f.timeline.Lines).ticks(), decisions: f.decisions,
	}
	c.Plot, c.Ticks = d.plot(), record.Map(d.ticks, func(tick float64) string { return l.Number(tick) })
	for i, name := range d.names {
		c.Legend = append(c.Legend, legendEntry{name, colourOf(i), u.exact(f.timeline.Lines[i].Total)})
	}
	const mostDates = 6
	every := (len(c.Plot.Slots) + mostDates - 1) / mostDates
	for i, one := range c.Plot.Slots {
		if i%every == every/2 {
			c.Dates = append(c.Dates, axisDate{one.Middle, spanName(l, f.step, f.timeline.Spans[i])})
		}
		c.HasShade = c.HasShade || one.Shade != ""
		c.HasDots = c.HasDots || one.Partial || slices.ContainsFunc(one.Readings, func(read reading) bool { return read.Incomplete })
	}
	for _, gap := range f.timeline.Gaps {
		c.Missing = append(c.Missing, lang.Capital(portfolio.Gaps(l, []*model.Gap{gap}, nil)))
	}
	if f.timeline.GapsLeftOut != nil {
		c.Missing = append(c.Missing, lang.Capital(portfolio.Gaps(l, nil, f.timeline.GapsLeftOut)))
	}
	return c
}

// addPaging leads to the groups that the chart has no colours for.
func (f *findings) addPaging(r *console.Request, c *bigChart) {
	shown, all := len(f.timeline.Lines), f.timeline.Groups
	if shown > 0 && shown < all {
		c.Showing = r.T("Groups %n to %n of %n, the greatest first.", f.skip+1, f.skip+shown, all)
	}
	if f.skip > 0 {
		c.Earlier = r.Here(skipParameter, strconv.Itoa(max(0, min(f.skip, all)-linesAtOnce)))
	}
	if shown > 0 && f.skip+shown < all {
		c.Later = r.Here(skipParameter, strconv.Itoa(f.skip+shown))
	}
}

// lineNames is nil without a grouping.
func (f *findings) lineNames(r *console.Request) []*console.Link {
	if f.group == "" {
		return nil
	}
	return record.Map(f.timeline.Lines, func(line figures.Line) *console.Link {
		direction := slices.IndexFunc(f.offered.directions, func(d *model.Direction) bool { return d.Slug == line.Name })
		switch {
		case line.Record != nil:
			return drillLink(r, line.Record.Title, scopeKey(line.Record.Kind, line.Record.Slug))
		case f.group == model.GetMetricsSeriesGroupByDirection && direction >= 0:
			return drillLink(r, f.offered.directions[direction].Name, scopeKey(kinds.Direction.String(), line.Name))
		case f.group == model.GetMetricsSeriesGroupByDirection:
			return &console.Link{Title: r.T("No direction")}
		case f.group == model.GetMetricsSeriesGroupByPlatform && line.Name == figures.NoGroup:
			return &console.Link{Title: r.T("No platform")}
		case f.group == model.GetMetricsSeriesGroupByPlatform:
			return &console.Link{Title: r.Schema.Console.ValueLabel(line.Name)}
		}
		return &console.Link{Title: line.Name}
	})
}
