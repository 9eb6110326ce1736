// Package figures counts daily figures into summaries.
//
// Every summary reads rollups: each product's and app's days, already counted by the rules in count.go.
// A write refreshes the rollups that it affects in its own transaction.
package figures

import (
	"cmp"
	"math"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/record"
)

// measure is a place in stored rollups and undo data, so the order is fixed.
type measure int

const (
	installs measure = iota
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
func (m measure) isScore() bool { return m == rating || m == crashFree }

// measureSet has a bit for each measure.
type measureSet uint8

func (s measureSet) has(m measure) bool { return s&(1<<m) != 0 }

// figures are a row's measures, exactly: counts, millionths of revenue, and the bits of a score's float.
type figures struct {
	Has    measureSet
	Values [measures]int64
}

func figuresOf(m *model.Metric) (f figures) {
	for i, name := range Measures {
		f.set(measure(i), record.Get(m, name))
	}
	return f
}

// set takes a value from a model or a database driver, and ignores nil.
func (f *figures) set(m measure, value any) {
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
func (f figures) appendColumns(args []any) []any {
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

func (f figures) score(m measure) float64 { return math.Float64frombits(uint64(f.Values[m])) }

// with replaces some measures by another row's, present or not.
func (f figures) with(other figures, replaced measureSet) figures {
	for m := range measures {
		if replaced.has(m) {
			f.Values[m] = other.Values[m]
		}
	}
	f.Has = f.Has&^replaced | other.Has&replaced
	return f
}

func (f figures) differing(other figures) measureSet {
	set := f.Has ^ other.Has
	for m := range measures {
		if f.Values[m] != other.Values[m] {
			set |= 1 << m
		}
	}
	return set
}

// Subject is the product or app that figures are about.
type Subject struct {
	IsApp bool
	ID    int64
}

// Product is the subject for a product.
func Product(id int64) Subject { return Subject{ID: id} }

// App is the subject for an app.
func App(id int64) Subject { return Subject{IsApp: true, ID: id} }

func subjectOf(m *model.Metric) Subject {
	if m.MobileAppID != nil {
		return App(*m.MobileAppID)
	}
	return Product(*m.ProductID)
}

func (s Subject) kind() string {
	if s.IsApp {
		return kinds.App.String()
	}
	return kinds.Product.String()
}

// rollupKind is part of the stored format, so it does not follow the spec's names.
func (s Subject) rollupKind() string {
	if s.IsApp {
		return "app"
	}
	return "product"
}

func (s Subject) column() string {
	if s.IsApp {
		return kinds.Metric.MobileAppID.String()
	}
	return kinds.Metric.ProductID.String()
}

func (s Subject) compare(other Subject) int {
	return cmp.Or(cmp.Compare(other.rollupKind(), s.rollupKind()), cmp.Compare(s.ID, other.ID))
}

// day counts from 0001-01-01, the first date that a row can have.
type day int32

var (
	firstDate = record.Date("0001-01-01").Midnight()
	allTime   = period{0, dayOf("9999-12-31")}
)

func dayOf(date record.Date) day {
	const secondsPerDay = 24 * 60 * 60
	return day((date.Midnight().Unix() - firstDate.Unix()) / secondsPerDay)
}

func (d day) date() record.Date { return record.DateOf(firstDate.AddDate(0, 0, int(d))) }

// period includes both of its ends.
type period struct{ from, to day }

func daysEnding(last, length day) period { return period{max(0, last-length+1), max(0, last)} }

func (p period) length() day { return p.to - p.from + 1 }

func (p period) contains(d day) bool { return p.from <= d && d <= p.to }

// before is the period of the same length that ends the day before this one starts.
func (p period) before() period { return daysEnding(p.from-1, p.length()) }
