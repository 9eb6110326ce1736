package metrics

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/project-apps/project-apps/internal/operation"
	"github.com/project-apps/project-apps/internal/record"
)

// Point is one day of a chart.
type Point struct {
	Date  record.Date
	Value float64
}

// Daily gives one measure for each day that has a figure, oldest first.
func Daily(tx *operation.Tx, subject Subject, measureName string, from, to record.Date) (points []Point, err error) {
	if err := tx.Caller.Require(false, family); err != nil {
		return nil, err
	}
	m := measure(slices.Index(Measures[:], measureName))
	if m < 0 {
		return nil, fmt.Errorf("there is no measure %q", measureName)
	}
	p := period{dayOf(from), dayOf(to)}
	days, err := periods{p, p}.sumDays(tx, selectionOf(subject))
	for _, sum := range days {
		if c := sum.cells[m]; c.rows > 0 && c.sum != overflowed {
			points = append(points, Point{sum.day.date(), c.value(m)})
		}
	}
	return points, err
}

type daySum struct {
	day   day
	cells dayCells
}

// sumDays adds the subjects up for each day, oldest first.
func (p periods) sumDays(tx *operation.Tx, s selection) ([]*daySum, error) {
	sums := map[day]*daySum{}
	add := func(d day, cells *dayCells) {
		sum := sums[d]
		if sum == nil {
			sum = &daySum{day: d}
			sums[d] = sum
		}
		for m := range cells {
			sum.cells[m].add(cells[m])
		}
	}
	err := p.read(tx, s, func(Subject) visitor { return add })
	return slices.SortedFunc(maps.Values(sums), func(a, b *daySum) int { return cmp.Compare(a.day, b.day) }), err
}
