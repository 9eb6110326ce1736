package operation

import (
	"cmp"
	"maps"
	"slices"
)

// tally is a group before it is named. Its key is an int64, a string or nil.
type tally struct {
	key   any
	count int64
	// sums has one for each summed field.
	sums []Total
}

func (t *tally) add(amounts []amount) {
	t.count++
	for at, a := range amounts {
		if a.present {
			t.sums[at].Add(a.value)
		}
	}
}

// tallies are groups that were counted outside the database, by their keys.
type tallies map[any]*tally

func (all tallies) of(key any, sums int) *tally {
	if all[key] == nil {
		all[key] = &tally{key: key, sums: make([]Total, sums)}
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
