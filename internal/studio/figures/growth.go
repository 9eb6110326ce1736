package figures

import (
	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
)

// The functions of this file check no scope. To them, nil product ids are all products, and an empty list is none.

const growthDays = 28

func lastDays(tx *operation.Tx, length day) periods {
	current := daysEnding(dayOf(tx.Today()), length)
	return periods{current, current.before()}
}

func productsOf(ids []int64) selection { return selection{allProducts: ids == nil, products: ids} }

// portfolioOf is productsOf for totals, where all products include the apps that have none.
func portfolioOf(tx *operation.Tx, ids []int64) (s selection, err error) {
	if s = productsOf(ids); s.allProducts {
		s.apps, err = idsOf(tx, kinds.App, kinds.App.ProductID.IsNull())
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

// idsOf needs no scope, unlike a kind's own Select.
func idsOf(tx *operation.Tx, kind operation.Kind, where operation.Condition) (ids []int64, err error) {
	where = operation.Where("t.workspace_id = ?", tx.WorkspaceID()).And(where)
	err = tx.SQL().ORM().Table(kind.TableName()+" AS t").Where(where.SQL, where.Args...).Pluck("t.id", &ids).Error
	return ids, err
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
