package operate_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"math/rand/v2"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/store"
)

func onSQLite(t *testing.T, dir string) *testbed.Instance {
	return &testbed.Instance{T: t, Config: store.Config{DataDir: dir}}
}

func saveBackup(t *testing.T, i *testbed.Instance) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "backup.gz")
	i.Run("backup", path)
	return path
}

// rowsOf reads a backup's rows by table, sorted.
func rowsOf(t *testing.T, path string) map[string][]string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	zipped, err := gzip.NewReader(bytes.NewReader(content))
	must(t, err)
	content, err = io.ReadAll(zipped)
	must(t, err)
	tables := map[string][]string{}
	var rows []string
	for line := range strings.Lines(string(content)) {
		if line[0] == '[' {
			rows = append(rows, line)
		} else if name := gjson.Get(line, "table"); name.Exists() {
			tables[name.String()], rows = slices.Sorted(slices.Values(rows)), nil
		}
	}
	return tables
}

func wantSameRows(t *testing.T, first, second string) {
	t.Helper()
	want, got := rowsOf(t, first), rowsOf(t, second)
	if len(want["workspaces"]) == 0 || len(got) != len(want) {
		t.Fatalf("the backups have %d and %d tables", len(want), len(got))
	}
	for table, rows := range want {
		if !slices.Equal(rows, got[table]) {
			t.Errorf("%s differs:\n%.600s\n%.600s", table, strings.Join(rows, ""), strings.Join(got[table], ""))
		}
	}
}

func upload(t *testing.T, c testbed.Client, content []byte) testbed.Answer {
	t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, err := form.CreateFormFile("file", "noise.bin")
	must(t, err)
	_, err = part.Write(content)
	must(t, err)
	must(t, form.Close())
	return c.REST(http.MethodPost, "/files", body.Bytes(), "Content-Type", form.FormDataContentType())
}

func noise(size int) []byte {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content) // it never fails
	return content
}

func TestBackupUnderLoadRestoresToTheSameRecords(t *testing.T) {
	carryThrough(t, testbed.New(t), onSQLite(t, t.TempDir()), testbed.New(t))
}

// carryThrough backs up the first installation under load, and hands the data on through the others.
func carryThrough(t *testing.T, first *testbed.Instance, others ...*testbed.Instance) {
	s, l := first.Serve("--demo"), newLedger(t)
	content := noise(1_500_000)
	download := "/files/" + upload(t, s.Client, content).OK().Get("id").String() + "/content"
	gone := s.REST(http.MethodPost, "/tags", `{"name":"short-lived"}`).OK().Get("id")
	s.REST(http.MethodDelete, "/tags/"+gone.String(), nil).OK()
	answers := map[string]string{}
	for _, path := range []string{
		"/products", "/pages/weekly-review", "/decisions", "/metrics", "/metrics-summary", "/search?q=отжиманиям", "/members", download,
	} {
		answers[path] = s.REST(http.MethodGet, path, nil).OK().Body
	}
	send := func(c call) reply { return c.to(s.Client) }
	stop := l.start(send)
	l.awaitMore(30)
	stop()
	earlier := consistentTasks(t, s.Client)
	stop = l.start(send)
	l.awaitMore(10)
	path := saveBackup(t, first)
	l.awaitMore(10)
	stop()
	l.verify(s.Client)

	for _, next := range others {
		next.Run("restore", path)
		wantFailure(t, next, "--force", "restore", path)
		again := saveBackup(t, next)
		wantSameRows(t, path, again)
		path = again

		c := next.Serve().As(s.Key)
		for path, want := range answers {
			if got := c.REST(http.MethodGet, path, nil).OK().Body; got != want {
				t.Errorf("%s answers\n%.600q\nin place of\n%.600q", path, got, want)
			}
		}
		restored := consistentTasks(t, c)
		for title, owner := range earlier {
			if restored[title] != owner {
				t.Errorf("%q, written before the backup, is %q and not %q", title, restored[title], owner)
			}
		}
		if id := c.REST(http.MethodPost, "/tags", `{"name":"new"}`).OK().ID(); id <= gone.Int() {
			t.Errorf("the id %d was used again", id)
		}
	}
}
