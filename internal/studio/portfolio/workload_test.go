package portfolio_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/studio/portfolio"
)

func TestLoadsAreWhatListsCount(t *testing.T) {
	s, random := newStudio(t), rand.New(rand.NewPCG(17, 5))
	s.create("sprint", `"name": "Now"`)
	pick := func(members ...string) string { return members[random.IntN(len(members))] }
	for range 150 {
		s.create("task", `"title": "Task"`+pick("", `, "assignee": "me"`)+pick("", `, "sprint_id": 1`)+pick("", `, "estimate": 2`, `, "estimate": 0.1`)+
			pick("", `, "due_at": "2027-03-14"`, `, "due_at": "2027-03-15"`)+fmt.Sprintf(`, "status": %q`, pick("open", "in-progress", "blocked", "done", "backlog")))
	}
	for sprintID, within := range []string{"", `"sprint_id": 1, `} {
		var loads []*portfolio.Load
		s.write(func(tx *operation.Tx) (err error) { loads, err = portfolio.Loads(tx, int64(sprintID)); return err })
		if len(loads) != 2 || loads[0].Open < loads[1].Open {
			t.Fatalf("within {%s} the loads are %+v", within, loads)
		}
		for _, load := range loads {
			listed := func(filters, path string) (found float64) {
				for _, group := range s.do("list_tasks", within+`"group_by": "assignee", `+filters).Get("groups").Array() {
					if group.Get("value").Str == load.Assignee {
						found = group.Get(path).Num
					}
				}
				return found
			}
			const unfinished = `"status": ["unfinished"]`
			want := portfolio.Load{
				Assignee: load.Assignee, Open: int64(listed(unfinished, "count")), Estimate: listed(unfinished, "sums.estimate"),
				Overdue: int64(listed(unfinished+`, "due_at_to": "2027-03-14"`, "count")), Blocked: int64(listed(`"status": ["blocked"]`, "count")),
				Unestimated: int64(listed(unfinished+`, "missing": ["estimate"]`, "count")),
			}
			if *load != want {
				t.Errorf("within {%s} a load is %+v, and lists count %+v", within, *load, want)
			}
		}
	}
}

// Added one by one as floats, these estimates are off in the sixth decimal.
func TestManyEstimatesAddUpExactly(t *testing.T) {
	const tasks, want = 2000, 199_999_800
	s := newStudio(t)
	s.create("sprint", `"name": "Now"`)
	for range tasks / 500 {
		s.do("bulk_create_tasks", `"tasks": [`+strings.Repeat(`, {"title": "Task", "sprint_id": 1, "estimate": 99999.9}`, 500)[1:]+`]`)
	}
	var loads []*portfolio.Load
	s.write(func(tx *operation.Tx) (err error) { loads, err = portfolio.Loads(tx, 0); return err })
	for name, got := range map[string]float64{
		"the workload":     loads[0].Estimate,
		"a group":          s.do("list_tasks", `"group_by": "status"`).Get("groups.0.sums.estimate").Num,
		"a filtered group": s.do("list_tasks", `"group_by": "tags", "sprint_id": 1`).Get("groups.0.sums.estimate").Num,
		"the sprint":       s.do("get_sprint", `"sprint_id": 1`).Get("progress.open_estimate").Num,
	} {
		if got != want {
			t.Errorf("%s has %f", name, got)
		}
	}
}
