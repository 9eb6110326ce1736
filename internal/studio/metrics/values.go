// Package metrics writes daily figures and exchange rates. Package figures reads them.
//
// One source has a row for each subject, day and currency. Single rows go through the pipeline and its rules; a Batch
// writes many past it. Both leave a day as currencies.go says.
package metrics

import (
	"cmp"
	"iter"
	"math"
	"math/bits"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// measureSet has a bit for each measure.
type measureSet uint64

const allMeasures measureSet = 1<<measure.Count - 1

var (
	moneyMeasures  = allMeasures.where(measure.Measure.IsMoney)
	measureColumns = `"` + strings.Join(MeasureNames(), `", "`) + `"`
)

// MeasureNames lists the fields of a row that hold figures.
func MeasureNames() []string { return allMeasures.names() }

func only(m measure.Measure) measureSet { return 1 << m }

func (s measureSet) has(m measure.Measure) bool { return s&only(m) != 0 }

func (s measureSet) first() measure.Measure { return measure.Measure(bits.TrailingZeros64(uint64(s))) }

func (s measureSet) all() iter.Seq[measure.Measure] {
	return func(yield func(measure.Measure) bool) {
		for rest := s; rest != 0; rest &= rest - 1 {
			if !yield(rest.first()) {
				return
			}
		}
	}
}

func (s measureSet) where(wanted func(measure.Measure) bool) (chosen measureSet) {
	for m := range s.all() {
		if wanted(m) {
			chosen |= only(m)
		}
	}
	return chosen
}

func (s measureSet) names() (names []string) {
	for m := range s.all() {
		names = append(names, m.String())
	}
	return names
}

// values are a row's figures, exactly: counts, millionths of money, and the bits of a float.
type values struct {
	has  measureSet
	held [measure.Count]int64
}

func valuesOf(row *model.Metric) (v values) {
	for m := range allMeasures.all() {
		v.set(m, record.Get(row, m.String()))
	}
	return v
}

// valuesIn reads the measures that some arguments give or empty.
func valuesIn(args *wire.Object) (sent measureSet, v values) {
	for m := range allMeasures.all() {
		if value, isSent := args.Get(m.String()); isSent {
			sent |= only(m)
			v.set(m, value)
		}
	}
	return sent, v
}

// set takes a value from a model or a database driver, and ignores nil.
func (v *values) set(m measure.Measure, value any) {
	switch value := value.(type) {
	case int64:
		v.held[m] = value
	case record.Decimal:
		v.held[m] = int64(value)
	case float64:
		if v.held[m] = int64(math.Float64bits(value)); value == 0 {
			v.held[m] = 0 // minus zero is zero
		}
	default:
		return
	}
	v.has |= only(m)
}

func isFloat(m measure.Measure) bool { return measure.All[m].Type == schema.Float }

// column is a measure's value for the database.
func (v *values) column(m measure.Measure) any {
	switch {
	case !v.has.has(m):
		return nil
	case isFloat(m):
		return math.Float64frombits(uint64(v.held[m]))
	}
	return v.held[m]
}

// appendColumns adds the values for measureColumns.
func (v *values) appendColumns(args []any) []any {
	for m := range allMeasures.all() {
		args = append(args, v.column(m))
	}
	return args
}

// add adds another row's figure to this one's, and gives the sum in the measure's own unit.
func (v *values) add(m measure.Measure, other values) float64 {
	if isFloat(m) {
		sum := math.Float64frombits(uint64(v.held[m])) + math.Float64frombits(uint64(other.held[m]))
		v.set(m, sum)
		return sum
	}
	v.set(m, v.held[m]+other.held[m])
	if m.IsMoney() {
		return record.Decimal(v.held[m]).Float()
	}
	return float64(v.held[m])
}

// with replaces some measures by another row's, present or not.
func (v values) with(other values, replaced measureSet) values {
	for m := range replaced.all() {
		v.held[m] = other.held[m]
	}
	v.has = v.has&^replaced | other.has&replaced
	return v
}

func (v values) without(removed measureSet) values { return v.with(values{}, removed) }

func (v values) differing(other values) measureSet {
	return v.has ^ other.has | allMeasures.where(func(m measure.Measure) bool { return v.held[m] != other.held[m] })
}

// Stream is what one source says about one subject.
type Stream struct {
	Source  int64
	Subject measure.Subject
}

func streamOf(row *model.Metric) Stream {
	if row.MobileAppID != nil {
		return Stream{row.SourceID, measure.App(*row.MobileAppID)}
	}
	return Stream{row.SourceID, measure.Product(*row.ProductID)}
}

func (s Stream) compare(other Stream) int {
	return cmp.Or(cmp.Compare(s.Source, other.Source), cmp.Compare(other.Subject.Kind(), s.Subject.Kind()), cmp.Compare(s.Subject.ID, other.Subject.ID))
}

// key names a stream's day, which has a row for each currency.
type key struct {
	Stream
	Day measure.Day
}

func keyOf(row *model.Metric) key { return key{streamOf(row), measure.DayOf(row.Date)} }

// runs yields each stretch of items that have the same key.
func runs[Item any, Key comparable](items []Item, keyOf func(Item) Key) iter.Seq2[Key, []Item] {
	return func(yield func(Key, []Item) bool) {
		for rest := items; len(rest) > 0; {
			key, end := keyOf(rest[0]), 1
			for end < len(rest) && keyOf(rest[end]) == key {
				end++
			}
			if !yield(key, rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}
