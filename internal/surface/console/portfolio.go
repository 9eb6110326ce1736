package console

import (
	"cmp"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

const openTasksTitle = "Open tasks"

var openStatuses = []string{"open", "in-progress", "blocked"}

type dashboardPage struct {
	// Steps lead a workspace without products to its first one.
	Steps      []action
	Empty      bool
	Tiles      []tile
	Charts     []*chart
	Attention  attentionPage
	Health     []share
	Risks      []risk
	Statuses   []share
	Directions []share
	Changes    []*change
}

type tile struct {
	Label, URL, Tone string
	Count            int64
}

// share is one bar of a tally.
type share struct {
	Link         *link
	Tone         string
	Count, Total int64
}

type risk struct {
	Link            *link
	Health, Summary string
}

type attentionPage struct {
	Items          []attentionItem
	Total, LeftOut int64
}

type attentionItem struct {
	Severity, Kind, Reason string
	Link, Product          *link
}

func (v *visit) showDashboard() error {
	overview, err := ask[*model.Overview](v, "overview", nil)
	if err != nil {
		return err
	}
	products, tasks := *cmp.Or(overview.ProductCount, new(int64)), cmp.Or(overview.Tasks, &model.TaskCounts{})
	openTasks := withQuery("/tasks", "status", strings.Join(openStatuses, ","))
	page := dashboardPage{Empty: products == 0, Attention: v.attentionOf(overview.Attention), Tiles: []tile{
		{"Products", "/products", "", products},
		{openTasksTitle, openTasks, "", tasks.Open},
		{"Overdue", withQuery(openTasks, "due_at_to", string(overview.Today.AddDays(-1)), "sort", "due_at"), "bad", tasks.Overdue},
		{"Blocked", "/tasks?status=blocked", "warn", tasks.Blocked},
	}}
	page.Health = sharesOf(overview.Health, productsBy("health_status"))
	page.Statuses = sharesOf(overview.ByStatus, productsBy("status"))
	page.Directions = sharesOf(overview.ByDirection, func(slug string) *link { return v.linkBySlug("direction", slug) })
	page.Risks = record.Map(overview.Risks, func(r *model.Risk) risk { return risk{v.linkOf(r.Product), r.HealthStatus, r.HealthSummary} })
	if g := overview.Growth; g != nil {
		totals := &model.MetricsRow{Installs: g.Installs, ActiveUsers: g.ActiveUsers, Revenue: g.Revenue}
		if page.Charts, err = v.chartsOf(0, model.Period{From: g.From, To: g.To}, totals); err != nil {
			return err
		}
	}
	if page.Changes, _, err = v.changes(nil, "", historyShown); err != nil {
		return err
	}
	for _, name := range []string{"direction", "product"} {
		if r := v.schema.Resource(name); v.may(r, schema.Create) {
			page.Steps = append(page.Steps, action{Label: "New " + name, Icon: name, URL: newPath(r)})
		}
	}
	page.Steps = append(page.Steps, action{Label: "Connect an agent", Icon: "outside", URL: "/settings/connect"})
	return v.render("dashboard", heading{Title: "Dashboard", About: v.caller.Workspace.Name + " · " + v.now.Format("Monday, 2 January 2006")}, page)
}

func productsBy(filter string) func(string) *link {
	return func(name string) *link {
		return &link{Title: valueLabel(name), URL: withQuery("/products", filter, name)}
	}
}

func sharesOf(tallies []*model.Tally, name func(string) *link) []share {
	var total int64
	for _, tally := range tallies {
		total += tally.Count
	}
	return record.Map(tallies, func(t *model.Tally) share { return share{name(t.Name), tones[t.Name], t.Count, max(total, 1)} })
}

func (v *visit) attentionOf(a *model.Attention) attentionPage {
	return attentionPage{Total: a.Total, LeftOut: a.LeftOut, Items: record.Map(a.Items, func(item *model.AttentionItem) attentionItem {
		shown := attentionItem{Severity: item.Severity, Kind: item.Kind, Reason: item.Reason, Link: v.linkOf(item.Record)}
		if item.Record.Kind != "product" && item.ProductSlug != "" {
			shown.Product = v.linkBySlug("product", item.ProductSlug)
		}
		return shown
	})}
}

func (v *visit) showAttention() error {
	found, err := ask[*model.Attention](v, "attention", arguments("limit", "100"))
	if err != nil {
		return err
	}
	return v.render("attention", heading{Title: "Attention", About: "What needs action now, most urgent first."}, v.attentionOf(found))
}

func (v *visit) productCharts(productID int64) ([]*chart, error) {
	summary, err := ask[*model.MetricsSummary](v, "get_metrics_summary", arguments("product_id", id(productID)))
	if err != nil {
		return nil, err
	}
	return v.chartsOf(productID, *summary.Period, summary.Total)
}

func (v *visit) openTasksOf(product *model.Product) *table {
	tasks := record.Map(product.OpenTasks, func(task *model.Task) record.Record { return task })
	return v.tableOf(v.schema.Resource("task"), tasks, "product_id", "tags")
}

func installsOf(r record.Record) value {
	product, _ := r.(*model.Product)
	if product.Growth == nil || product.Growth.Installs == nil {
		return value{}
	}
	shown := number(humanize.Comma(*product.Growth.Installs))
	shown.Items = []value{growthOf(product.Growth.InstallsChangePercent)}
	return shown
}
