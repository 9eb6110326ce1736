package portfolio

import (
	"cmp"
	"database/sql"
	"slices"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/search"
	"github.com/project-apps/project-apps/internal/studio/metrics"
)

// How many of each an overview shows.
const (
	directionsShown = 20
	risksShown      = 10
	attentionShown  = 10
)

// Overview sums up the selected products.
func (handlers) Overview(tx *operation.Tx, in ops.OverviewInput) (*model.Overview, error) {
	s, err := selectProducts(tx, in)
	if err != nil {
		return nil, err
	}
	return s.overview()
}

func (s *selection) overview() (*model.Overview, error) {
	attention, totals, err := s.attention(attentionShown)
	if err != nil {
		return nil, err
	}
	o := &model.Overview{Today: s.tx.Today(), Attention: attention, Omitted: append(withheld(s.tx, "direction"), attention.Omitted...)}
	if visible(s.tx, "product") {
		o.ProductCount = new(int64(len(s.products)))
		o.Health = s.tally("health_status", func(p *product) string { return p.health })
		o.ByStatus = s.tally("portfolio_status", func(p *product) string { return p.status })
		if err = s.addDirections(o); err == nil {
			err = s.addRisks(o)
		}
	}
	if err == nil && visible(s.tx, "task") {
		o.Tasks, err = s.taskCounts(totals[overdueTask])
	}
	if err == nil && visible(s.tx, "metric") {
		o.Growth, err = metrics.Growth(s.tx, s.narrowed())
	}
	return o, err
}

// tally counts the products by each value of an enum that any of them has, in the spec's order.
func (s *selection) tally(field string, valueOf func(*product) string) []*model.Tally {
	tallies := []*model.Tally{}
	for _, value := range s.tx.Engine.Schema.Resource("product").Record.Field(field).Enum {
		if ids := s.ids(func(p *product) bool { return valueOf(p) == value }); len(ids) > 0 {
			tallies = append(tallies, &model.Tally{Name: value, Count: int64(len(ids))})
		}
	}
	return tallies
}

func (s *selection) addDirections(o *model.Overview) error {
	counts := map[int64]int64{}
	for _, p := range s.products {
		counts[p.directionID]++
	}
	tallies := []*model.Tally{}
	err := s.tx.SQL().Each("SELECT id, slug FROM directions WHERE workspace_id = ?", []any{s.tx.WorkspaceID()}, func(rows *sql.Rows) error {
		var id int64
		var slug string
		err := rows.Scan(&id, &slug)
		if counts[id] > 0 {
			tallies = append(tallies, &model.Tally{Name: slug, Count: counts[id]})
		}
		return err
	})
	slices.SortFunc(tallies, func(a, b *model.Tally) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Name, b.Name)) })
	o.ByDirection = tallies[:min(directionsShown, len(tallies))]
	o.DirectionsLeftOut = new(int64(len(tallies) - len(o.ByDirection)))
	return err
}

func (s *selection) addRisks(o *model.Overview) error {
	ids := s.ids(func(p *product) bool { return p.active() && (p.health == atRisk || p.health == onWatch) })
	const worstFirst = "t.health_status <> 'at-risk', t.portfolio_status <> 'core', t.id"
	products, rest, err := first[*model.Product](s.tx, "product", among(s.tx, "t.id", ids), worstFirst, risksShown)
	o.RisksLeftOut = &rest
	o.Risks = record.Map(products, func(p *model.Product) *model.Risk {
		return &model.Risk{
			Product: linkTo(s.tx, p), HealthStatus: p.HealthStatus,
			HealthSummary: search.Shorten(record.Text(p, "health_summary")), Owner: search.Shorten(record.Text(p, "owner")),
		}
	})
	return err
}

// taskCounts takes the overdue tasks that attention has counted, which leaves those of inactive products.
func (s *selection) taskCounts(raisedAsOverdue int64) (counts *model.TaskCounts, err error) {
	parts := []condition{where("TRUE")}
	if !s.whole() {
		parts = s.parts(everyProduct)
	}
	counts = &model.TaskCounts{}
	if counts.Open, err = count(s.tx, "task", moving, parts...); err != nil {
		return nil, err
	}
	if counts.Blocked, err = count(s.tx, "task", blocked, parts...); err != nil {
		return nil, err
	}
	counts.Open += counts.Blocked
	counts.Overdue, err = count(s.tx, "task", overdue(s.tx), s.linkedTo(func(p *product) bool { return !p.active() }))
	counts.Overdue += raisedAsOverdue
	return counts, err
}
