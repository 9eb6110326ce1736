package figures

import (
	"cmp"
	"slices"

	"github.com/project-apps/project-apps/internal/studio/measure"
)

// Decline is a measure of a product that was down in each of three periods running.
type Decline struct {
	ProductID int64
	Measure   string
	// ChangePercents has each period's change, oldest first, and ChangePercent the three together.
	ChangePercents [3]float64
	ChangePercent  float64
	// Period is the last of the three.
	Period measure.Period
}

// Declines orders by product, and puts a product's worst decline first.
func (r *Reader) Declines() (declines []Decline, err error) {
	for _, m := range growthMeasures {
		recent := newTable(m, period{}, period{})
		for top := range r.column(m).countTops().byTop {
			if top.IsApp || !r.isDown(top, recent) {
				continue
			}
			if d, found := r.decline(top, m); found {
				declines = append(declines, d)
			}
		}
	}
	slices.SortStableFunc(declines, func(a, b Decline) int {
		return cmp.Or(cmp.Compare(a.ProductID, b.ProductID), cmp.Compare(a.ChangePercent, b.ChangePercent))
	})
	return declines, r.err
}

// isDown spares most products the cost of judging gaps. It uses a table of two periods as its own.
func (r *Reader) isDown(product measure.Subject, t *table) bool {
	const mostLeft = 0.95 // well above a decline's threshold, so that rounding cannot matter
	g := r.groupOf(product)
	t.clear()
	t.periods[1] = measure.DaysEnding(r.lastDay(t.measure, g), periodDays)
	t.periods[0] = before(t.periods[1])
	t.addShares(g(t.measure))
	return t.known(0) && t.known(1) && t.unrounded(1) <= mostLeft*t.unrounded(0)
}

func (r *Reader) decline(product measure.Subject, m measure.Measure) (d Decline, found bool) {
	const leastPercent, fewestDays = 10, periodDays / 2
	g := r.groupOf(product)
	d = Decline{ProductID: product.ID, Measure: m.String(), Period: measure.DaysEnding(r.lastDay(m, g), periodDays)}
	latest := r.table(quantityOf(m), g, d.Period)
	earliest := latest
	for i := range slices.Backward(d.ChangePercents[:]) {
		c := comparison{current: earliest, previous: r.table(quantityOf(m), g, before(earliest.span()))}
		ratio, given := c.ratio()
		if !given || percent(ratio) > -leastPercent {
			return d, false
		}
		d.ChangePercents[i], earliest = percent(ratio), c.previous
	}
	level := *earliest.value(0)
	d.ChangePercent = percent(*latest.value(0) / level)
	if m.IsSummed() {
		level /= periodDays
	}
	return d, level >= leastVolume && earliest.days(0) >= fewestDays
}
