package portfolio

import (
	"database/sql"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/search"
)

// The values of portfolio_status and health_status that rules depend on.
const (
	core     = "core"
	frozen   = "frozen"
	archived = "archived"
	atRisk   = "at-risk"
	onWatch  = "watch"
)

// product is as much of a product as summaries need.
type product struct {
	id, directionID            int64
	slug, name, status, health string
	hasNextStep                bool
}

func (p *product) active() bool { return p.status != frozen && p.status != archived }

func (p *product) link() *model.RecordLink {
	return &model.RecordLink{Kind: "product", ID: p.id, Slug: p.slug, Title: search.Shorten(p.name)}
}

// selection is the part of the portfolio that a filter names. It is made whatever the caller's scopes
// are, so whoever shows more of a product than its id and slug checks them.
type selection struct {
	tx                     *operation.Tx
	directionID, productID int64
	status                 string
	products               []*product
	byID                   map[int64]*product
}

func selectProducts(tx *operation.Tx, filter ops.OverviewInput) (s *selection, err error) {
	s = &selection{tx: tx, status: filter.Status, byID: map[int64]*product{}}
	if s.directionID, err = idOf(tx, "direction", filter.DirectionSlug); err != nil {
		return nil, err
	}
	if s.productID, err = idOf(tx, "product", filter.ProductSlug); err != nil {
		return nil, err
	}
	// This filter would tell a product's status to a caller who may not read it.
	if s.status != "" {
		if err := tx.Caller.Require(false, tx.Engine.Schema.Resource("product").Family); err != nil {
			return nil, err
		}
	}
	wanted := where("TRUE")
	if s.directionID != 0 {
		wanted = wanted.and(where("t.direction_id = ?", s.directionID))
	}
	if s.productID != 0 {
		wanted = wanted.and(where("t.id = ?", s.productID))
	}
	if s.status != "" {
		wanted = wanted.and(where("t.portfolio_status = ?", s.status))
	}
	clauses, args := from(tx, "product", wanted)
	const columns = "id, direction_id, slug, name, portfolio_status, health_status, trim(coalesce(next_step, '')) <> ''"
	return s, tx.SQL().Each("SELECT "+columns+clauses+" ORDER BY id", args, func(rows *sql.Rows) error {
		p := &product{}
		err := rows.Scan(&p.id, &p.directionID, &p.slug, &p.name, &p.status, &p.health, &p.hasNextStep)
		s.products, s.byID[p.id] = append(s.products, p), p
		return err
	})
}

func idOf(tx *operation.Tx, kind, slug string) (int64, error) {
	if slug == "" {
		return 0, nil
	}
	found, err := tx.Find(kind, 0, slug)
	if err != nil {
		return 0, err
	}
	return found.Base().ID, nil
}

func (s *selection) whole() bool { return s.directionID == 0 && s.productID == 0 && s.status == "" }

func everyProduct(*product) bool { return true }

func (s *selection) ids(keep func(*product) bool) []int64 {
	ids := []int64{}
	for _, p := range s.products {
		if keep(p) {
			ids = append(ids, p.id)
		}
	}
	return ids
}

// narrowed lists the selected products, or gives nil for the whole workspace.
func (s *selection) narrowed() []int64 {
	if s.whole() {
		return nil
	}
	return s.ids(everyProduct)
}

// linkedTo matches the tasks, decisions or apps of some of the selected products.
func (s *selection) linkedTo(keep func(*product) bool) condition {
	return among(s.tx, "t.product_id", s.ids(keep))
}

// unlinked matches the selected tasks, decisions or apps that have no product, if the filter allows any.
func (s *selection) unlinked() []condition {
	switch none := where("t.product_id IS NULL"); {
	case s.whole():
		return []condition{none}
	case s.productID == 0 && s.status == "":
		return []condition{none.and(where("t.direction_id = ?", s.directionID))}
	}
	return nil
}

// parts is linkedTo with unlinked. They stay apart because an OR would keep the databases off their indexes.
func (s *selection) parts(keep func(*product) bool) []condition {
	return append(s.unlinked(), s.linkedTo(keep))
}
