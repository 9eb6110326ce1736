package figures

import (
	"bytes"
	"cmp"
	"slices"
	"sort"

	"github.com/project-apps/project-apps/internal/studio/measure"
)

// rateDays is how many days after its date a rate still serves.
const rateDays = 35

// rates convert money to the workspace's currency.
type rates struct {
	target currency
	// stored has each pair's rates, oldest first.
	stored map[pair][]datedRate
	// routes keeps what routesFrom has found.
	routes map[currency][]route
	// blocks keeps the rates that have been worked out.
	blocks map[rateKey]*[blockDays]dayRate
}

type pair struct{ base, quote currency }

type datedRate struct {
	day   day
	value float64
}

type rateKey struct {
	from  currency
	block int64
}

// dayRate is how much of the workspace's currency one of another buys on a day. It is 0 if no rate of any age exists.
type dayRate struct {
	value float64
	// serves is false for a rate that is too old, or later than the day.
	serves bool
}

func (r *Reader) loadRates() *rates {
	stored, err := readRateRollups(r.tx)
	r.keep(err)
	return &rates{target: r.target, stored: stored, routes: map[currency][]route{}, blocks: map[rateKey]*[blockDays]dayRate{}}
}

// eitherWay gives a pair's rates with its reverse's, inverted. On the same day, its own wins.
func (r *rates) eitherWay(base, quote currency) []datedRate {
	both := slices.Clone(r.stored[pair{base, quote}])
	for _, rate := range r.stored[pair{quote, base}] {
		both = append(both, datedRate{rate.day, 1 / rate.value})
	}
	slices.SortStableFunc(both, func(a, b datedRate) int { return cmp.Compare(a.day, b.day) })
	return slices.CompactFunc(both, func(a, b datedRate) bool { return a.day == b.day })
}

// ofBlock gives a currency's rate for each day of a block.
func (r *rates) ofBlock(from currency, block int64) *[blockDays]dayRate {
	key := rateKey{from, block}
	if r.blocks[key] != nil {
		return r.blocks[key]
	}
	routes, found := r.routesFrom(from), &[blockDays]dayRate{}
	for i := range found {
		on := daysOfBlock(block).From + day(i)
		if found[i] = (dayRate{bestRate(routes, on, false), true}); found[i].value == 0 {
			found[i] = dayRate{bestRate(routes, on, true), false}
		}
	}
	r.blocks[key] = found
	return found
}

// route is the rates of one pair, or of the two pairs that cross through a third currency.
type route [][]datedRate

// routesFrom lists the ways from a currency to the workspace's: the pair itself, and then by the third currency's code.
func (r *rates) routesFrom(from currency) []route {
	routes, known := r.routes[from]
	if known {
		return routes
	}
	if own := r.eitherWay(from, r.target); own != nil {
		routes = append(routes, route{own})
	}
	var thirds []currency
	for p := range r.stored {
		if p.base == from {
			thirds = append(thirds, p.quote)
		} else if p.quote == from {
			thirds = append(thirds, p.base)
		}
	}
	slices.SortFunc(thirds, func(a, b currency) int { return bytes.Compare(a[:], b[:]) })
	for _, third := range slices.Compact(thirds) {
		if second := r.eitherWay(third, r.target); second != nil && third != from && third != r.target {
			routes = append(routes, route{r.eitherWay(from, third), second})
		}
	}
	r.routes[from] = routes
	return routes
}

// bestRate takes the pair's own rate, or else the cross whose older rate is newest. It is 0 if there is none.
func bestRate(routes []route, on day, anyAge bool) (best float64) {
	newest := day(-1)
	for _, legs := range routes {
		value, oldest := 1.0, measure.AllTime.To
		for _, leg := range legs {
			after := sort.Search(len(leg), func(i int) bool { return leg[i].day > on })
			rate := leg[max(after-1, 0)]
			if !anyAge && (after == 0 || on-rate.day > rateDays) {
				rate.value = 0
			}
			value, oldest = value*rate.value, min(oldest, rate.day)
		}
		if value > 0 && len(legs) == 1 {
			return value
		} else if value > 0 && oldest > newest {
			best, newest = value, oldest
		}
	}
	return best
}

// needsRate reports whether a track holds money in another currency than the workspace's.
func (r *Reader) needsRate(t *track) bool {
	return t.currency != noCurrency && t.currency != r.target
}

// ratedDays are those on which a rate serves a currency.
func (r *rates) ratedDays(from currency) (rated days) {
	for _, legs := range r.routesFrom(from) {
		served := days{measure.AllTime}
		for _, leg := range legs {
			var ofLeg days
			for _, rate := range leg {
				ofLeg.add(between(rate.day, rate.day+rateDays))
			}
			served = served.intersect(ofLeg)
		}
		rated = rated.union(served)
	}
	return rated
}
