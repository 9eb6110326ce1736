package figures

import (
	"maps"
	"slices"

	"github.com/project-apps/project-apps/internal/studio/measure"
)

// weighing is one way to weigh the subjects of an average in one period.
type weighing struct {
	sum, weight float64
	// lacking is set once a subject has no such weight.
	lacking bool
}

// addAverages weighs each subject's mean by the first of the measure's weights that all of them have, or else equally.
func (r *Reader) addAverages(t *table, shares []*share) {
	bySubject := groupBy(shares, func(s *share) measure.Subject { return s.subject })
	var weights []*table
	for _, name := range measure.All[t.measure].Measure.WeightedBy {
		if m, found := measure.Find(name); found && len(bySubject) > 1 {
			weights = append(weights, newTable(m, t.periods...))
		}
	}
	ways := len(weights) + 1 // the last is equally
	weighings := make([]weighing, len(t.periods)*ways)
	own := newTable(t.measure, t.periods...)
	for _, subject := range slices.SortedFunc(maps.Keys(bySubject), measure.Subject.Compare) {
		own.clear()
		if own.addShares(bySubject[subject]); own.figureDays == nil {
			continue
		}
		t.figureDays = t.figureDays.union(own.figureDays)
		for _, weight := range weights {
			weight.clear()
			weight.addShares(r.groupOf(subject)(weight.measure))
		}
		for i := range own.cells {
			c := &own.cells[i]
			if c.figures == 0 {
				continue
			}
			t.cells[i].figures += c.figures
			mean, ofPeriod := c.sum.float()/float64(c.figures), weighings[i*ways:][:ways]
			for way, weight := range weights {
				if weight.cells[i].figures == 0 {
					ofPeriod[way].lacking = true
				} else {
					ofPeriod[way].add(mean, weight.unrounded(i))
				}
			}
			ofPeriod[ways-1].add(mean, 1)
		}
	}
	for i := range t.cells {
		ofPeriod := weighings[i*ways:][:ways]
		if way := slices.IndexFunc(ofPeriod, func(w weighing) bool { return !w.lacking && w.weight > 0 }); way >= 0 {
			t.cells[i].mean = ofPeriod[way].sum / ofPeriod[way].weight
		}
	}
}

func (w *weighing) add(mean, weight float64) { w.sum, w.weight = w.sum+mean*weight, w.weight+weight }
