package metrics

import (
	"cmp"
	"slices"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/operation"
	"github.com/project-apps/project-apps/internal/store"
)

// The functions of this file check no scope. To them, nil product ids are all products, and an empty list is none.

const (
	growthDays = 28
	fallDays   = 7
	// fewestFallDays is how many days of each week must be comparable.
	fewestFallDays = 3
)

func lastDays(tx *operation.Tx, length day) periods {
	current := daysEnding(dayOf(tx.Today()), length)
	return periods{current, current.before()}
}

func productsOf(ids []int64) selection { return selection{allProducts: ids == nil, products: ids} }

// portfolioOf is productsOf for totals, where all products include the apps that have none.
func portfolioOf(tx *operation.Tx, ids []int64) (s selection, err error) {
	if s = productsOf(ids); s.allProducts {
		s.apps, err = idsOf(tx, "apps", "product_id IS NULL")
	}
	return s, err
}

// Growth compares the last 28 days with the 28 before, for the products together.
func Growth(tx *operation.Tx, productIDs []int64) (*model.Growth, error) {
	s, err := portfolioOf(tx, productIDs)
	if err != nil {
		return nil, err
	}
	p := lastDays(tx, growthDays)
	total, err := p.total(tx, s)
	return &model.Growth{
		From: p.current.from.date(), To: p.current.to.date(), Currency: tx.Caller.Workspace.Currency,
		Installs: total.trend(installs), ActiveUsers: total.trend(activeUsers), Revenue: total.revenueTrend(),
	}, err
}

func idsOf(tx *operation.Tx, table, condition string, args ...any) ([]int64, error) {
	return store.Column[int64](tx.Conn, "SELECT id FROM "+table+" WHERE workspace_id = ? AND "+condition, append([]any{tx.WorkspaceID()}, args...)...)
}

// Briefs is Growth for each product by itself, in short. A product without figures has no entry.
func Briefs(tx *operation.Tx, productIDs []int64) (map[int64]*model.GrowthBrief, error) {
	compared, err := lastDays(tx, growthDays).each(tx, productsOf(productIDs))
	briefs := make(map[int64]*model.GrowthBrief, len(compared))
	for product, c := range compared {
		brief := model.GrowthBrief{
			InstallsChangePercent: c.change(installs), ActiveUsersChangePercent: c.change(activeUsers),
			Revenue: c.current[revenue].amount(), RevenueChangePercent: c.change(revenue),
		}
		if c.current[installs].known() {
			brief.Installs = new(c.current[installs].exact.sum)
		}
		if brief != (model.GrowthBrief{}) {
			briefs[product.ID] = &brief
		}
	}
	return briefs, err
}

// Fall is a sharp fall in one measure of a product.
type Fall struct {
	ProductID int64
	Measure   string
	// Current and Previous are daily averages over the last Days days and over as many before them.
	Current, Previous float64
	ChangePercent     float64
	Days              int
}

// isSharp ignores small volumes, where a large share is a handful of people.
func isSharp(m measure, current, previous float64) bool {
	const leastVolume, leastShare, leastStars, leastCrashFreePoints = 10, 0.3, 0.3, 1
	switch drop := round(previous-current, 6); m {
	case rating:
		return drop >= leastStars
	case crashFree:
		return drop >= leastCrashFreePoints
	default:
		return previous >= leastVolume && round(drop/previous, 6) >= leastShare
	}
}

// fullDays compares only the days on which the most rows were counted, so that a store whose report
// is late does not look like a fall.
type fullDays struct {
	rows              int64
	current, previous tally
}

func (f *fullDays) add(m measure, c cell, current bool) {
	if c.rows > f.rows {
		*f = fullDays{rows: c.rows}
	}
	switch {
	case c.rows == 0 || c.rows < f.rows:
	case current:
		f.current.add(m, c)
	default:
		f.previous.add(m, c)
	}
}

// Falls compares the last 7 days with the 7 before. It orders by product, and puts a product's worst fall first.
func Falls(tx *operation.Tx, productIDs []int64) (falls []Fall, err error) {
	p := lastDays(tx, fallDays)
	products := map[int64]*[measures]fullDays{}
	err = p.read(tx, productsOf(productIDs), func(product Subject) visitor {
		weeks := products[product.ID]
		if weeks == nil {
			weeks = &[measures]fullDays{}
			products[product.ID] = weeks
		}
		return func(d day, cells *dayCells) {
			for m := range measures {
				weeks[m].add(m, cells[m], p.current.contains(d))
			}
		}
	})
	for id, weeks := range products {
		for m := range measures {
			current, previous := weeks[m].current, weeks[m].previous
			if min(current.days, previous.days) < fewestFallDays || !isSharp(m, current.mean(), previous.mean()) {
				continue
			}
			if change := changePercent(current, previous); change != nil {
				falls = append(falls, Fall{id, Measures[m], round(current.mean(), 2), round(previous.mean(), 2), *change, fallDays})
			}
		}
	}
	slices.SortStableFunc(falls, func(a, b Fall) int {
		return cmp.Or(cmp.Compare(a.ProductID, b.ProductID), cmp.Compare(a.ChangePercent, b.ChangePercent))
	})
	return falls, err
}
