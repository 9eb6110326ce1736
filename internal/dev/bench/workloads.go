package bench

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const (
	listLength   = 50
	searchLength = 25
	// mostRequests bounds the different requests that a load draws from.
	mostRequests = 20_000

	ourTasks        = "/api/v1/tasks"
	pocketBaseTasks = "/api/collections/tasks/records"
	// PocketBase's docs advise both for a quick list.
	pocketBaseList = pocketBaseTasks + "?skipTotal=1&sort=-@rowid"
)

// workload is one row of the comparison.
type workload struct {
	name, title string
	peer        *peer
	// target is the least ratio of our rate to the peer's.
	target float64
	// sizeless workloads read no tasks, and so run at one size.
	sizeless bool
	requests func(side) []request
}

// side is one server, and what requests for it are made from. Both sides draw the same numbers.
type side struct {
	*server
	*records
	pocketBase bool
	toolNames  []string
	random     *rand.Rand
}

var workloads = []workload{
	{name: "rest-get", title: "REST get", peer: pocketBase, target: 2, requests: restGets},
	{name: "rest-list", title: "REST list of 50", peer: pocketBase, target: 2, requests: restLists},
	{name: "rest-search", title: "REST search", peer: pocketBase, target: 5, requests: restSearches},
	{name: "rest-create", title: "REST create", peer: pocketBase, target: 2, requests: restCreates},
	{name: "mcp-get", title: "MCP get", peer: typeScript, target: 2, requests: mcpGets},
	{name: "mcp-list", title: "MCP list of 50", peer: typeScript, target: 2, requests: mcpLists},
	{name: "mcp-create", title: "MCP create", peer: typeScript, target: 2, requests: mcpCreates},
	{name: "mcp-tools", title: "MCP `tools/list`", peer: typeScript, target: 20, sizeless: true, requests: toolLists},
}

func many(build func(n int) request) []request {
	requests := make([]request, mostRequests)
	for n := range requests {
		requests[n] = build(n)
	}
	return requests
}

func (s side) tool(name string, arguments any, right func([]byte) bool) request {
	return s.request(http.MethodPost, "/mcp", toolCall("project_apps_"+name, arguments), right)
}

func pocketBaseID(id any) string { return fmt.Sprintf("%015d", id) }

func restGets(s side) []request {
	return many(func(int) request {
		t := pick(s.random, s.Tasks)
		target := fmt.Sprint(ourTasks, "/", t.ID)
		if s.pocketBase {
			target = pocketBaseTasks + "/" + pocketBaseID(t.ID)
		}
		return s.request(http.MethodGet, target, nil, exactly("title", t.Title))
	})
}

func mcpGets(s side) []request {
	return many(func(int) request {
		t := pick(s.random, s.Tasks)
		return s.tool("get_task", fields{"task_id": t.ID}, exactly("title", t.Title))
	})
}

// lists asks for the newest tasks of each status.
func (s side) lists(build func(status string, right func([]byte) bool) request) (requests []request) {
	for _, status := range statuses {
		var titles []string
		for _, t := range slices.Backward(s.Tasks) {
			if t.Status == status && len(titles) < listLength {
				titles = append(titles, t.Title)
			}
		}
		requests = append(requests, build(status, exactly("title", titles...)))
	}
	return requests
}

func restLists(s side) []request {
	return s.lists(func(status string, right func([]byte) bool) request {
		target := fmt.Sprint(ourTasks, "?limit=", listLength, "&status=", status)
		if s.pocketBase {
			target = fmt.Sprint(pocketBaseList, "&perPage=", listLength, "&filter=", url.QueryEscape("status='"+status+"'"))
		}
		return s.request(http.MethodGet, target, nil, right)
	})
}

func mcpLists(s side) []request {
	return s.lists(func(status string, right func([]byte) bool) request {
		return s.tool("list_tasks", fields{"status": status, "limit": listLength}, right)
	})
}

func restSearches(s side) (requests []request) {
	titlesWith := map[string]map[string]bool{}
	for _, word := range s.words {
		titlesWith[word] = map[string]bool{}
	}
	for _, t := range s.Tasks {
		for _, word := range append(strings.Fields(t.Description), strings.Fields(t.Title)[:titleWords]...) {
			titlesWith[word][t.Title] = true
		}
	}
	for _, word := range s.words {
		target := fmt.Sprint("/api/v1/search?limit=", searchLength, "&q=", word)
		if s.pocketBase {
			filter := fmt.Sprintf("title~'%s'||description~'%[1]s'", word)
			target = fmt.Sprint(pocketBaseList, "&perPage=", searchLength, "&filter=", url.QueryEscape(filter))
		}
		matches := titlesWith[word]
		right := holds("title", min(searchLength, len(matches)), func(_ int, title []byte) bool { return matches[string(title)] })
		requests = append(requests, s.request(http.MethodGet, target, nil, right))
	}
	return requests
}

func restCreates(s side) []request {
	return many(func(n int) request {
		t, target := s.newTask(s.random, n), ourTasks
		if s.pocketBase {
			t.ProductID, target = pocketBaseID(t.ProductID), pocketBaseTasks
		}
		return s.request(http.MethodPost, target, t, exactly("title", t.Title))
	})
}

func mcpCreates(s side) []request {
	return many(func(n int) request {
		t := s.newTask(s.random, n)
		return s.tool("create_task", t, exactly("title", t.Title))
	})
}

func toolLists(s side) []request {
	return []request{s.request(http.MethodPost, "/mcp", rpc("tools/list", fields{}), exactly("name", s.toolNames...))}
}
