package figures

import (
	"bytes"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// rateDays is how many days after its date a rate still serves.
const rateDays = 35

// rates convert money to the workspace's currency.
type rates struct {
	target currency
	// pairs has each pair of currencies both ways round, with one rate for a day, oldest first.
	pairs map[currency]map[currency][]datedRate
	// blocks keeps the rates that have been worked out.
	blocks map[rateKey]*[blockDays]dayRate
}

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
	all := &rates{target: currencyOf(r.currency()), pairs: map[currency]map[currency][]datedRate{}, blocks: map[rateKey]*[blockDays]dayRate{}}
	k := kinds.ExchangeRate
	query := fmt.Sprintf("SELECT %q, %q, %q, %q FROM %s WHERE workspace_id = ? ORDER BY %[1]q", k.Date, k.Base, k.Quote, k.Rate, k.TableName())
	var row model.ExchangeRate
	r.keep(r.tx.SQL().Each(query, []any{r.tx.WorkspaceID()}, func(rows *sql.Rows) error {
		if err := rows.Scan(&row.Date, &row.Base, &row.Quote, &row.Rate); err != nil {
			return err
		}
		on, base, quote := measure.DayOf(row.Date), currencyOf(row.Base), currencyOf(row.Quote)
		all.add(base, quote, datedRate{on, row.Rate}, false)
		all.add(quote, base, datedRate{on, 1 / row.Rate}, true)
		return nil
	}))
	return all
}

// add takes rates in the order of their days. On the same day, one that needs no inverting wins.
func (r *rates) add(from, to currency, rate datedRate, inverted bool) {
	if r.pairs[from] == nil {
		r.pairs[from] = map[currency][]datedRate{}
	}
	known := r.pairs[from][to]
	if last := len(known) - 1; last < 0 || known[last].day != rate.day {
		r.pairs[from][to] = append(known, rate)
	} else if !inverted {
		known[last] = rate
	}
}

// ofBlock gives a currency's rate for each day of a block.
func (r *rates) ofBlock(from currency, block int64) *[blockDays]dayRate {
	key := rateKey{from, block}
	if r.blocks[key] != nil {
		return r.blocks[key]
	}
	routes, found := r.routes(from), &[blockDays]dayRate{}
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

// routes lists the ways from a currency to the workspace's: the pair itself, and then by the third currency's code.
func (r *rates) routes(from currency) (routes []route) {
	if own := r.pairs[from][r.target]; own != nil {
		routes = append(routes, route{own})
	}
	for _, third := range slices.SortedFunc(maps.Keys(r.pairs[from]), func(a, b currency) int { return bytes.Compare(a[:], b[:]) }) {
		if second := r.pairs[third][r.target]; second != nil && third != from && third != r.target {
			routes = append(routes, route{r.pairs[from][third], second})
		}
	}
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
	return t.currency != noCurrency && t.currency != currencyOf(r.currency())
}

// unrated gives those of some days on which no rate serves a currency.
func (r *rates) unrated(from currency, among days) (unrated days) {
	routes := r.routes(from)
	for _, run := range among {
		for on := run.From; on <= run.To; on++ {
			if bestRate(routes, on, false) == 0 {
				unrated.add(between(on, on))
			}
		}
	}
	return unrated
}
