package screens

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/figures"
	"github.com/project-apps/project-apps/internal/studio/measure"
	"github.com/project-apps/project-apps/internal/studio/portfolio"
	"github.com/project-apps/project-apps/internal/surface/console"
)

// The parameters of the figures screen.
const (
	ofParameter       = "of"
	measureParameter  = "measure"
	periodParameter   = "period"
	fromParameter     = "from"
	toParameter       = "to"
	intervalParameter = "interval"
	groupParameter    = "group"
	sortParameter     = "sort"
	skipParameter     = "skip"
	rowParameter      = "row"
)

// preset is a period that follows the calendar. Its dates are a summary's from and to, given the measure's last reported day.
type preset struct {
	name, label string
	dates       func(last, today record.Date) (from, to record.Date)
}

func lastDays(count int) func(last, _ record.Date) (from, to record.Date) {
	return func(last, _ record.Date) (record.Date, record.Date) { return last.AddDays(1 - count), last }
}

func monthStart(date record.Date, monthsBack int) record.Date {
	return record.DateOf(date.Midnight().AddDate(0, -monthsBack, 1-date.Midnight().Day()))
}

var presets = []preset{
	{"7d", lang.Key("7 days"), lastDays(7)},
	// The default gives no dates, so that each measure has its own period, as on the dashboard.
	{"", lang.Key("28 days"), func(_, _ record.Date) (record.Date, record.Date) { return "", "" }},
	{"90d", lang.Key("90 days"), lastDays(90)},
	{"12m", lang.Key("12 months"), func(last, _ record.Date) (record.Date, record.Date) { return monthStart(last, 11), last }},
	{"this-month", lang.Key("This month"), func(_, today record.Date) (record.Date, record.Date) { return monthStart(today, 0), "" }},
	{"last-month", lang.Key("Last month"), func(_, today record.Date) (record.Date, record.Date) {
		return monthStart(today, 1), monthStart(today, 0).AddDays(-1)
	}},
	{"this-year", lang.Key("This year"), func(_, today record.Date) (record.Date, record.Date) {
		return monthStart(today, int(today.Midnight().Month())-1), ""
	}},
}

// option is a value of a parameter, with the key of its label.
type option struct{ value, label string }

var (
	intervalOptions = []option{
		{"", lang.Key("Automatic##interval")},
		{model.GetMetricsSeriesIntervalDay, lang.Key("Day##interval")},
		{model.GetMetricsSeriesIntervalWeek, lang.Key("Week##interval")},
		{model.GetMetricsSeriesIntervalMonth, lang.Key("Month##interval")},
		{model.GetMetricsSeriesIntervalQuarter, lang.Key("Quarter##interval")},
	}
	groupOptions = []option{
		{"", lang.Key("Nothing##grouping")},
		{model.GetMetricsSeriesGroupByProduct, lang.Key("Product##grouping")},
		{model.GetMetricsSeriesGroupByApp, lang.Key("App##grouping")},
		{model.GetMetricsSeriesGroupByPlatform, lang.Key("Platform##grouping")},
		{model.GetMetricsSeriesGroupByDirection, lang.Key("Direction##grouping")},
		{model.GetMetricsSeriesGroupBySource, lang.Key("Source##grouping")},
	}
)

// figuresChoice is what the address of the figures screen asks for.
type figuresChoice struct {
	scope                                  scope
	measure, period, interval, group, sort string
	from, to                               record.Date
	// skip counts the groups before the chart's, and firstRow the rows before the scorecard's.
	skip, firstRow int
}

func readFiguresChoice(r *console.Request) (c figuresChoice, err error) {
	asked := r.HTTP.URL.Query().Get
	c = figuresChoice{
		measure: cmp.Or(asked(measureParameter), measure.Installs.String()), period: asked(periodParameter), interval: asked(intervalParameter),
		group: asked(groupParameter), sort: asked(sortParameter), from: record.Date(asked(fromParameter)), to: record.Date(asked(toParameter)),
	}
	if skip, err := strconv.Atoi(asked(skipParameter)); err == nil && c.group != "" {
		c.skip = max(skip, 0)
	}
	if row, err := strconv.Atoi(asked(rowParameter)); err == nil {
		c.firstRow = max(row, 0)
	}
	c.scope, err = findScope(r, asked(ofParameter))
	return c, cmp.Or(r.Caller.Permit(r.Schema.Operation(ops.GetMetricsSeries)), err)
}

func (c figuresChoice) check() error {
	valuesOf := func(options []option) []string { return record.Map(options, func(o option) string { return o.value }) }
	return cmp.Or(
		checkOffered(c.measure, portfolio.Measures), checkOffered(c.period, record.Map(presets, func(p preset) string { return p.name })),
		checkOffered(c.interval, valuesOf(intervalOptions)), checkOffered(c.group, valuesOf(groupOptions)), checkDate(c.from), checkDate(c.to),
	)
}

func checkOffered(value string, offered []string) error {
	if slices.Contains(offered, value) {
		return nil
	}
	return fault.New(fault.ValidationFailed, lang.M("The address asks for %s, which is not one of the choices.", fault.Quote(value)), lang.M("Choose again below."))
}

func checkDate(date record.Date) error {
	if parsed, err := time.Parse(time.DateOnly, string(date)); date != "" && (err != nil || parsed.Year() < 1) {
		return fault.New(fault.ValidationFailed, lang.M("%s is not a date.", fault.Quote(string(date))), lang.M("Choose again below."))
	}
	return nil
}

func (c figuresChoice) hasOwnDates() bool { return c.from != "" || c.to != "" }

// dates are the summary's from and to. A person's own dates go before a preset.
func (c figuresChoice) dates(reader *figures.Reader, today record.Date) (from, to record.Date, err error) {
	if c.hasOwnDates() {
		return c.from, c.to, nil
	}
	last, err := reader.LastDay(c.measure)
	from, to = presets[slices.IndexFunc(presets, func(p preset) bool { return p.name == c.period })].dates(last.Date(), today)
	return from, to, err
}

// intervalFor is the chosen interval, or else one that gives a period few enough points to read.
func (c figuresChoice) intervalFor(p *model.Period) string {
	switch days := p.To.DaysSince(p.From) + 1; {
	case c.interval != "":
		return c.interval
	case days <= 92:
		return model.GetMetricsSeriesIntervalDay
	case days <= 300:
		return model.GetMetricsSeriesIntervalWeek
	case days <= 5*366:
		return model.GetMetricsSeriesIntervalMonth
	}
	return model.GetMetricsSeriesIntervalQuarter
}
