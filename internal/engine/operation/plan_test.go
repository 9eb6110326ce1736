package operation_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// naiveFilter is a list's filter, with the same test in Go.
type naiveFilter struct {
	query string
	keeps func(task gjson.Result) bool
}

var priorityRanks = []string{"low", "normal", "high", "critical"}

// skewedTasks stores enough tasks that a list takes each of its plans, and returns them oldest first. Every field has rare and
// common values, and some depend on the task's age, so that walking in one order meets them late.
func (s studio) skewedTasks(random *rand.Rand, count int) []gjson.Result {
	s.post("/tags", obj{"name": "common"})
	s.post("/tags", obj{"name": "rare"})
	s.Run("user", "add", "kim@example.com", "--role", "editor")
	s.Run("user", "add", "gone@example.com", "--role", "editor")
	skewed := func(values ...any) any { // each value is a quarter as likely as the last
		for len(values) > 1 && random.IntN(4) == 0 {
			values = values[1:]
		}
		return values[0]
	}
	var tasks []obj
	for n := range count {
		task := obj{
			"title": skewed("Plan", "Ship plan", "Ship", "Narwhal"), "description": skewed("Text", nil, " \n"), "productSlug": skewed("squats", nil, "naps"),
			"assignee": skewed("me", nil, "kim@example.com", "gone@example.com"), "owner": skewed("Growth", "growth", "Legal", nil, " "),
			"status": skewed("open", "blocked", "done", "canceled"), "priority": skewed("normal", "low", "high", "critical"), "estimate": skewed(nil, 1.5, 3),
			"dueAt": skewed(fmt.Sprintf("2030-01-%02d", 1+n*28/count), nil, "2030-01-15", "2031-01-01"),
			"tags":  skewed([]string{"common"}, []string{}, []string{"common", "rare"}, []string{"rare"}),
		}
		if n < count/2 {
			task["status"] = "done"
		}
		maps.DeleteFunc(task, func(_ string, value any) bool { return value == nil })
		tasks = append(tasks, task)
	}
	for batch := range slices.Chunk(tasks, 500) {
		s.post("/tasks/bulk-create", obj{"tasks": batch})
	}
	for range 20 {
		s.patch(fmt.Sprint("/tasks/", 1+random.IntN(count)), obj{"estimate": 8, "description": nil}).OK()
	}
	s.REST("DELETE", "/members/3", nil).OK()
	return s.everyPage("/tasks?limit=200&sort=created_at", func() {})
}

// naiveFilters has the choices of each filter.
func naiveFilters() (filters [][]naiveFilter) {
	add := func(name string, keeps func(task gjson.Result, value string) bool, values ...string) {
		var choices []naiveFilter
		for _, value := range values {
			choices = append(choices, naiveFilter{name + "=" + value, func(task gjson.Result) bool { return keeps(task, value) }})
		}
		filters = append(filters, choices)
	}
	for name, values := range map[string][]string{
		"productSlug": {"squats", "naps"}, "directionSlug": {"fitness", "sleep"}, "owner": {"growth", "legal", "nobody"},
		"status": {"open", "done", "canceled", "backlog", "open,blocked", "done,canceled"}, "priority": {"normal", "low", "critical", "low,normal"},
		"assignee": {"owner@localhost", "kim@example.com", "former", "former,owner@localhost", "kim@example.com,owner@localhost"},
	} {
		add(name, func(task gjson.Result, value string) bool {
			return slices.Contains(strings.Split(strings.Replace(value, "former", "gone@example.com", 1), ","), strings.ToLower(task.Get(name).Str))
		}, values...)
	}
	add("dueAtFrom", func(task gjson.Result, day string) bool { return task.Get("dueAt").Str >= day }, "2030-01-02", "2030-01-15", "2030-12-31")
	add("dueAtTo", func(task gjson.Result, day string) bool { return cmp.Or(task.Get("dueAt").Str, "none") <= day }, "2030-01-01", "2030-01-15", "2030-12-31")
	add("completedAtFrom", func(task gjson.Result, _ string) bool { return task.Get("completedAt").Str != "" }, "2020-01-01")
	add("q", func(task gjson.Result, word string) bool {
		return strings.Contains(strings.ToLower(task.Get("title").Str), word)
	}, "plan", "ship", "narw")
	add("tags", func(task gjson.Result, names string) bool {
		return !slices.ContainsFunc(strings.Split(names, ","), func(name string) bool { return !strings.Contains(task.Get("tags").Raw, name) })
	}, "common", "rare", "common,rare")
	add("missing", func(task gjson.Result, names string) bool {
		return !slices.ContainsFunc(strings.Split(names, ","), func(name string) bool { return len(groupValues(task, name)[0]) > 0 })
	}, "description", "product", "assignee", "owner", "due_at", "estimate", "tags", "sprint", "assignee,due_at", "description,estimate,product")
	slices.SortFunc(filters, func(a, b []naiveFilter) int { return cmp.Compare(a[0].query, b[0].query) })
	return filters
}

// groupValues names the groups that a task is in. The empty text stands for no value.
func groupValues(task gjson.Result, field string) (values []string) {
	for _, value := range task.Get(cmp.Or(map[string]string{"product": "productSlug", "sprint": "sprintSlug", "due_at": "dueAt"}[field], field)).Array() {
		values = append(values, strings.ToLower(strings.TrimSpace(value.String())))
	}
	if len(values) == 0 {
		return []string{""}
	}
	return values
}

func naiveOrder(sort string) func(a, b gjson.Result) int {
	field, descending := strings.CutPrefix(sort, "-")
	key := func(task gjson.Result) string {
		if field == "priority" {
			return fmt.Sprint(slices.Index(priorityRanks, task.Get("priority").Str))
		}
		return task.Get(map[string]string{"due_at": "dueAt", "updated_at": "updatedAt", "created_at": "none"}[field]).Str
	}
	return func(a, b gjson.Result) int {
		keyA, keyB := key(a), key(b)
		order := cmp.Or(cmp.Compare(keyA, keyB), cmp.Compare(a.Get("id").Int(), b.Get("id").Int()))
		if descending {
			order = -order
		}
		return cmp.Or(cmp.Compare(min(len(keyB), 1), min(len(keyA), 1)), order)
	}
}

func TestEveryPlanAnswersAsANaiveFilterDoes(t *testing.T) {
	s := newStudio(t)
	random := rand.New(rand.NewPCG(17, 2))
	tasks, filters := s.skewedTasks(random, 6000), naiveFilters()
	// Filters with many matches take plans of their own, and chance seldom brings only those together.
	var common [][]naiveFilter
	for _, choices := range filters {
		choices = slices.DeleteFunc(slices.Clone(choices), func(f naiveFilter) bool {
			return len(slices.DeleteFunc(slices.Clone(tasks), f.keeps)) > len(tasks)*2/3
		})
		if len(choices) > 0 {
			common = append(common, choices)
		}
	}
	for round := range 230 {
		if round == 150 {
			filters = common
		}
		want, path := slices.Clone(tasks), "/tasks?"
		for _, at := range random.Perm(len(filters))[:random.IntN(4)] {
			filter := filters[at][random.IntN(len(filters[at]))]
			want, path = slices.DeleteFunc(want, func(task gjson.Result) bool { return !filter.keeps(task) }), path+filter.query+"&"
		}
		sort := []string{"", "-"}[random.IntN(2)] + []string{"priority", "due_at", "created_at", "updated_at"}[random.IntN(4)]
		slices.SortFunc(want, naiveOrder(sort))
		s.wantPages(random, path+"sort="+sort, want)
		s.wantNaiveGroups(path, []string{"product", "sprint", "assignee", "owner", "status", "priority", "due_at", "tags"}[random.IntN(8)], want)
	}
}

// PostgreSQL has no statistics straight after a load, and then takes every filter for a rare one.
func TestACommonWordBesideAFilterIsQuickAfterALoad(t *testing.T) {
	s := newStudio(t)
	for range 12 {
		s.post("/tasks/bulk-create", obj{"tasks": slices.Repeat([]obj{{"title": "Plan"}}, 500)})
	}
	quickest := func(query string) time.Duration {
		best := time.Hour
		for range 3 {
			started := time.Now()
			s.get("/tasks?%s", query).Want("total", 6000)
			best = min(best, time.Since(started))
		}
		return best
	}
	alone := quickest("q=plan&count=true")
	for _, query := range []string{"q=plan&status=open,blocked&count=true", "q=plan&status=open&group_by=priority", "q=plan&group_by=priority"} {
		if took := quickest(query); took > 30*alone+100*time.Millisecond {
			t.Errorf("%s took %v, and the word alone %v", query, took, alone)
		}
	}
}

// wantPages reads a list in pages of many sizes: a short one to its end, and the start of a long one.
func (s studio) wantPages(random *rand.Rand, path string, want []gjson.Result) {
	s.T.Helper()
	total, cursor := len(want), ""
	for range 5 {
		limit := []int{1, 7, 30, 200}[random.IntN(4)]
		page, ids := s.get("%s&count=true&limit=%d%s", path, limit, cursor), []string{}
		for _, task := range want[:min(limit, len(want))] {
			ids = append(ids, task.Get("id").Raw)
		}
		want, cursor = want[len(ids):], "&cursor="+page.Get("nextCursor").Str
		got := fmt.Sprint(page.Get("items.#.id").Raw, page.Get("total").Int(), page.Get("nextCursor").Str != "")
		if wanted := fmt.Sprint("["+strings.Join(ids, ",")+"]", total, len(want) > 0); got != wanted {
			s.T.Fatalf("%s, by %d with %d left, gave ids, total and more as\n%s, want\n%s", path, limit, len(want), got, wanted)
		}
		if len(want) == 0 {
			break
		}
	}
}

func (s studio) wantNaiveGroups(path, field string, tasks []gjson.Result) {
	s.T.Helper()
	type totals struct{ count, estimate float64 }
	got, want := map[string]totals{}, map[string]totals{}
	for _, task := range tasks {
		for _, value := range groupValues(task, field) {
			want[value] = totals{want[value].count + 1, want[value].estimate + task.Get("estimate").Num}
		}
	}
	groups := s.get("%sgroup_by=%s&limit=200", path, field).Want("total", len(tasks)).Get("groups").Array()
	for _, group := range groups {
		got[strings.ToLower(group.Get("value").Str)] = totals{group.Get("count").Num, group.Get("sums.estimate").Num}
	}
	largestFirst := slices.IsSortedFunc(groups, func(a, b gjson.Result) int { return cmp.Compare(b.Get("count").Num, a.Get("count").Num) })
	if !maps.Equal(got, want) || len(groups) != len(want) || !largestFirst {
		s.T.Fatalf("%sgroup_by=%s gave %v, want %v, the largest first", path, field, groups, want)
	}
}
