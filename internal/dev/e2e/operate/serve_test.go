package operate_test

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/store"
)

func wantFailure(t *testing.T, i *testbed.Instance, reason string, args ...string) {
	t.Helper()
	if _, stderr, err := i.Try("", args...); err == nil || !strings.Contains(stderr, reason) {
		t.Errorf("%v: want a failure that says %q, got %v: %s", args, reason, err, stderr)
	}
}

func awaitOutput(t *testing.T, s *testbed.Server, pattern string) []string {
	t.Helper()
	var match []string
	await(t, "the output "+pattern, func() bool { match = regexp.MustCompile(pattern).FindStringSubmatch(s.Output()); return match != nil })
	return match
}

// startRequest sends a request's head, and leaves its body to the caller.
func startRequest(t *testing.T, s *testbed.Server, path string, headers ...string) (net.Conn, *bufio.Reader) {
	t.Helper()
	addr := strings.TrimPrefix(s.URL, "http://")
	conn, err := net.Dial("tcp", addr)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n%s\r\n\r\n", path, addr, s.Key, strings.Join(headers, "\r\n"))
	must(t, err)
	return conn, bufio.NewReader(conn)
}

func readAnswer(t *testing.T, in *bufio.Reader) (status int, body string) {
	t.Helper()
	response, err := http.ReadResponse(in, nil)
	must(t, err)
	content, err := io.ReadAll(response.Body)
	must(t, err)
	must(t, response.Body.Close())
	return response.StatusCode, string(content)
}

func TestProbesNeedNoKey(t *testing.T) {
	s := testbed.New(t).Serve()
	for _, path := range []string{"/healthz", "/readyz"} {
		s.As("").Do(http.MethodGet, path, nil).OK().Want("status", "ok")
	}
	if !s.Do(http.MethodGet, "/debug/pprof/heap", nil).Failed {
		t.Error("the public address serves profiles")
	}
}

func TestBadSettingsLeaveTheDataFolderEmpty(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer func() { must(t, taken.Close()) }()
	i := testbed.New(t)
	wantFailure(t, i, "address already in use", "serve", "--addr", taken.Addr().String())
	wantFailure(t, i, "with --metrics-addr", "serve", "--addr", "127.0.0.1:0", "--metrics-addr", taken.Addr().String())
	wantFailure(t, i, "use debug, info, warn or error", "serve", "--addr", "127.0.0.1:0", "--log-level", "loud")
	wantFailure(t, i, "use text or json", "serve", "--addr", "127.0.0.1:0", "--log-format", "xml")
	wantFailure(t, i, "--data-dir or --database-url", "backup", filepath.Join(t.TempDir(), "backup"))
	if left, _ := os.ReadDir(i.Config.DataDir); len(left) > 0 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestLogsCarryRequestIDsAndNoSecrets(t *testing.T) {
	for level, logsSuccess := range map[string]bool{"info": false, "debug": true} {
		s := testbed.New(t).Serve("--log-format", "json", "--log-level", level)
		fine := s.REST(http.MethodGet, "/tasks?owner=private-words", nil, "X-Request-Id", "from-the-proxy").OK()
		if id := fine.Header.Get("X-Request-Id"); id != "from-the-proxy" {
			t.Errorf("the request's id is %q", id)
		}
		if logsSuccess {
			awaitOutput(t, s, "from-the-proxy")
		}
		failed := s.REST(http.MethodGet, "/nowhere/"+s.Key+"?token=private-words", nil, "X-Request-Id", s.Key)
		line := gjson.Parse(awaitOutput(t, s, `.*"request_id":"`+failed.Header.Get("X-Request-Id")+`".*`)[0])
		if line.Get("status").Int() != http.StatusNotFound || line.Get("path").String() != "/api/v1/nowhere/[hidden]" || line.Get("client").String() != "127.0.0.1" {
			t.Errorf("the line is %s", line)
		}
		_, secret, _ := strings.Cut(s.Key, ".")
		if log := s.Output(); strings.Contains(log, secret) || strings.Contains(log, "private-words") || strings.Contains(log, "from-the-proxy") != logsSuccess {
			t.Errorf("at %s the log is:\n%s", level, log)
		}
	}
}

func TestMetricsCountByRoute(t *testing.T) {
	s := testbed.New(t).Serve("--metrics-addr", "127.0.0.1:0")
	s.REST(http.MethodGet, "/tasks/71", nil).Refused("NotFound")
	s.REST(http.MethodGet, "/tasks/72", nil).Refused("NotFound")
	private := s.As("")
	private.URL = "http://" + awaitOutput(t, s, `"serving metrics" addr=(\S+)`)[1]
	var text string
	await(t, "the count", func() bool {
		text = private.Do(http.MethodGet, "/metrics", nil).OK().Body
		return strings.Contains(text, `project_apps_http_requests_total{method="GET",route="GET /api/v1/tasks/{id}",status="404"} 2`)
	})
	if !strings.Contains(text, "project_apps_database_up 1") || strings.Contains(text, "/71") {
		t.Errorf("the metrics are:\n%s", text)
	}
	private.Do(http.MethodGet, "/debug/pprof/heap", nil).OK()
	if !private.Do(http.MethodGet, "/debug/pprof/cmdline", nil).Failed {
		t.Error("the command line, which may hold a password, is served")
	}
}

func TestStopFinishesRequestsUnderWay(t *testing.T) {
	const body = `{"title":"Sent during the stop"}`
	i := testbed.New(t)
	s := i.Serve()
	conn, in := startRequest(t, s, "/api/v1/tasks", "Content-Type: application/json", "Expect: 100-continue", fmt.Sprint("Content-Length: ", len(body)))
	if status, _ := readAnswer(t, in); status != http.StatusContinue {
		t.Fatalf("the server answered %d before the body", status)
	}
	must(t, s.Process.Signal(syscall.SIGTERM))
	await(t, "the server to refuse new requests", func() bool { return call{method: http.MethodGet, path: "/me"}.to(s.Client).status == 0 })
	_, err := io.WriteString(conn, body)
	must(t, err)
	if status, answer := readAnswer(t, in); status != http.StatusCreated {
		t.Fatalf("the request got %d %s", status, answer)
	}
	if <-s.Exited(); strings.Contains(s.Output(), "Error") {
		t.Errorf("the stop was not clean: %s", s.Output())
	}
	i.Serve().REST(http.MethodGet, "/tasks", nil).OK().Want("items.#.title", []string{"Sent during the stop"})
}

func openStore(t *testing.T, i *testbed.Instance) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), i.Config)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

func TestDatabaseFromANewerReleaseIsLeftAlone(t *testing.T) {
	i := testbed.New(t)
	i.Run("migrate")
	before := saveBackup(t, i)
	exec := func(statement string) {
		must(t, openStore(t, i).Write(t.Context(), 0, func(c *store.Conn) error { _, err := c.Exec(statement); return err }))
	}
	exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, TRUE)")
	for _, args := range [][]string{
		{"serve", "--addr", "127.0.0.1:0"}, {"mcp"}, {"migrate"}, {"key", "create", "--name", "Late"}, {"backup", before}, {"restore", before, "--force"},
	} {
		wantFailure(t, i, "The database is from a newer release", args...)
	}
	exec("DELETE FROM goose_db_version WHERE version_id = 99999")
	wantSameRows(t, before, saveBackup(t, i))
}

func TestKilledServerLosesNothing(t *testing.T) { killRounds(t, 3) }

func killRounds(t *testing.T, rounds int) {
	i, l, random := testbed.New(t), newLedger(t), rand.New(rand.NewPCG(7, 7))
	for range rounds {
		s := i.Serve()
		stop := l.start(func(c call) reply { return c.to(s.Client) })
		l.awaitMore(1 + random.Int64N(120))
		s.Kill()
		stop()
	}
	l.verify(i.Serve().Client)
	wantSoundFile(t, i)
	t.Logf("%d acknowledged writes in %d rounds", l.acks.Load(), rounds)
}

func wantSoundFile(t *testing.T, i *testbed.Instance) {
	t.Helper()
	if i.Config.URL != "" {
		return
	}
	var verdict string
	must(t, openStore(t, i).Write(t.Context(), 0, func(c *store.Conn) error { return c.Row("PRAGMA integrity_check").Scan(&verdict) }))
	if verdict != "ok" {
		t.Errorf("SQLite's integrity check says: %s", verdict)
	}
}
