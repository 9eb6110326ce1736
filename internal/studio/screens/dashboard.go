package screens

import (
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/surface/console"
)

type dashboardPage struct {
	// Steps is nil once the studio has settled in.
	Steps     *nextSteps
	Empty     bool
	Tiles     []tile
	Charts    board
	Attention attentionPage
	Health    []share
	Risks     []risk
	// RiskCount and DirectionCount include those that their panels have no room for.
	RiskCount, DirectionCount int64
	RisksURL                  string
	Statuses                  []share
	Directions                []share
	Changes                   []*console.Change
}

type tile struct {
	Label, URL, Tone string
	Count            int64
}

// share is one bar of a tally.
type share struct {
	Link         *console.Link
	Tone         string
	Count, Total int64
}

type risk struct {
	Link            *console.Link
	Health, Summary string
}

func showDashboard(r *console.Request) error {
	overview, err := console.Ask[*model.Overview](r.Ops, ops.Overview, nil)
	if err != nil {
		return err
	}
	apps, err := countApps(r)
	if err != nil {
		return err
	}
	page := dashboardPage{
		Empty: record.OrZero(overview.ProductCount) == 0, Tiles: tilesOf(r, overview, apps), Attention: attentionOf(r, overview.Attention),
		Health:     sharesOf(r, overview.Health, productsBy(r, kinds.Product.HealthStatus.String())),
		Statuses:   sharesOf(r, overview.ByStatus, productsBy(r, kinds.Product.PortfolioStatus.String())),
		Directions: sharesOf(r, overview.ByDirection, func(slug string) *console.Link { return r.Links.BySlug(r.Resource(kinds.Direction), slug) }),
		Risks:      record.Map(overview.Risks, func(at *model.Risk) risk { return risk{r.Links.Of(at.Product), at.HealthStatus, at.HealthSummary} }),
	}
	page.RiskCount = int64(len(page.Risks)) + record.OrZero(overview.RisksLeftOut)
	page.RisksURL = risksPath(r)
	page.DirectionCount = int64(len(page.Directions)) + record.OrZero(overview.DirectionsLeftOut)
	if page.Steps, err = nextStepsOf(r); err != nil {
		return err
	}
	if page.Charts, err = boardOf(r, scope{}); err != nil {
		return err
	}
	if page.Changes, err = r.History.Recent(nil); err != nil {
		return err
	}
	return r.Render("dashboard", console.Heading{Title: r.T("Dashboard"), About: r.Caller.Workspace.Name + " · " + r.Language.Day(r.Now)}, page)
}

func tilesOf(r *console.Request, overview *model.Overview, apps int64) []tile {
	tasks, all := record.OrZero(overview.Tasks), taskFilters{}
	products, allApps := r.Links.List(r.Resource(kinds.Product)), r.Links.List(r.Resource(kinds.App))
	return []tile{
		{products.Title, products.URL, "", record.OrZero(overview.ProductCount)},
		{allApps.Title, allApps.URL, "", apps},
		{r.T("Open tasks"), all.unfinished(r).path(r), "", tasks.Open},
		{r.T("Overdue"), all.overdue(r).and("sort", kinds.Task.DueAt.String()).path(r), "bad", tasks.Overdue},
		{r.T("Blocked##count"), all.and(kinds.Task.Status.String(), model.TaskStatusBlocked).path(r), "warn", tasks.Blocked},
	}
}

// risksPath lists the products that an overview counts as risks.
func risksPath(r *console.Request) string {
	active := []string{model.ProductPortfolioStatusNext, model.ProductPortfolioStatusCore, model.ProductPortfolioStatusMaintain}
	return console.WithQuery(productsBy(r, kinds.Product.PortfolioStatus.String())(strings.Join(active, ",")).URL,
		kinds.Product.HealthStatus.String(), model.ProductHealthStatusAtRisk+","+model.ProductHealthStatusWatch)
}

// productsBy links each value of a field to the products that have it.
func productsBy(r *console.Request, field string) func(string) *console.Link {
	products := r.Resource(kinds.Product)
	filters := r.Schema.OperationOn(products, schema.List).Input.Fields
	filter := filters[slices.IndexFunc(filters, func(f *schema.Field) bool { return f.Target == field })].Name
	return func(value string) *console.Link {
		return &console.Link{Title: r.Schema.Console.ValueLabel(value), URL: console.WithQuery(console.ListPath(products), filter, value)}
	}
}

func sharesOf(r *console.Request, tallies []*model.Tally, linkTo func(string) *console.Link) []share {
	var total int64
	for _, tally := range tallies {
		total += tally.Count
	}
	return record.Map(tallies, func(t *model.Tally) share {
		return share{linkTo(t.Name), r.Schema.Console.Tone(t.Name), t.Count, max(total, 1)}
	})
}
