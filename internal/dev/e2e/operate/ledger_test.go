// Package operate_test runs the real binary as an operator does, and under faults.
package operate_test

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/dev/testbed"
)

const (
	writers  = 8
	bulkSize = 5
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// await only keeps a broken test from hanging.
func await(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(time.Millisecond) {
		if t.Failed() || time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// call is a REST request that may never be answered.
type call struct{ method, path, body, idempotencyKey string }

// reply has the status 0 when no whole answer came.
type reply struct {
	status int
	body   gjson.Result
}

func (c call) to(server testbed.Client) reply {
	request, err := http.NewRequest(c.method, server.URL+"/api/v1"+c.path, strings.NewReader(c.body))
	if err != nil {
		return reply{}
	}
	request.Header.Set("Authorization", "Bearer "+server.Key)
	request.Header.Set("Content-Type", "application/json")
	if c.idempotencyKey != "" {
		request.Header.Set("Idempotency-Key", c.idempotencyKey)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply{}
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return reply{}
	}
	return reply{response.StatusCode, gjson.ParseBytes(body)}
}

// The states that the ledger's tasks pass through. The first two are their owners.
const (
	created = "created"
	updated = "updated"
	deleted = ""
)

// ledger writes tasks from several clients at once, and remembers what they were told.
type ledger struct {
	t       *testing.T
	numbers atomic.Int64
	acks    atomic.Int64

	mu sync.Mutex
	// states holds, by title, the last acknowledged state, and then that of a write with no answer.
	states map[string][]string
}

func newLedger(t *testing.T) *ledger { return &ledger{t: t, states: map[string][]string{}} }

// start writes until the function that it returns is called. A client stops at its first write without an answer.
func (l *ledger) start(send func(call) reply) (stop func()) {
	ctx, cancel := context.WithCancel(l.t.Context())
	var clients sync.WaitGroup
	for range writers {
		clients.Go(func() {
			for answered := true; answered && ctx.Err() == nil; {
				answered = l.story(send)
			}
		})
	}
	stop = func() { cancel(); clients.Wait() }
	l.t.Cleanup(stop)
	return stop
}

// story creates several tasks in one write, then creates and updates another, and sometimes deletes it.
func (l *ledger) story(send func(call) reply) bool {
	write := func(c call, state string, titles ...string) (reply, bool) {
		l.note(titles, func(states []string) []string { return append(states, state) })
		r := send(c)
		if r.status >= http.StatusMultipleChoices {
			l.t.Errorf("%v: %d %s", c, r.status, r.body)
		}
		if r.status == 0 || r.status >= http.StatusMultipleChoices {
			return r, false
		}
		l.note(titles, func([]string) []string { return []string{state} })
		l.acks.Add(1)
		return r, true
	}
	task := func(title string) string { return fmt.Sprintf(`{"title":%q,"owner":%q}`, title, created) }
	number := l.numbers.Add(1)
	var titles, tasks []string
	for part := range bulkSize {
		titles = append(titles, fmt.Sprintf("ledger bulk%dx part%d", number, part))
		tasks = append(tasks, task(titles[part]))
	}
	if _, ok := write(call{http.MethodPost, "/tasks/bulk-create", `{"tasks":[` + strings.Join(tasks, ",") + `]}`, titles[0]}, created, titles...); !ok {
		return false
	}
	title := fmt.Sprintf("ledger single%dx", number)
	r, ok := write(call{http.MethodPost, "/tasks", task(title), title}, created, title)
	path := "/tasks/" + r.body.Get("id").String()
	if ok {
		_, ok = write(call{method: http.MethodPatch, path: path, body: `{"owner":"` + updated + `"}`}, updated, title)
	}
	if ok && number%3 == 0 {
		_, ok = write(call{method: http.MethodDelete, path: path}, deleted, title)
	}
	return ok
}

func (l *ledger) note(titles []string, next func([]string) []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, title := range titles {
		if l.states[title] == nil {
			l.states[title] = []string{deleted}
		}
		l.states[title] = next(l.states[title])
	}
}

func (l *ledger) awaitMore(acks int64) {
	l.t.Helper()
	goal := l.acks.Load() + acks
	await(l.t, "writes", func() bool { return l.acks.Load() >= goal })
}

// verify checks that every acknowledged write is there, once, and that nothing else is but writes without an answer.
func (l *ledger) verify(c testbed.Client) {
	l.t.Helper()
	owners := consistentTasks(l.t, c)
	for title, states := range l.states {
		if owners[title] != states[0] && owners[title] != states[len(states)-1] {
			l.t.Errorf("%q is %q, but the clients know it as %q", title, owners[title], states)
		}
		delete(owners, title)
	}
	if len(owners) > 0 {
		l.t.Errorf("no client wrote %v", owners)
	}
}

// everyItem reads a list to its end.
func everyItem(c testbed.Client, path, cursorName, cursor string) (items []gjson.Result) {
	for {
		target := path
		if cursor != "" {
			target += "&" + cursorName + "=" + cursor
		}
		page := c.REST(http.MethodGet, target+"&limit=200", nil).OK()
		more := page.Get("items").Array()
		if items, cursor = append(items, more...), page.Get("nextCursor").String(); len(more) == 0 || cursor == "" {
			return items
		}
	}
}

const taskHistory = "/changes?kind=task"

// consistentTasks returns the owners of the ledger's tasks by title. It checks that no write is half
// there: bulk writes are whole, and the history and the search index say what the tasks say.
func consistentTasks(t *testing.T, c testbed.Client) map[string]string {
	t.Helper()
	type state struct {
		title, owner string
		version      int64
	}
	stored, replayed := map[int64]state{}, map[int64]state{}
	owners, groups := map[string]string{}, map[string]int{}
	for _, task := range everyItem(c, "/tasks?sort=-created_at", "cursor", "") {
		title := task.Get("title").String()
		if !strings.HasPrefix(title, "ledger ") {
			continue
		}
		if _, twice := owners[title]; twice {
			t.Errorf("%q was written twice", title)
		}
		owners[title] = task.Get("owner").String()
		stored[task.Get("id").Int()] = state{title, owners[title], task.Get("version").Int()}
		groups[strings.Fields(title)[1]]++
	}
	for _, change := range everyItem(c, taskHistory, "since", "0") {
		id := change.Get("recordId").Int()
		switch was := replayed[id]; {
		case !strings.HasPrefix(change.Get("title").String(), "ledger "):
		case change.Get("action").String() == "delete":
			delete(replayed, id)
		default:
			replayed[id] = state{cmp.Or(change.Get("new.title").String(), was.title), change.Get("new.owner").String(), was.version + 1}
		}
	}
	for id, task := range stored {
		if replayed[id] != task {
			t.Errorf("task %d is %v, but its history says %v", id, task, replayed[id])
		}
		delete(replayed, id)
	}
	if len(replayed) > 0 {
		t.Errorf("only the history has %v", replayed)
	}
	for word, count := range groups {
		if strings.HasPrefix(word, "bulk") && count != bulkSize {
			t.Errorf("%d of the %d tasks of %s are there", count, bulkSize, word)
		}
		c.REST(http.MethodGet, "/search?kind=task&q="+word, nil).OK().Want("items.#", count)
	}
	return owners
}
