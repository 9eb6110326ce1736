package figures

import (
	"math"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
)

// tally is one measure over the days of a period that have a figure.
type tally struct {
	exact cell
	// sum is of the days' values.
	sum  float64
	days int64
}

func (t *tally) add(m measure, c cell) {
	t.exact.add(c)
	t.sum += c.value(m)
	t.days++
}

func (t tally) known() bool { return t.days > 0 && t.exact.sum != overflowed }

func (t tally) mean() float64 { return t.sum / float64(t.days) }

func (t tally) figure(m measure) *float64 {
	switch {
	case !t.known():
		return nil
	case m == installs:
		return new(float64(t.exact.sum))
	}
	return new(round(t.mean(), 2))
}

func (t tally) amount() *record.Decimal {
	if !t.known() {
		return nil
	}
	return new(record.Decimal(t.exact.sum))
}

// changePercent compares daily averages, so that days without a figure do not count as zeros.
func changePercent(current, previous tally) *float64 {
	if !current.known() || !previous.known() || previous.exact.sum == 0 {
		return nil
	}
	return new(round(100*(current.mean()-previous.mean())/math.Abs(previous.mean()), 1))
}

func round(value float64, places int) float64 {
	scale := math.Pow10(places)
	return math.Round(value*scale)/scale + 0 // adding 0 turns -0 into 0
}

// periods are the two that are compared. They may overlap.
type periods struct{ current, previous period }

// comparison is every measure over two periods.
type comparison struct{ current, previous [measures]tally }

func (c *comparison) add(p periods, d day, cells *dayCells) {
	for m := range measures {
		if cells[m].rows > 0 && p.current.contains(d) {
			c.current[m].add(m, cells[m])
		}
		if cells[m].rows > 0 && p.previous.contains(d) {
			c.previous[m].add(m, cells[m])
		}
	}
}

func (c *comparison) change(m measure) *float64 { return changePercent(c.current[m], c.previous[m]) }

// trend is nil when neither period has a figure.
func (c *comparison) trend(m measure) *model.Trend {
	current, previous := c.current[m], c.previous[m]
	if current.days+previous.days == 0 {
		return nil
	}
	return &model.Trend{
		Current: current.figure(m), Previous: previous.figure(m), ChangePercent: c.change(m), Days: current.days, PreviousDays: previous.days,
	}
}

func (c *comparison) revenueTrend() *model.MoneyTrend {
	current, previous := c.current[revenue], c.previous[revenue]
	if current.days+previous.days == 0 {
		return nil
	}
	return &model.MoneyTrend{
		Current: current.amount(), Previous: previous.amount(), ChangePercent: c.change(revenue), Days: current.days, PreviousDays: previous.days,
	}
}

// read passes on each day of either period once.
func (p periods) read(tx *operation.Tx, s selection, visitorOf func(Subject) visitor) error {
	if p.previous.from <= p.current.to+1 && p.current.from <= p.previous.to+1 {
		return s.read(tx, period{min(p.current.from, p.previous.from), max(p.current.to, p.previous.to)}, visitorOf)
	}
	if err := s.read(tx, p.previous, visitorOf); err != nil {
		return err
	}
	return s.read(tx, p.current, visitorOf)
}

// each compares every subject that has a figure.
func (p periods) each(tx *operation.Tx, s selection) (map[Subject]*comparison, error) {
	compared := map[Subject]*comparison{}
	return compared, p.read(tx, s, func(subject Subject) visitor {
		c := compared[subject]
		return func(d day, cells *dayCells) {
			if c == nil {
				c = &comparison{}
				compared[subject] = c
			}
			c.add(p, d, cells)
		}
	})
}

// total compares the subjects taken together, day by day.
func (p periods) total(tx *operation.Tx, s selection) (*comparison, error) {
	days, err := p.sumDays(tx, s)
	total := &comparison{}
	for _, sum := range days {
		total.add(p, sum.day, &sum.cells)
	}
	return total, err
}
