package screens

import (
	"cmp"
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/studio/portfolio"
	"github.com/project-apps/project-apps/internal/surface/console"
)

const (
	workloadPath = "/workload"
	mostPeople   = 200
)

// workload is the unfinished tasks of each person, the busiest first, and then those of nobody.
type workload struct {
	People []*load
	// Most is the largest count of open tasks, which fills a bar.
	Most int64
	// LeftOut counts the tasks of the people who did not fit.
	LeftOut int64
}

type load struct {
	// Person is nil for the tasks of nobody.
	Person                              *console.Link
	Open, Overdue, Blocked, Unestimated tally
	Estimate                            float64
}

// tally is a count that leads to its list.
type tally struct {
	Count int64
	URL   string
}

// workloadOf counts a sprint's tasks or, given nil, all. The people with the emails are listed even if they have none.
func workloadOf(r *console.Request, sprint *model.Sprint, emails ...string) (*workload, error) {
	if err := r.Caller.Permit(r.Schema.OperationOn(r.Resource(kinds.Task), schema.List)); err != nil {
		return nil, err
	}
	var within taskFilters
	var sprintID int64
	if sprint != nil {
		within, sprintID = tasksIn(sprint), sprint.ID
	}
	var loads []*portfolio.Load
	err := r.Ops.Read(func(tx *operation.Tx) (err error) {
		loads, err = portfolio.Loads(tx, sprintID)
		return err
	})
	for _, email := range emails {
		if !slices.ContainsFunc(loads, func(l *portfolio.Load) bool { return l.Assignee == email }) {
			loads = append(loads, &portfolio.Load{Assignee: email})
		}
	}
	shown := &workload{}
	var ofNobody []*load
	for _, counted := range loads {
		switch shown.Most = max(shown.Most, counted.Open); {
		case counted.Assignee == "":
			ofNobody = append(ofNobody, loadOf(r, within, counted))
		case len(shown.People) < mostPeople:
			shown.People = append(shown.People, loadOf(r, within, counted))
		default:
			shown.LeftOut += counted.Open
		}
	}
	shown.People = append(shown.People, ofNobody...)
	return shown, err
}

func loadOf(r *console.Request, within taskFilters, counted *portfolio.Load) *load {
	k := kinds.Task
	tallyOf := func(count int64, filters taskFilters) tally {
		if count == 0 {
			return tally{}
		}
		return tally{count, filters.and(k.Assignee.String(), cmp.Or(counted.Assignee, console.Nobody)).path(r)}
	}
	shown := &load{
		Open:        tallyOf(counted.Open, within.unfinished(r)),
		Overdue:     tallyOf(counted.Overdue, within.overdue(r)),
		Blocked:     tallyOf(counted.Blocked, within.and(k.Status.String(), model.TaskStatusBlocked)),
		Unestimated: tallyOf(counted.Unestimated, within.unfinished(r).and(schema.Missing, k.Estimate.String())),
		Estimate:    counted.Estimate,
	}
	if counted.Assignee != "" {
		shown.Person = r.Links.Person(counted.Assignee)
	}
	return shown
}

func showWorkload(r *console.Request) error {
	members, err := console.Ask[*model.Members](r.Ops, ops.ListMembers, nil)
	if err != nil {
		return err
	}
	var workers []string
	for _, member := range members.Items {
		if member.Role != string(access.Viewer) {
			workers = append(workers, member.Email)
		}
	}
	shown, err := workloadOf(r, nil, workers...)
	if err != nil {
		return err
	}
	about := r.T("Who has which open, in-progress and blocked tasks. The backlog is not counted.")
	return r.Render("workload", console.Heading{Title: r.T("Workload"), About: about}, shown)
}
