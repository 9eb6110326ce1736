package screens

import (
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/surface/console"
)

// progress is a sprint's tasks in numbers.
type progress struct {
	Done, Planned int64
	// Time says how long the sprint has left, or how late it is.
	Time  console.Value
	Facts []console.Fact
}

func tasksIn(sprint *model.Sprint) taskFilters {
	return taskFilters{kinds.Task.SprintID.String(), console.ID(sprint.ID)}
}

func sprintPath(r *console.Request, sprint *model.Sprint, page string) string {
	return console.ListPath(r.Resource(kinds.Sprint)) + "/" + console.ID(sprint.ID) + "/" + page
}

// addProgress gives a sprint's page its figures, the load by person, and its next step.
func addProgress(r *console.Request, page *console.RecordPage, sprint *model.Sprint) error {
	if sprint.Progress == nil {
		return nil
	}
	actions := []console.Action{{Label: r.T("Board"), Icon: "board", URL: tasksIn(sprint).boardPath(r)}}
	if sprint.Status != model.SprintStatusClosed && r.Ops.May(r.Resource(kinds.Task), schema.Update) {
		actions = append(actions, console.Action{Label: r.T("Plan##sprint"), Icon: "list", URL: sprintPath(r, sprint, "plan")})
	}
	page.Heading.Actions = slices.Concat(startOf(r, sprint), actions, page.Heading.Actions)
	if sprint.Progress.Total > 0 {
		page.AfterTexts = append(page.AfterTexts, console.Part{Template: "progress", Data: progressOf(r, sprint)})
	}
	if sprint.Progress.Open > 0 {
		shown, err := workloadOf(r, sprint)
		if err != nil {
			return err
		}
		page.AfterTexts = append(page.AfterTexts, console.Part{Template: "sprint-load", Data: shown})
	}
	return addClosing(r, page, sprint)
}

// startOf is the button that starts a planned sprint, as of today unless it has a first day.
func startOf(r *console.Request, sprint *model.Sprint) []console.Action {
	sprints, today := r.Resource(kinds.Sprint), record.DateOf(r.Now)
	if sprint.Status != model.SprintStatusPlanned || !r.Ops.May(sprints, schema.Update) {
		return nil
	}
	changes := []string{kinds.Sprint.Status.String(), model.SprintStatusActive}
	if sprint.StartsAt == nil && (sprint.EndsAt == nil || *sprint.EndsAt >= today) {
		changes = append(changes, kinds.Sprint.StartsAt.String(), string(today))
	}
	start := r.Buttons.Set(sprint, changes...)
	start.Label, start.Class = r.T("Start the sprint"), "primary"
	return []console.Action{start}
}

// progressOf leaves out the figures that are zero.
func progressOf(r *console.Request, sprint *model.Sprint) progress {
	p, tasks := sprint.Progress, tasksIn(sprint)
	shown := progress{Done: p.Done, Planned: p.Done + p.Open, Time: timeLeft(r, sprint)}
	add := func(label string, figure float64, behind taskFilters) {
		if figure != 0 {
			link := &console.Link{Title: r.Language.Number(figure), URL: behind.path(r)}
			shown.Facts = append(shown.Facts, console.Fact{Label: label, Value: console.Value{Kind: "link", Link: link}})
		}
	}
	having := func(status string) taskFilters { return tasks.and(kinds.Task.Status.String(), status) }
	add(r.T("Open##tasks"), float64(p.Open), tasks.unfinished(r))
	add(r.T("Blocked##tasks"), float64(p.Blocked), having(model.TaskStatusBlocked))
	add(r.T("Overdue##tasks"), float64(p.Overdue), tasks.overdue(r))
	add(r.T("Canceled##tasks"), float64(p.Canceled), having(model.TaskStatusCanceled))
	add(r.T("In the backlog"), float64(p.Backlog), having(model.TaskStatusBacklog))
	add(r.T("Estimate done"), p.DoneEstimate, having(model.TaskStatusDone))
	add(r.T("Estimate open"), p.OpenEstimate, tasks.unfinished(r))
	add(r.T("Open, not estimated"), float64(p.OpenUnestimated), tasks.unfinished(r).and(schema.Missing, kinds.Task.Estimate.String()))
	return shown
}

func timeLeft(r *console.Request, sprint *model.Sprint) console.Value {
	if sprint.Status != model.SprintStatusActive || sprint.EndsAt == nil {
		return console.Value{}
	}
	switch days := sprint.EndsAt.DaysSince(record.DateOf(r.Now)); {
	case days < 0:
		return console.Value{Kind: "badge", Tone: "bad", Text: r.T("Ended %n {day|days} ago", -days)}
	case days == 0:
		return console.Value{Kind: "badge", Tone: "warn", Text: r.T("Ends today")}
	default:
		return console.Value{Kind: "badge", Text: r.T("Ends in %n {day|days}", days)}
	}
}

func noteOpenTasks(sprint *model.Sprint) lang.Message {
	if sprint.Status != model.SprintStatusClosed || sprint.Progress == nil || sprint.Progress.Open == 0 {
		return lang.Message{}
	}
	return lang.M("Open tasks that stay in this closed sprint: %d.", sprint.Progress.Open)
}
