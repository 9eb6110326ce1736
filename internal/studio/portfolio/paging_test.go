package portfolio_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/fault"
)

func TestNoKindCrowdsOutTheOthers(t *testing.T) {
	s := newStudio(t)
	s.product("Run", "next", "watch")
	s.create("app", `"name": "Stray", "platform": "iOS"`)
	s.create("task", slices.Repeat([]string{`"title": "Fire", "due_at": "2027-03-01", "priority": "critical"`}, 30)...)
	const kinds = `["overdue-task","overdue-task","product-on-watch","app-without-product"]`
	s.do("attention", `"limit": 4`).want("items.#.kind", kinds).want("[total,left_out]", "[32,28]")
	first := s.do("overview", "").want("attention.items.#.record.id", "[1,2,3,4,5,6,7,8,1,1]").
		want("attention.by_kind.#.[name,count]", `[["overdue-task",30],["product-on-watch",1],["app-without-product",1]]`)
	s.do("attention", `"limit": 2, "cursor": `+first.Get("attention.next_cursor").Raw).want("[items.#.record.id,left_out]", "[[9,10],20]")

	s.do("attention", `"kind": "product-on-watch"`).want("[items.#.record.slug,total,left_out,by_kind.#]", `[["run"],1,0,3]`).want("next_cursor", "")
	s.do("attention", `"kind": "no-app"`).want("[items,total]", "[[],0]")
	if _, err := s.try("attention", `"kind": "overdue"`); !fault.Is(err, fault.ValidationFailed) || !strings.Contains(fault.From(err).Hint, "app-silent, ") {
		t.Errorf("an unknown kind gives %#v", err)
	}
	for _, other := range []string{`"kind": "overdue-task"`, `"product_slug": "run"`, `"status": "next"`, `"direction_slug": "sport"`} {
		s.refused("attention", other+`, "cursor": `+first.Get("attention.next_cursor").Raw, fault.InvalidArgument, "$.cursor")
	}
	s.refused("attention", `"cursor": "LTEgMCAwICA"`, fault.InvalidArgument, "$.cursor") // counts -1
}

// walk gives every item of a list, page by page.
func (s studio) walk(filter string, limits ...int) (items []string) {
	s.t.Helper()
	for page, cursor := 0, ""; page == 0 || cursor != ""; page++ {
		members := fmt.Sprintf(`%s"limit": %d`, filter, limits[page%len(limits)])
		if cursor != "" {
			members += fmt.Sprintf(`, "cursor": %q`, cursor)
		}
		found := s.do("attention", members)
		for _, item := range found.Get("items").Array() {
			items = append(items, item.Raw)
		}
		found.want("left_out", fmt.Sprint(int(found.Get("total").Int())-len(items)))
		cursor = found.Get("next_cursor").String()
	}
	return items
}

func TestPagesOfAnySizeHoldEachItemOnce(t *testing.T) {
	t.Parallel()
	s := openStudio(t, wiring.Settings{})
	s.fill(size{directions: 2, products: 20, tasks: 120})
	s.create("task", slices.Repeat([]string{`"title": "Loose", "due_at": "2027-03-01", "priority": "high"`}, 5)...)
	whole := slices.Sorted(slices.Values(s.walk("", 100)))
	if total := s.do("attention", "").Get("total").Int(); total < 60 || len(slices.Compact(slices.Clone(whole))) != int(total) {
		t.Fatalf("%d items of %d", len(whole), total)
	}
	for _, limits := range [][]int{{7}, {1, 13, 2}} {
		if got := slices.Sorted(slices.Values(s.walk("", limits...))); !slices.Equal(got, whole) {
			t.Errorf("pages of %v hold\n%s\nwant\n%s", limits, strings.Join(got, "\n"), strings.Join(whole, "\n"))
		}
	}
	const overdue = `"kind": "overdue-task", `
	if got, want := s.walk(overdue, 3), s.walk(overdue, 100); !slices.Equal(got, want) {
		t.Errorf("one kind in pages is\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestAPageThatMCPShortensLosesNothing(t *testing.T) {
	t.Parallel()
	s := testbed.Demo(t)
	task := map[string]any{"title": strings.Repeat("Long ", 40), "due_at": "2020-01-01", "product_slug": "sleep-sounds"}
	for range 2 {
		s.Tool("project_apps_bulk_create_tasks", map[string]any{"tasks": slices.Repeat([]any{task}, 60)}).OK()
	}
	seen, arguments := map[string]bool{}, map[string]any{"limit": 100}
	for {
		page := s.Tool("project_apps_attention", arguments).OK()
		items := page.Get("items").Array()
		if len(items) == 100 {
			t.Fatal("the page was not shortened")
		}
		for _, item := range items {
			if seen[item.Raw] {
				t.Errorf("%s came twice", item.Raw)
			}
			seen[item.Raw] = true
		}
		if arguments["cursor"] = page.Get("next_cursor").String(); arguments["cursor"] == "" {
			page.Want("total", len(seen))
			return
		}
	}
}
