// Package metrics stores daily figures. A write refreshes the rollups that it affects in its own transaction.
package metrics

import (
	"math"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// measure is a place in stored rollups and undo data, so the order is fixed.
type place int

const (
	installs place = iota
	activeUsers
	revenue
	rating
	crashFree
	measures
)

// Measures names the fields of a metric row that hold figures.
var Measures = [measures]string{
	installs: kinds.Metric.Installs.String(), activeUsers: kinds.Metric.ActiveUsers.String(), revenue: kinds.Metric.Revenue.String(),
	rating: kinds.Metric.Rating.String(), crashFree: kinds.Metric.CrashFree.String(),
}

var measureColumns = strings.Join(Measures[:], ", ")

// isScore tells the measures that are averaged over a day's rows from those that add up.
func (m place) isScore() bool { return m == rating || m == crashFree }

// measureSet has a bit for each measure.
type measureSet uint8

func (s measureSet) has(m place) bool { return s&(1<<m) != 0 }

// figures are a row's measures, exactly: counts, millionths of revenue, and the bits of a score's float.
type values struct {
	Has    measureSet
	Values [measures]int64
}

func figuresOf(m *model.Metric) (f values) {
	for i, name := range Measures {
		f.set(place(i), record.Get(m, name))
	}
	return f
}

// set takes a value from a model or a database driver, and ignores nil.
func (f *values) set(m place, value any) {
	switch value := value.(type) {
	case int64:
		f.Values[m] = value
	case record.Decimal:
		f.Values[m] = int64(value)
	case float64:
		f.Values[m] = int64(math.Float64bits(math.Abs(value))) // a score is never negative, but its zero can be
	default:
		return
	}
	f.Has |= 1 << m
}

// appendColumns adds the values for measureColumns.
func (f values) appendColumns(args []any) []any {
	for m := range measures {
		switch {
		case !f.Has.has(m):
			args = append(args, nil)
		case m.isScore():
			args = append(args, f.score(m))
		default:
			args = append(args, f.Values[m])
		}
	}
	return args
}

func (f values) score(m place) float64 { return math.Float64frombits(uint64(f.Values[m])) }

// with replaces some measures by another row's, present or not.
func (f values) with(other values, replaced measureSet) values {
	for m := range measures {
		if replaced.has(m) {
			f.Values[m] = other.Values[m]
		}
	}
	f.Has = f.Has&^replaced | other.Has&replaced
	return f
}

func (f values) differing(other values) measureSet {
	set := f.Has ^ other.Has
	for m := range measures {
		if f.Values[m] != other.Values[m] {
			set |= 1 << m
		}
	}
	return set
}

func subjectOf(m *model.Metric) measure.Subject {
	if m.MobileAppID != nil {
		return measure.App(*m.MobileAppID)
	}
	return measure.Product(*m.ProductID)
}

const million = 1e6
