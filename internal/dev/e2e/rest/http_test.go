package rest_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

func wantHeaders(t *testing.T, answer testbed.Answer, status int, namesAndValues ...string) testbed.Answer {
	t.Helper()
	if answer.Status != status {
		t.Errorf("the status is %d, want %d: %s", answer.Status, status, brief(answer.Body))
	}
	for i := 0; i < len(namesAndValues); i += 2 {
		if got := answer.Header.Get(namesAndValues[i]); got != namesAndValues[i+1] {
			t.Errorf("%s is %q, want %q", namesAndValues[i], got, namesAndValues[i+1])
		}
	}
	return answer
}

func TestHTTP(t *testing.T) {
	t.Parallel()
	server := testbed.Demo(t)
	for name, test := range map[string]func(*testing.T, testbed.Client){
		"versions": testVersions, "idempotency": testIdempotency, "dry runs": testDryRuns, "queries": testQueries,
		"ids": testIDs, "bodies": testBodies, "routing": testRouting, "conditions": testConditions, "quoted keys": testQuotedKeys,
	} {
		t.Run(name, func(t *testing.T) { test(t, server.In(t)) })
	}
}

func newTask(c testbed.Client) (path string) {
	return fmt.Sprint("/tasks/", c.REST("POST", "/tasks", `{"title": "New", "priority": "high", "dueAt": "2030-01-01"}`).OK().ID())
}

func testVersions(t *testing.T, c testbed.Client) {
	task := newTask(c)
	read := wantHeaders(t, c.REST("GET", task, nil), 200, "ETag", `"1"`)
	wantHeaders(t, c.REST("PATCH", task, `{"title": "Two"}`, "If-Match", `"1"`), 200, "ETag", `"2"`).Want("priority", "high")
	wantHeaders(t, c.REST("PATCH", task, `{"dueAt": null}`, "If-Match", `W/"2"`), 200, "ETag", `"3"`).Want("dueAt", nil)

	wantHeaders(t, c.REST("PATCH", task, `{"title": "Lost"}`, "If-Match", `"1"`), 412).Refused("Conflict")
	wantHeaders(t, c.REST("DELETE", task, nil, "If-Match", `"1"`), 412).Refused("Conflict")
	wantHeaders(t, c.REST("PATCH", task, read.Body), 409).Refused("Conflict")
	wantHeaders(t, c.REST("PATCH", task, `{"title": "Lost", "expectedVersion": 1}`), 409).Refused("Conflict")
	c.REST("DELETE", task, `{"expected_version": 1}`).Refused("Conflict")
	c.REST("DELETE", task+"?expectedVersion=1", nil).Refused("Conflict")
	c.REST("PATCH", task, `{"title": "Lost", "expectedVersion": 1}`, "If-Match", `"3"`).Refused("ValidationFailed", "twice")
	for _, unreadable := range []string{"", "abc", `"1", *`} {
		c.REST("PATCH", task, `{"title": "Lost"}`, "If-Match", unreadable).Refused("InvalidArgument", "If-Match")
	}
	c.REST("POST", "/tasks/bulk-delete", `{"taskIds": [1]}`, "If-Match", `"1"`).Refused("InvalidArgument", "expectedVersions")

	c.REST("PATCH", task, c.REST("GET", task, nil).Body).OK().Want("title", "Two").Want("version", 3)
	wantHeaders(t, c.REST("DELETE", task, nil, "If-Match", "*"), 200, "ETag", "").Want("title", "Two")
}

func testIdempotency(t *testing.T, c testbed.Client) {
	first := c.REST("POST", "/tasks", `{"title": "Once"}`, "Idempotency-Key", "once")
	location, change := fmt.Sprint("/api/v1/tasks/", first.ID()), fmt.Sprint(newestChange(c))
	wantHeaders(t, first, 201, "Location", location, "X-Change-Id", change, "Idempotent-Replayed", "")
	again := c.REST("POST", "/tasks", `{"title": "Once"}`, "Idempotency-Key", "once")
	if wantHeaders(t, again, 201, "Location", location, "X-Change-Id", change, "Idempotent-Replayed", "true").Body != first.Body {
		t.Errorf("the replay is %s, want %s", again.Body, first.Body)
	}
	wantHeaders(t, c.REST("POST", "/tasks", `{"title": "Other"}`, "Idempotency-Key", "once"), 409).Refused("Conflict")
}

func testDryRuns(t *testing.T, c testbed.Client) {
	task := newTask(c)
	before := newestChange(c)
	page := c.REST("POST", "/pages?dry_run=true", `{"title": "Draft", "sections": [{"heading": "One"}]}`)
	wantHeaders(t, page, 201, "Location", "", "ETag", "", "X-Change-Id", "").Want("dryRun", true).Want("sections.0.heading", "One")
	page.Want("id", 0).Want("sections.0.id", 0).Want("sections.0.pageId", 0)
	c.REST("PATCH", task, `{"title": "Draft", "dryRun": true}`).OK().Want("dryRun", true)
	c.REST("DELETE", task, `{"dryRun": true}`).OK().Want("dryRun", true)
	for _, doubtful := range []string{"?dryRun", "?dryRun=maybe", "?dryrun=true", "?dryRun=false&dry_run=true"} {
		c.REST("DELETE", task+doubtful, nil).Refused("ValidationFailed")
	}
	c.REST("DELETE", task+"?a=1;dryRun=true", nil).Refused("InvalidArgument", "query")
	if newestChange(c) != before {
		t.Error("something was stored")
	}
}

func testQueries(_ *testing.T, c testbed.Client) {
	want := c.REST("GET", "/tasks?status=blocked,in-progress&productSlug=push-ups", nil).OK().Get("items.#.id").Value()
	c.REST("GET", "/tasks?status=Blocked&status=in_progress&product_slug=push-ups", nil).OK().Want("items.#.id", want)
	c.REST("GET", "/tasks?staus=done", nil).Refused("ValidationFailed", "Did you mean status")
	c.REST("GET", "/tasks?limit=1&limit=2", nil).Refused("ValidationFailed", "twice")
	c.REST("GET", "/tasks?owner=%zz", nil).Refused("InvalidArgument", "query")
	c.REST("POST", "/tasks?title=x", nil).Refused("ValidationFailed", "in the body")
	c.REST("GET", "/search?q=push", nil).OK().Want("items.0.kind", "product")
}

func testIDs(_ *testing.T, c testbed.Client) {
	product := c.REST("GET", "/products/push-ups", nil).OK().Want("id", 1)
	c.REST("PATCH", "/products/push-ups", product.Body).OK().Want("version", product.Get("version").Int())
	c.REST("PATCH", "/products/2", product.Body).Refused("ValidationFailed")
	other := c.REST("GET", "/products/2", nil).OK()
	c.REST("PATCH", "/products/"+other.Get("slug").String(), product.Body).Refused("ValidationFailed")
	for _, id := range []string{"abc", "0", "-1", "1.0", strings.Repeat("9", 30)} {
		c.REST("GET", "/tasks/"+id, nil).Refused("NotFound")
	}
}

func testBodies(t *testing.T, c testbed.Client) {
	const text = `Promise<string> & \"x\"`
	made := c.REST("POST", "/tasks", `{"title": "`+text+`"}`, "Content-Type", "application/x-www-form-urlencoded")
	if wantHeaders(t, made, 201, "Content-Type", "application/json", "X-Content-Type-Options", "nosniff"); !strings.Contains(made.Body, text) {
		t.Errorf("the text came back as %s", made.Body)
	}
	wantHeaders(t, c.REST("POST", "/tasks", `{"title": `), 400).Refused("InvalidJson")
	wantHeaders(t, c.REST("POST", "/tasks", `[{"title": "x"}]`), 400).Refused("InvalidArgument")
	wantHeaders(t, c.REST("POST", "/tasks", nil), 422).Refused("ValidationFailed", "title")
	wantHeaders(t, c.As("").REST("POST", "/tasks", `{"title": `), 401).Refused("Unauthorized")

	// Without a stated length, the limit is found by reading.
	endless := io.MultiReader(strings.NewReader(`{"title": "x"}`), strings.NewReader(strings.Repeat(" ", schema.MostBodyBytes)))
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, c.URL+"/api/v1/tasks", endless)
	request.Header.Set("Authorization", "Bearer "+c.Key)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if body, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusRequestEntityTooLarge || !strings.Contains(string(body), "4 MiB") {
		t.Errorf("a body over the limit got %d %s", response.StatusCode, body)
	}
}

func testRouting(t *testing.T, c testbed.Client) {
	wantHeaders(t, c.REST("GET", "/tasks/", nil), 404).Refused("NotFound", "Did you mean /api/v1/tasks?")
	wantHeaders(t, c.REST("GET", "", nil), 404).Refused("NotFound", "/openapi.json")
	wantHeaders(t, c.REST("PUT", "/tasks", "{}"), 405, "Allow", "GET, HEAD, POST").Refused("InvalidOperation")
	wantHeaders(t, c.REST("GET", "/webhooks/sources/1", nil), 405, "Allow", "POST").Refused("InvalidOperation")
	if head := wantHeaders(t, c.REST("HEAD", "/directions/fitness", nil), 200); head.Body != "" || head.Header.Get("ETag") == "" {
		t.Errorf("HEAD answered %v %q", head.Header, head.Body)
	}
	c.As("").Do("GET", "/openapi.json", nil).OK().Want("openapi", "3.1.0").Want(`paths./api/v1/tasks.post.operationId`, "createTask")
}

func TestAnUntidyPathGetsTheEnvelopeAndNoRedirect(t *testing.T) {
	t.Parallel()
	server := testbed.New(t).Serve()
	for _, path := range []string{"/api/v1//tasks", "//api/v1/tasks", "/api/v1/./tasks", "/api/v1/tasks//",
		"/mcp//", "//mcp", "/mcp/tasks", "/mcp/project-apps/x"} {
		for _, method := range []string{"GET", "POST"} {
			server.Do(method, path, nil).Refused("NotFound", "no route")
		}
	}
	server.Do("POST", "/oauth//token", nil).Refused("NotFound", "/oauth/token")
	server.Do("POST", "/mcp/", `{"jsonrpc": "2.0", "id": 1, "method": "ping"}`).OK().Want("id", 1)
}
