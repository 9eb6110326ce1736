package figures

import (
	"cmp"
	"slices"

	"github.com/project-apps/project-apps/internal/studio/measure"
)

const (
	fallDays = 7
	// fewestFallDays is how many days of each week a stream needs to be compared.
	fewestFallDays = 3
	// leastVolume is the daily figure below which a large share is a handful of people.
	leastVolume = 10
)

// Fall is a sharp fall in one measure of a product.
type Fall struct {
	ProductID int64
	Measure   string
	// Current and Previous are daily averages over the last Days days and over as many before them.
	Current, Previous float64
	ChangePercent     float64
	Days              int
}

// Falls compares each product's last 7 days with the 7 before. It orders by product, and puts a product's worst fall first.
func (r *Reader) Falls() (falls []Fall, err error) {
	week := measure.DaysEnding(r.today, fallDays)
	for _, m := range append(slices.Clone(growthMeasures), measure.Rating, measure.CrashFree) {
		t := newTable(m, before(week), week)
		for top, shares := range r.column(m).countTops().byTop {
			if top.IsApp {
				continue
			}
			if previous, current := likeWithLike(t, shares); isSharp(m, current, previous) {
				falls = append(falls, Fall{top.ID, m.String(), round(current, 2), round(previous, 2), percent(current / previous), fallDays})
			}
		}
	}
	slices.SortStableFunc(falls, func(a, b Fall) int {
		return cmp.Or(cmp.Compare(a.ProductID, b.ProductID), cmp.Compare(a.ChangePercent, b.ChangePercent))
	})
	return falls, r.err
}

// likeWithLike gives a product's daily averages in a table's two weeks, from the streams that are present in both, so that
// a late report, a launch or a retirement neither looks like a fall nor hides one. Without any, both are 0.
func likeWithLike(t *table, shares []*share) (previous, current float64) {
	var compared float64
	for _, s := range shares {
		previousDays, currentDays := s.counted.count(t.periods[0]), s.counted.count(t.periods[1])
		if min(previousDays, currentDays) < fewestFallDays {
			continue
		}
		t.clear()
		t.addAmounts(s)
		previous += t.cells[0].atAnyRate() / unitOf(t.measure) / float64(previousDays)
		current += t.cells[1].atAnyRate() / unitOf(t.measure) / float64(currentDays)
		compared++
	}
	if t.measure.IsAverage() && compared > 0 {
		return previous / compared, current / compared
	}
	return previous, current
}

func isSharp(m measure.Measure, current, previous float64) bool {
	const leastShare, leastStars, leastCrashFreePoints = 0.3, 0.3, 1
	switch drop := round(previous-current, 6); m {
	case measure.Rating:
		return drop >= leastStars
	case measure.CrashFree:
		return drop >= leastCrashFreePoints
	default:
		return previous >= leastVolume && round(drop/previous, 6) >= leastShare
	}
}
