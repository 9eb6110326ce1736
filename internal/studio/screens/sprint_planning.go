package screens

import (
	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/surface/console"
)

type planningPage struct {
	Path, Query        string
	Planned            *console.Panel
	Unplanned, Backlog *console.Panel
	Load               *workload
}

// showPlanning sets a sprint's open tasks beside those that are in no sprint.
func showPlanning(r *console.Request) error {
	found, err := r.Ops.Find(r.Resource(kinds.Sprint), r.HTTP.PathValue("id"))
	if err != nil {
		return err
	}
	sprint, _ := found.(*model.Sprint)
	if sprint.Status == model.SprintStatusClosed {
		return fault.New(fault.Conflict, lang.M("This sprint is closed, so there is nothing to plan."), lang.M("Plan another sprint, or change this one's status."))
	}
	status, sprintID := kinds.Task.Status.String(), kinds.Task.SprintID.String()
	page := planningPage{Path: r.HTTP.URL.Path, Query: r.HTTP.FormValue("query")}
	free := byPriority.and(schema.Missing, referenceOf(kinds.Task.SprintID), "query", page.Query)
	if sprint.ProductID != nil {
		free = free.and(kinds.Task.ProductID.String(), console.ID(*sprint.ProductID))
	}
	p := planner{r, sprint}
	if page.Planned, err = p.panel(r.T("Open in this sprint"), tasksIn(sprint).unfinished(r).and("sort", "-updated_at"), sprintID, ""); err != nil {
		return err
	}
	if page.Unplanned, err = p.panel(r.T("Open, in no sprint"), free.unfinished(r), tasksIn(sprint)...); err != nil {
		return err
	}
	// A task in the backlog is not counted as work, so planning it also opens it.
	opened := tasksIn(sprint).and(status, model.TaskStatusOpen)
	if page.Backlog, err = p.panel(r.T("Backlog##tasks"), free.and(status, model.TaskStatusBacklog), opened...); err != nil {
		return err
	}
	if page.Load, err = workloadOf(r, sprint); err != nil {
		return err
	}
	return r.Render("planning", console.Heading{
		Title: r.T("Planning"), Trail: []*console.Link{r.Links.List(r.Resource(kinds.Sprint)), r.Links.To(sprint)},
		Actions: append([]console.Action{{Label: r.T("Board"), Icon: "board", URL: tasksIn(sprint).boardPath(r)}}, startOf(r, sprint)...),
	}, page)
}

type planner struct {
	request *console.Request
	sprint  *model.Sprint
}

// panel shows tasks with their estimates, each with a button that makes the changes: its sprint first, then any others.
func (p planner) panel(title string, filters taskFilters, changes ...string) (*console.Panel, error) {
	r, task := p.request, kinds.Task
	without := []string{task.ProductID.String(), task.Status.String(), task.Owner.String(), task.Tags.String(), task.DueAt.String()}
	panel, tasks, err := filters.panel(r, title, without...)
	if err != nil {
		return nil, err
	}
	table, estimate := panel.Table, r.Resource(task).Record.Field(task.Estimate.String())
	label := r.Schema.Console.FieldLabel(estimate)
	table.Columns = append(table.Columns, console.Column{Label: label, Numeric: true})
	for i, stored := range tasks {
		shown := console.Fact{Label: label}
		if points := record.Get(stored, estimate.Name); points != nil {
			shown.Value = console.Number(r.Language.Number(points))
		}
		table.Rows[i] = append(table.Rows[i], shown)
		if table.Marks[i].At == "" {
			continue
		}
		button := r.Buttons.Set(stored, changes...)
		button.Label, button.Class = r.T("Add##sprint"), "small"
		if changes[1] == "" {
			button.Label = r.T("Take out")
		}
		table.Marks[i].Tick, table.Marks[i].Tools = nil, []console.Action{button}
	}
	return panel, nil
}
