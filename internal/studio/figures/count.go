package figures

import (
	"cmp"
	"math"
	"slices"

	"github.com/project-apps/project-apps/gen/model"
)

// precedence is how a source's figures count. A lower one goes first.
type precedence int8

const (
	storeSource precedence = iota
	adsSource
	manualSource
	analyticsSource
)

var precedenceOf = map[string]precedence{
	model.SourceKindAppStore: storeSource, model.SourceKindGooglePlay: storeSource, model.SourceKindAds: adsSource,
	model.SourceKindManual: manualSource, model.SourceKindAnalytics: analyticsSource,
}

// report is a metric row of one product or of its apps.
type report struct {
	figures
	day        day
	precedence precedence
	source     int64
	// app is 0 in the product's own row.
	app int64
	// counted has the measures that the last call of count took from this row.
	counted measureSet
}

func (r *report) cell(m measure) cell {
	if m.isScore() {
		return cell{int64(math.Round(r.score(m) * million)), 1}
	}
	return cell{r.Values[m], 1}
}

// compare gives the order that count needs: by day, precedence and source, a product's own row first.
func (r report) compare(other report) int {
	return cmp.Or(cmp.Compare(r.day, other.day), cmp.Compare(r.precedence, other.precedence),
		cmp.Compare(r.source, other.source), cmp.Compare(r.app, other.app))
}

// count applies the rules to the ordered reports of one day, for each measure by itself:
//   - within a source, the product's own row stands in for its apps' rows;
//   - stores add up, and ads add revenue only;
//   - any other source counts only for what no source before it has covered.
func count(reports []report) (counted dayCells) {
	for m := range measures {
		var apps []int64
		var ownSource int64 // the last source whose row for the whole product was counted
		for i := range reports {
			r := &reports[i]
			switch r.counted &^= 1 << m; {
			case !r.Has.has(m), r.precedence == adsSource && m != revenue, r.source == ownSource:
				continue
			case r.precedence >= manualSource && (ownSource != 0 || r.app == 0 && len(apps) > 0 || slices.Contains(apps, r.app)):
				continue
			case r.app == 0:
				ownSource = r.source
			default:
				apps = append(apps, r.app)
			}
			r.counted |= 1 << m
			counted[m].add(r.cell(m))
		}
	}
	return counted
}

const million = 1e6

// cell is one measure on one day. Revenue and scores are in millionths, so that sums are exact.
type cell struct {
	sum int64
	// rows is how many were counted. With none, the day has no figure.
	rows int64
}

type dayCells [measures]cell

// overflowed stands for a sum that is too large to hold, and stays so whatever is added.
const overflowed = math.MaxInt64

func (c *cell) add(other cell) {
	sum := c.sum + other.sum
	if c.sum == overflowed || other.sum == overflowed || (sum > c.sum) != (other.sum > 0) {
		sum = overflowed
	}
	c.sum, c.rows = sum, c.rows+other.rows
}

// value is the day's figure in the measure's own unit.
func (c cell) value(m measure) float64 {
	switch {
	case m.isScore():
		return float64(c.sum) / million / float64(c.rows)
	case m == revenue:
		return float64(c.sum) / million
	}
	return float64(c.sum)
}
