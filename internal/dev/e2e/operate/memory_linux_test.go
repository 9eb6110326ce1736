//go:build faults

package operate_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"github.com/project-apps/project-apps/internal/auth/account/accounttest"
	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/store"
)

const (
	// The promise is for eight requests. Far more may overshoot it for a moment, but must not add up.
	mostMBForEight = 300
	mostMBForMore  = 400

	longTasks = 500
	// longPerBody is how many long texts fit in the largest body.
	longPerBody = 20
	products    = 100
)

// longText has nearly the most characters that a field takes, most of them of two bytes.
func longText(seed int) string {
	random, words := rand.New(rand.NewPCG(uint64(seed), 0)), []string{"отжимания", "тренировка", "подписка", "магазин", "версия"}
	var text strings.Builder
	for characters := 0; characters < schema.MostCharacters-20; {
		word := fmt.Sprint(words[random.IntN(len(words))], random.IntN(50), " ")
		text.WriteString(word)
		characters += len([]rune(word))
	}
	return text.String()
}

// joined is a JSON list's content.
func joined(count int, item func(n int) string) string {
	items := make([]string, count)
	for n := range items {
		items[n] = item(n)
	}
	return strings.Join(items, ",")
}

func idsFrom(first, count int) string {
	return joined(count, func(n int) string { return fmt.Sprint(first + n) })
}

// heavyStudio is an installation with the largest records that requests may make.
type heavyStudio struct {
	config store.Config
	keys   []string
	// session is a signed-in person's cookies.
	session            []*http.Cookie
	csvID, largeFileID int64
}

// serve starts a server that believes it has many cores, so that no limit rests on this machine's few.
func (h *heavyStudio) serve(t *testing.T) *testbed.Server {
	return (&testbed.Instance{T: t, Config: h.config, Env: []string{"GOMAXPROCS=16"}}).Serve()
}

func newHeavyStudio(t *testing.T) *heavyStudio {
	h := &heavyStudio{config: testbed.New(t).Config}
	s := h.serve(t)
	defer s.Kill()
	s.REST(http.MethodPost, "/directions", `{"name":"d"}`).OK()
	s.REST(http.MethodPost, "/directions", `{"name":"e"}`).OK()
	s.REST(http.MethodPost, "/sources", `{"name":"s"}`).OK()
	for n := range products {
		s.REST(http.MethodPost, "/products", fmt.Sprintf(`{"name":"p%d","directionId":1}`, n)).OK()
	}
	s.REST(http.MethodPost, "/decisions", `{"title":"d","decision":"d","productId":1}`).OK()
	s.REST(http.MethodPost, "/pages", largePage()).OK()
	task := fmt.Sprintf(`{"title":"Long","description":%q,"productId":1,"decisionId":1,"dueAt":"2020-01-01"}`, longText(0))
	for range longTasks / longPerBody {
		s.REST(http.MethodPost, "/tasks/bulk-create", `{"tasks":[`+joined(longPerBody, func(int) string { return task })+`]}`).OK()
	}
	h.csvID = upload(t, s.Client, []byte(metricRows(200_000))).OK().ID()
	h.largeFileID = upload(t, s.Client, make([]byte, schema.MostUploadBytes)).OK().ID()
	for n := range 8 {
		h.keys = append(h.keys, s.REST(http.MethodPost, "/integrations", fmt.Sprintf(`{"name":"k%d"}`, n)).OK().Get("key").String())
	}
	if _, stderr, err := s.Try(accounttest.Password+"\n", "user", "set-password", "owner@localhost", "--password-stdin"); err != nil {
		t.Fatal(stderr)
	}
	address, err := url.Parse(s.URL)
	must(t, err)
	h.session = accounttest.NewVisitor(t, s.URL).SignIn("owner@localhost").HTTP.Jar.Cookies(address)
	return h
}

func largePage() string {
	elements := joined(longPerBody, func(n int) string { return fmt.Sprintf(`{"type":"text","text":%q}`, longText(n)) })
	return `{"title":"Large","sections":[{"elements":[` + elements + `]}]}`
}

func metricRows(rows int) string {
	var csv strings.Builder
	csv.WriteString("date,product_slug,source_slug,installs\n")
	for n := range rows {
		fmt.Fprintf(&csv, "%s,p%d,s,%d\n", time.Date(2015, 1, 1+n/products, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), n%products, n)
	}
	return csv.String()
}

// heavyRequest is one of a burst. Its answer must succeed, or be a 503 that says when to retry.
type heavyRequest struct {
	method, path, contentType string
	body                      []byte
	// refusal is what the answer must say, if the request is one that no server would take.
	refusal string
}

func get(path string) heavyRequest {
	return heavyRequest{method: http.MethodGet, path: "/api/v1" + path}
}

func screen(path string) heavyRequest { return heavyRequest{method: http.MethodGet, path: path} }

func post(path, format string, args ...any) heavyRequest {
	return heavyRequest{method: http.MethodPost, path: "/api/v1" + path, contentType: "application/json", body: fmt.Appendf(nil, format, args...)}
}

func tool(name, format string, args ...any) heavyRequest {
	r := post("", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"project_apps_%s","arguments":%s}}`, name, fmt.Sprintf(format, args...))
	r.path = "/mcp"
	return r
}

func (r heavyRequest) refused(text string) heavyRequest { r.refusal = text; return r }

// send reports whether the request was served. A REST write gets an idempotency key, since its answer is then stored too.
func (r heavyRequest) send(t *testing.T, server, key string, session []*http.Cookie) (served bool) {
	request, err := http.NewRequestWithContext(t.Context(), r.method, server+r.path, bytes.NewReader(r.body))
	if err != nil {
		t.Error(err)
		return false
	}
	request.Header.Set("Authorization", "Bearer "+key)
	for _, cookie := range session {
		request.AddCookie(cookie)
	}
	if r.body != nil {
		request.Header.Set("Content-Type", r.contentType)
	}
	if r.body != nil && !slices.Contains([]string{"/mcp", "/api/v1/auth/login", "/api/v1/erase"}, r.path) {
		request.Header.Set("Idempotency-Key", fmt.Sprint(rand.Uint64()))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Error(err)
		return false
	}
	defer func() { _ = response.Body.Close() }()
	start, _ := io.ReadAll(io.LimitReader(response.Body, 4000))
	if _, err := io.Copy(io.Discard, response.Body); err != nil {
		t.Error(err)
	}
	answer := string(start)
	failed := response.StatusCode >= http.StatusBadRequest || strings.Contains(answer, `"isError":true`) || strings.Contains(answer, `"error":{`)
	switch {
	case response.StatusCode == http.StatusServiceUnavailable && response.Header.Get("Retry-After") != "":
		return false
	case r.path == "/mcp" && failed && strings.Contains(answer, "Send the request again"):
		return false // a tool's refusal has the status 200
	case response.Request.URL.Path == "/login", failed != (r.refusal != ""), !strings.Contains(answer, r.refusal):
		t.Errorf("%s %s: %d %.400s", r.method, r.path, response.StatusCode, answer)
	}
	return true
}

// burst sends the forms in turn, all at once, to a fresh server, and checks the most memory that it has had.
func (h *heavyStudio) burst(t *testing.T, count int, forms ...heavyRequest) {
	s := h.serve(t)
	var clients sync.WaitGroup
	served := make(chan bool, count)
	for n := range count {
		clients.Go(func() {
			if forms[n%len(forms)].send(t, s.URL, h.keys[n%len(h.keys)], h.session) {
				served <- true
			}
		})
	}
	clients.Wait()
	process, err := procfs.NewProc(s.Process.Pid)
	must(t, err)
	status, err := process.NewStatus()
	must(t, err)
	t.Logf("%d MB at the peak; %d of %d requests served", status.VmHWM/1_000_000, len(served), count)
	mostMB := uint64(mostMBForEight)
	if count > 8 {
		mostMB = mostMBForMore
	}
	if status.VmHWM/1_000_000 >= mostMB || len(served) == 0 {
		t.Errorf("want under %d MB, and some served", mostMB)
	}
}

// heavyKind gives the forms of one kind of request, such as over REST and over MCP, which a burst sends in turn.
type heavyKind struct {
	name  string
	forms []heavyRequest
}

func kind(name string, forms ...heavyRequest) heavyKind { return heavyKind{name, forms} }

func (h *heavyStudio) kinds() []heavyKind {
	file := slices.Concat([]byte("--b\r\nContent-Disposition: form-data; name=file; filename=a.bin\r\n\r\n"), noise(schema.MostUploadBytes), []byte("\r\n--b--"))
	longTaskList := `{"tasks":[` + joined(longPerBody, func(n int) string { return fmt.Sprintf(`{"title":"More","description":%q}`, longText(n)) }) + `]}`
	manyValues := `{"tasks":[` + strings.Repeat(`{"a":[]},`, schema.MostBodyBytes/10) + `{}]}`
	ids := idsFrom(1, longTasks)
	return []heavyKind{
		kind("uploads", heavyRequest{method: http.MethodPost, path: "/api/v1/files", contentType: "multipart/form-data; boundary=b", body: file}),
		kind("downloads", get(fmt.Sprintf("/files/%d/content", h.largeFileID))),
		kind("lists", get("/tasks?limit=200"), tool("list_tasks", `{"limit":200}`), get("/tasks?limit=200&sort=priority&count=true")),
		kind("a decision with its tasks", get("/decisions/1"), tool("get_decision", `{"decision_id":1}`)),
		kind("summaries", get("/products/1"), get("/attention?limit=100"), get("/overview"), get("/portfolio")),
		kind("pages", get("/pages/1"), tool("get_page", `{"page_id":1}`)),
		kind("searches", get("/search?limit=200&query=long"), tool("search", `{"query":"версия","limit":200}`)),
		kind("history", get("/changes?limit=200&kind=task"), tool("list_changes", `{"limit":200}`)),
		kind("the console", screen("/tasks"), screen("/activity"), screen("/pages/1"), screen("/decisions/1")),
		kind("logins", post("/auth/login", `{"email":"owner@localhost","password":%q}`, accounttest.Password)),
		kind("bodies of many values", post("/tasks/bulk-create", "%s", manyValues).refused("limit"), tool("bulk_create_tasks", "%s", manyValues).refused("limit")),
		kind("bulk creates", post("/tasks/bulk-create", "%s", longTaskList), tool("bulk_create_tasks", "%s", longTaskList)),
		kind("saved pages", post("/pages", "%s", largePage()), tool("save_page", "%s", largePage())),
		kind("bulk updates", post("/tasks/bulk-update", `{"taskIds":[%s],"owner":"a"}`, ids),
			tool("bulk_update_tasks", `{"task_ids":[%s],"owner":"b","idempotency_key":"k"}`, ids)),
		kind("moves", tool("update_product", `{"product_id":1,"direction_id":2}`), tool("update_product", `{"product_id":1,"direction_id":1}`)),
		kind("imports", post("/metrics/import", `{"fileId":%d}`, h.csvID), tool("import_metrics", `{"csv":%q}`, metricRows(150_000))),
		kind("bulk deletes", post("/tasks/bulk-delete?dryRun=true", `{"taskIds":[%s]}`, ids)),
	}
}

func TestFaultsHeavyRequestsKeepWithinTheMemory(t *testing.T) {
	h := newHeavyStudio(t)
	first := map[string]heavyRequest{}
	for _, kind := range h.kinds() {
		first[kind.name] = kind.forms[0]
		t.Run(kind.name, func(t *testing.T) { h.burst(t, 8, kind.forms...) })
	}
	t.Run("a mix", func(t *testing.T) {
		h.burst(t, 8, first["uploads"], first["lists"], first["pages"], first["searches"],
			first["logins"], first["bulk creates"], first["bulk updates"], first["imports"])
	})
	t.Run("far too many reads", func(t *testing.T) { h.burst(t, 200, first["lists"]) })
	t.Run("far too many bodies", func(t *testing.T) { h.burst(t, 100, first["bulk creates"]) })
	t.Run("reverts", func(t *testing.T) {
		s := h.serve(t)
		change := s.REST(http.MethodPost, "/tasks/bulk-delete", `{"taskIds":[`+idsFrom(1, longTasks)+`]}`).OK().Header.Get("X-Change-Id")
		s.Kill()
		h.burst(t, 8, post("/changes/revert?dryRun=true", `{"changeIds":[%s]}`, change))
	})
	t.Run("far too many logins", func(t *testing.T) {
		h.burst(t, 100, first["logins"], post("/auth/login", `{"email":"nobody@example.com","password":"wrong"}`).refused("wrong"))
	})
	t.Run("erasures", func(t *testing.T) {
		erase := func(kind string) heavyRequest { return post("/erase", `{"kind":%q,"id":1}`, kind) }
		h.burst(t, 8, erase("product"), erase("page"), erase("source"), erase("task"), erase("direction"), erase("decision"))
	})
}
