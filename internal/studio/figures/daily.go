package figures

import (
	"cmp"
	"maps"
	"slices"

	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
)

// Day is one point of a chart.
type Day struct {
	Date  record.Date
	Value float64
}

// Series gives each measure's days that have a figure, oldest first. A product id of 0 is the whole portfolio.
func Series(tx *operation.Tx, productID int64, from, to record.Date) (map[string][]Day, error) {
	if err := tx.Caller.Require(false, tx.Engine.Schema.Resource("metric").Family); err != nil {
		return nil, err
	}
	var ids []int64
	if productID != 0 {
		ids = []int64{productID}
	}
	s, err := portfolioOf(tx, ids)
	if err != nil {
		return nil, err
	}
	p := period{dayOf(from), dayOf(to)}
	days, err := periods{p, p}.sumDays(tx, s)
	series := map[string][]Day{}
	for _, sum := range days {
		for m := range measures {
			if c := sum.cells[m]; c.rows > 0 && c.sum != overflowed {
				series[Measures[m]] = append(series[Measures[m]], Day{sum.day.date(), c.value(m)})
			}
		}
	}
	return series, err
}

type daySum struct {
	day   day
	cells dayCells
}

// sumDays adds the subjects up for each day, oldest first.
func (p periods) sumDays(tx *operation.Tx, s selection) ([]*daySum, error) {
	sums := map[day]*daySum{}
	var recent [256]*daySum // spares a look-up in the map for each subject's each day
	add := func(d day, cells *dayCells) {
		slot := &recent[uint(d)%uint(len(recent))]
		if *slot == nil || (*slot).day != d {
			if sums[d] == nil {
				sums[d] = &daySum{day: d}
			}
			*slot = sums[d]
		}
		sum := *slot
		for m := range cells {
			sum.cells[m].add(cells[m])
		}
	}
	err := p.read(tx, s, func(Subject) visitor { return add })
	return slices.SortedFunc(maps.Values(sums), func(a, b *daySum) int { return cmp.Compare(a.day, b.day) }), err
}
