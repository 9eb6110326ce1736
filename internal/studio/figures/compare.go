package figures

import (
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// How many gaps are named in a total, and in a row.
const (
	gapsInTotal = 5
	gapsInRow   = 2
)

// comparison is a quantity over two periods, each the only one of its table.
type comparison struct {
	current, previous *table
	wholeMonths       bool
}

func (r *Reader) compare(q quantity, g group, p periods) comparison {
	return comparison{r.table(q, g, p.current), r.table(q, g, p.previous), p.wholeMonths}
}

// ratio is the current figure over the previous, if it can be given.
func (c comparison) ratio() (ratio float64, given bool) { return ratioOf(c.current, 0, c.previous, 0) }

func ratioOf(current *table, currentAt int, previous *table, previousAt int) (ratio float64, given bool) {
	now, then := current.value(currentAt), previous.value(previousAt)
	if now == nil || then == nil || *then <= 0 || !current.cells[currentAt].complete() || !previous.cells[previousAt].complete() {
		return 0, false
	}
	return *now / *then, true
}

func percent(ratio float64) float64 { return round(100*(ratio-1), 1) }

func (c comparison) changePercent() *float64 {
	if ratio, given := c.ratio(); given {
		return new(percent(ratio))
	}
	return nil
}

// isEmpty reports whether there are neither figures nor gaps to show.
func (c comparison) isEmpty() bool {
	return c.current.figureDays == nil && c.previous.figureDays == nil && c.current.namedHoles() == nil && c.previous.namedHoles() == nil
}

// trend is nil when there is nothing to show.
func (r *Reader) trend(c comparison, mostGaps int) *model.Trend {
	if c.isEmpty() {
		return nil
	}
	t := &model.Trend{
		Current: c.current.value(0), Previous: c.previous.value(0), ChangePercent: c.changePercent(),
		Days: int64(c.current.days(0)), PreviousDays: int64(c.previous.days(0)),
	}
	if ratio, given := c.ratio(); given && c.wholeMonths && c.current.measure.IsSummed() {
		t.DailyChangePercent = new(percent(ratio * float64(c.previous.span().Length()) / float64(c.current.span().Length())))
	}
	t.Gaps, t.GapsLeftOut = r.gaps(append(c.previous.namedHoles(), c.current.namedHoles()...), mostGaps)
	return t
}

// row compares some quantities for a group. Where a quantity's periods are not the stated ones, if any, it gives its own.
func (r *Reader) row(g group, wanted []quantity, periodsOf func(measure.Measure) periods, stated *periods, mostGaps int) *model.MetricsRow {
	row := &model.MetricsRow{}
	var revenue *comparison
	for _, q := range wanted {
		if len(g(q.measure)) == 0 && (q.name != Profit || len(g(measure.AdSpend)) == 0) {
			continue
		}
		var c comparison
		if p := periodsOf(q.measure); q.name == Profit && revenue != nil { // converting money is the dearest part, so it is done once
			spent := r.compare(quantityOf(measure.AdSpend), g, p)
			c = *revenue
			c.current.subtract(spent.current)
			c.previous.subtract(spent.previous)
		} else if c = r.compare(q, g, p); q == quantityOf(measure.Revenue) {
			revenue = new(c)
		}
		r.addTrend(row, q, c, stated, mostGaps)
	}
	return row
}

func (r *Reader) addTrend(row *model.MetricsRow, q quantity, c comparison, stated *periods, mostGaps int) {
	t := r.trend(c, mostGaps)
	if t == nil {
		return
	}
	if p := (periods{c.current.span(), c.previous.span(), c.wholeMonths}); stated != nil && p != *stated {
		t.Period, t.PreviousPeriod = shown(p.current), shown(p.previous)
	}
	switch field := row.Field(q.name).(type) {
	case **model.Trend:
		*field = t
	case **model.MoneyTrend:
		*field = &model.MoneyTrend{
			Current: c.current.amount(0), Previous: c.previous.amount(0), ChangePercent: t.ChangePercent, DailyChangePercent: t.DailyChangePercent,
			Days: t.Days, PreviousDays: t.PreviousDays, Period: t.Period, PreviousPeriod: t.PreviousPeriod, Gaps: t.Gaps, GapsLeftOut: t.GapsLeftOut,
		}
	}
}

// TrendOf gives a row's trend of a measure or of Profit, with money as floats. It is nil if the row has none.
func TrendOf(row *model.MetricsRow, name string) *model.Trend {
	switch field := row.Field(name).(type) {
	case **model.Trend:
		return *field
	case **model.MoneyTrend:
		if t := *field; t != nil {
			return &model.Trend{
				Current: floatOf(t.Current), Previous: floatOf(t.Previous), ChangePercent: t.ChangePercent, DailyChangePercent: t.DailyChangePercent,
				Days: t.Days, PreviousDays: t.PreviousDays, Period: t.Period, PreviousPeriod: t.PreviousPeriod, Gaps: t.Gaps, GapsLeftOut: t.GapsLeftOut,
			}
		}
	}
	return nil
}

func floatOf(amount *record.Decimal) *float64 {
	if amount == nil {
		return nil
	}
	return new(amount.Float())
}
