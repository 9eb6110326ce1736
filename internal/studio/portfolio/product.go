package portfolio

import (
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/metrics"
)

// How many of each a product brings when it is read.
const (
	appsShown      = 20
	decisionsShown = 10
	tasksShown     = 15
)

func decorateProducts(tx *operation.Tx, records []record.Record, view operation.View) error {
	products := record.As[*model.Product](records)
	if err := addTaskCounts(tx, products); err != nil {
		return err
	}
	if err := addGrowth(tx, products); err != nil {
		return err
	}
	for _, p := range products {
		if view != operation.Read {
			p.Omitted = withheld(tx, "task", "metric")
			continue
		}
		p.Omitted = withheld(tx, "decision", "task", "metric")
		if err := addRelated(tx, p); err != nil {
			return err
		}
	}
	return nil
}

func addTaskCounts(tx *operation.Tx, products []*model.Product) error {
	if !visible(tx, "task") {
		return nil
	}
	ids := record.IDs(products)
	opened, err := countTasks(tx, ids, open)
	if err != nil {
		return err
	}
	late, err := countTasks(tx, ids, overdue(tx))
	for _, p := range products {
		p.OpenTaskCount, p.OverdueTaskCount = new(opened[p.ID]), new(late[p.ID])
	}
	return err
}

func addGrowth(tx *operation.Tx, products []*model.Product) error {
	if !visible(tx, "metric") {
		return nil
	}
	briefs, err := metrics.Briefs(tx, record.IDs(products))
	for _, p := range products {
		p.Growth = briefs[p.ID]
	}
	return err
}

func addRelated(tx *operation.Tx, p *model.Product) (err error) {
	own := where("t.product_id = ?", p.ID)
	var moreApps, moreDecisions, moreTasks int64
	p.Apps, moreApps, err = first[*model.App](tx, "app", own, "t.implementation_status = 'retired', t.id", appsShown)
	if err == nil && visible(tx, "decision") {
		p.Decisions, moreDecisions, err = first[*model.Decision](tx, "decision", own.and(standing), "t.id DESC", decisionsShown)
	}
	if err == nil && visible(tx, "task") {
		p.OpenTasks, moreTasks, err = first[*model.Task](tx, "task", own.and(open), mostImportantFirst(tx)+", t.due_at NULLS LAST, t.id", tasksShown)
	}
	p.LeftOut = new(moreApps + moreDecisions + moreTasks)
	return err
}
