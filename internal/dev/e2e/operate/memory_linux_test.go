//go:build faults

package operate_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

const (
	mostResidentBytes = 300_000_000
	longTasks         = 500
	// longPerBody is how many long texts fit in the largest body.
	longPerBody = 20
	password    = "quince-lantern-47-orbit"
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
	*testbed.Instance
	keys []string
	// pageIDs and csvID name the large pages and a large file of metrics.
	pageIDs []int64
	csvID   int64
}

func newHeavyStudio(t *testing.T) *heavyStudio {
	h := &heavyStudio{Instance: testbed.New(t)}
	h.Env = []string{"GOMAXPROCS=16"} // so that no limit rests on this machine's few cores
	s := h.Serve()
	defer s.Kill()
	s.REST(http.MethodPost, "/directions", `{"name":"d"}`).OK()
	s.REST(http.MethodPost, "/directions", `{"name":"e"}`).OK()
	s.REST(http.MethodPost, "/sources", `{"name":"s"}`).OK()
	const products = 100
	for n := range products {
		s.REST(http.MethodPost, "/products", fmt.Sprintf(`{"name":"p%d","directionId":1}`, n)).OK()
	}
	s.REST(http.MethodPost, "/decisions", `{"title":"d","decision":"d","productId":1}`).OK()
	task := fmt.Sprintf(`{"title":"Long","description":%q,"productId":1,"decisionId":1,"dueAt":"2020-01-01"}`, longText(0))
	for range longTasks / longPerBody {
		s.REST(http.MethodPost, "/tasks/bulk-create", `{"tasks":[`+joined(longPerBody, func(int) string { return task })+`]}`).OK()
	}
	for n := range 8 {
		h.pageIDs = append(h.pageIDs, s.REST(http.MethodPost, "/pages", largePage(n)).OK().ID())
		h.keys = append(h.keys, s.REST(http.MethodPost, "/integrations", fmt.Sprintf(`{"name":"k%d"}`, n)).OK().Get("key").String())
	}
	h.csvID = upload(t, s.Client, []byte(metricRows(products, 200_000))).OK().ID()
	if _, stderr, err := h.Try(password+"\n", "user", "set-password", "owner@localhost", "--password-stdin"); err != nil {
		t.Fatal(stderr)
	}
	return h
}

func largePage(seed int) string {
	element := fmt.Sprintf(`{"type":"text","text":%q}`, longText(seed))
	return `{"title":"Large","sections":[{"elements":[` + joined(longPerBody, func(int) string { return element }) + `]}]}`
}

func metricRows(products, rows int) string {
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

func get(path string) heavyRequest { return heavyRequest{method: http.MethodGet, path: "/api/v1" + path} }

func post(path, format string, args ...any) heavyRequest {
	return heavyRequest{method: http.MethodPost, path: "/api/v1" + path, contentType: "application/json", body: fmt.Appendf(nil, format, args...)}
}

func tool(name, format string, args ...any) heavyRequest {
	r := post("", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"project_apps_%s","arguments":%s}}`, name, fmt.Sprintf(format, args...))
	r.path = "/mcp"
	return r
}

func (r heavyRequest) refused(text string) heavyRequest { r.refusal = text; return r }

// send reports whether the request was served. Every write has an idempotency key, since its answer is then stored too.
func (r heavyRequest) send(t *testing.T, url, key string) (served bool) {
	request, err := http.NewRequestWithContext(t.Context(), r.method, url+r.path, bytes.NewReader(r.body))
	if err != nil {
		t.Error(err)
		return false
	}
	request.Header.Set("Authorization", "Bearer "+key)
	if r.body != nil {
		request.Header.Set("Content-Type", r.contentType)
	}
	if r.body != nil && !strings.HasSuffix(r.path, "/login") {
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
	case failed != (r.refusal != "") || !strings.Contains(answer, r.refusal):
		t.Errorf("%s %s: %d %.400s", r.method, r.path, response.StatusCode, answer)
	}
	return true
}

// burst sends requests at once to a fresh server, and checks the most memory that it has had.
func (h *heavyStudio) burst(t *testing.T, count int, request func(n int) heavyRequest) {
	s := (&testbed.Instance{T: t, Config: h.Config, Env: h.Env}).Serve()
	requests := make([]heavyRequest, count)
	for n := range requests {
		requests[n] = request(n)
	}
	var clients sync.WaitGroup
	served := make(chan bool, count)
	for n, r := range requests {
		clients.Go(func() {
			if r.send(t, s.URL, h.keys[n%len(h.keys)]) {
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
	if status.VmHWM >= mostResidentBytes || len(served) == 0 {
		t.Errorf("want under %d MB, and some served", mostResidentBytes/1_000_000)
	}
}

func TestFaultsHeavyRequestsKeepWithinTheMemory(t *testing.T) {
	h := newHeavyStudio(t)
	file := append([]byte("--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.bin\"\r\n\r\n"), noise(schema.MostUploadBytes)...)
	file = append(file, "\r\n--b--\r\n"...)
	longList := joined(longPerBody, func(n int) string { return fmt.Sprintf(`{"title":"More","description":%q}`, longText(n)) })
	// Each kind is sent eight times at once, in turn over REST and MCP where it has both.
	kinds := []struct {
		name     string
		requests func(n int) []heavyRequest
	}{
		{"uploads", func(int) []heavyRequest {
			return []heavyRequest{{method: http.MethodPost, path: "/api/v1/files", contentType: "multipart/form-data; boundary=b", body: file}}
		}},
		{"downloads", func(int) []heavyRequest { return []heavyRequest{get(fmt.Sprintf("/files/%d/content", h.csvID+1))} }},
		{"lists", func(int) []heavyRequest { return []heavyRequest{get("/tasks?limit=200"), tool("list_tasks", `{"limit":200}`)} }},
		{"sorted lists", func(int) []heavyRequest { return []heavyRequest{get("/tasks?limit=200&sort=priority&count=true")} }},
		{"a decision with its tasks", func(int) []heavyRequest { return []heavyRequest{get("/decisions/1"), tool("get_decision", `{"decision_id":1}`)} }},
		{"summaries", func(int) []heavyRequest {
			return []heavyRequest{get("/products/1"), get("/attention?limit=100"), get("/overview"), get("/portfolio")}
		}},
		{"pages", func(n int) []heavyRequest {
			return []heavyRequest{get(fmt.Sprint("/pages/", h.pageIDs[n%8])), tool("get_page", `{"page_id":%d}`, h.pageIDs[n%8])}
		}},
		{"searches", func(int) []heavyRequest {
			return []heavyRequest{get("/search?limit=200&query=long"), tool("search", `{"query":"версия","limit":200}`)}
		}},
		{"history", func(int) []heavyRequest { return []heavyRequest{get("/changes?limit=200&kind=task"), tool("list_changes", `{"limit":200}`)} }},
		{"logins", func(int) []heavyRequest {
			return []heavyRequest{post("/auth/login", `{"email":"owner@localhost","password":%q}`, password)}
		}},
		{"bodies of many values", func(int) []heavyRequest {
			values := strings.Repeat(`{"a":[]},`, schema.MostBodyBytes/10)
			return []heavyRequest{post("/tasks/bulk-create", `{"tasks":[%s{}]}`, values).refused("limit"), tool("bulk_create_tasks", `{"tasks":[%s{}]}`, values).refused("limit")}
		}},
		{"bulk creates", func(int) []heavyRequest {
			return []heavyRequest{post("/tasks/bulk-create", `{"tasks":[%s]}`, longList), tool("bulk_create_tasks", `{"tasks":[%s],"idempotency_key":"%d"}`, longList, rand.Int())}
		}},
		{"saved pages", func(n int) []heavyRequest { return []heavyRequest{post("/pages", "%s", largePage(n)), tool("save_page", "%s", largePage(n))} }},
		{"bulk updates", func(n int) []heavyRequest {
			return []heavyRequest{
				post("/tasks/bulk-update", `{"taskIds":[%s],"owner":"o%d"}`, idsFrom(1, longTasks), rand.Int()),
				tool("bulk_update_tasks", `{"task_ids":[%s],"owner":"o%d","idempotency_key":"%[2]d"}`, idsFrom(1, longTasks), rand.Int()),
			}
		}},
		{"moves", func(n int) []heavyRequest { return []heavyRequest{tool("update_product", `{"product_id":1,"direction_id":%d}`, 2-n%2)} }},
		{"imports", func(int) []heavyRequest {
			return []heavyRequest{post("/metrics/import", `{"fileId":%d}`, h.csvID), tool("import_metrics", `{"csv":%q}`, metricRows(100, 150_000))}
		}},
	}
	for _, kind := range kinds {
		t.Run(kind.name, func(t *testing.T) {
			h.burst(t, 8, func(n int) heavyRequest { requests := kind.requests(n); return requests[n%len(requests)] })
		})
	}
	t.Run("a mix", func(t *testing.T) {
		mixed := []int{0, 2, 6, 7, 9, 11, 13, 15}
		h.burst(t, 8, func(n int) heavyRequest { return kinds[mixed[n]].requests(n)[0] })
	})
	t.Run("far too many reads", func(t *testing.T) {
		h.burst(t, 200, func(int) heavyRequest { return get("/tasks?limit=200") })
	})
	t.Run("far too many bodies", func(t *testing.T) {
		request := post("/tasks/bulk-create?dryRun=true", `{"tasks":[%s]}`, longList)
		h.burst(t, 100, func(int) heavyRequest { return request })
	})
	t.Run("bulk deletes", func(t *testing.T) {
		h.burst(t, 8, func(int) heavyRequest { return post("/tasks/bulk-delete?dryRun=true", `{"taskIds":[%s]}`, idsFrom(1, longTasks)) })
	})
	t.Run("reverts", func(t *testing.T) {
		s := (&testbed.Instance{T: t, Config: h.Config}).Serve()
		change := s.REST(http.MethodPost, "/tasks/bulk-delete", `{"taskIds":[`+idsFrom(1, longTasks)+`]}`).OK().Header.Get("X-Change-Id")
		s.Kill()
		h.burst(t, 8, func(int) heavyRequest { return post("/changes/revert?dryRun=true", `{"changeIds":[%s]}`, change) })
	})
}
