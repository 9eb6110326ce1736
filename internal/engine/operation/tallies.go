package operation

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// tally is a group before it is named. Its key is an int64, a string or nil.
type tally struct {
	key   any
	count int64
	// sums has one for each summed field.
	sums []total
}

// total is a sum that carries what rounding drops, as SQLite's does.
type total struct {
	sum, dropped float64
	present      bool
}

func (t *tally) add(amounts []amount) {
	t.count++
	for at, a := range amounts {
		if !a.present {
			continue
		}
		into := &t.sums[at]
		larger, smaller := into.sum, a.value
		if math.Abs(larger) < math.Abs(smaller) {
			larger, smaller = smaller, larger
		}
		into.sum, into.present = larger+smaller, true
		into.dropped += larger - into.sum + smaller
	}
}

// tallies are groups that were counted outside the database, by their keys.
type tallies map[any]*tally

func (all tallies) of(key any, sums int) *tally {
	if all[key] == nil {
		all[key] = &tally{key: key, sums: make([]total, sums)}
	}
	return all[key]
}

// arranged has them in the order that grouper.arrangement gives the database.
func (all tallies) arranged(o order) []*tally {
	return slices.SortedFunc(maps.Values(all), func(a, b *tally) int {
		switch {
		case o.field == nil && a.count != b.count:
			return cmp.Compare(b.count, a.count)
		case a.key == nil:
			return 1
		case b.key == nil:
			return -1
		case o.field != nil && o.descending:
			a, b = b, a
		}
		if id, isID := a.key.(int64); isID {
			return cmp.Compare(id, b.key.(int64))
		}
		return cmp.Compare(a.key.(string), b.key.(string))
	})
}
