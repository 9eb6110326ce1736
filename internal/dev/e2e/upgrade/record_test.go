package upgrade_test

import (
	"archive/zip"
	"bufio"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/store"
)

var (
	releaseName    = flag.String("release", "", "keep the recording in testdata, under this `name`")
	releaseProgram = flag.String("program", "", "the `binary` to record; today's by default")
)

// TestRecord makes a release's archive for the database under test. Without -release it only shows that recording still works.
func TestRecord(t *testing.T) {
	t.Parallel()
	r := &recorder{t: t, instance: testbed.New(t), program: cmp.Or(*releaseProgram, testbed.Binary(t))}
	files := t.TempDir()

	stop := r.serve()
	s := fillStudio(r)
	stop()
	r.postponeExpiry()
	r.save(files)
	stop = r.serve()
	s.examine()
	stop()
	encoded, err := json.Marshal(r.transcript)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(files, transcriptFile), encoded, 0o600))

	if *releaseName == "" {
		replay(t, withDatabase(t, files), files, nil)
		return
	}
	folder := filepath.Join("testdata", *releaseName)
	must(t, os.MkdirAll(folder, 0o755))
	must(t, os.WriteFile(filepath.Join(folder, "intended.txt"), nil, 0o644))
	file, err := os.Create(filepath.Join(folder, string(dialectUnderTest())+".zip"))
	must(t, err)
	archive := zip.NewWriter(file)
	must(t, archive.AddFS(os.DirFS(files)))
	must(t, archive.Close())
	must(t, file.Close())
}

// recorder drives the program that is being released.
type recorder struct {
	t        *testing.T
	instance *testbed.Instance
	program  string
	url      string

	stage      string
	transcript transcript
}

func (r *recorder) command(args ...string) *exec.Cmd {
	cmd := r.instance.Command(args...)
	cmd.Path = r.program
	return cmd
}

func (r *recorder) run(stdin string, args ...string) string {
	r.t.Helper()
	var log strings.Builder
	cmd := r.command(args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &log
	output, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("%q: %v\n%s", args, err, &log)
	}
	return strings.TrimSpace(string(output))
}

func (r *recorder) serve() (stop func()) {
	cmd := r.command("serve", "--addr", "127.0.0.1:0", "--rate-limit", "0", "--log-level", "error")
	output, err := cmd.StdoutPipe()
	must(r.t, err)
	cmd.Stderr = cmd.Stdout
	must(r.t, cmd.Start())
	first, err := bufio.NewReader(output).ReadString('\n')
	if r.url = localAddress.FindString(first); r.url == "" {
		r.t.Fatalf("the server did not start: %v %s", err, first)
	}
	return func() {
		must(r.t, cmd.Process.Signal(os.Interrupt))
		must(r.t, cmd.Wait())
	}
}

// do sends a request that must succeed.
func (r *recorder) do(sent request) response {
	r.t.Helper()
	answer := sent.send(r.t, r.url)
	if answer.status >= http.StatusBadRequest {
		r.t.Fatalf("%s %s: %d %.1000s", sent.Method, sent.Path, answer.status, answer.body)
	}
	return answer
}

// keepAnswer puts a request that must succeed in the transcript, with its answer.
func (r *recorder) keepAnswer(sent request) response {
	r.t.Helper()
	answer := r.do(sent)
	r.transcript.Exchanges = append(r.transcript.Exchanges, exchange{r.stage, sent, answer.status, answer.body})
	return answer
}

// keepStatus puts a request in the transcript with only its status.
func (r *recorder) keepStatus(status int, sent request) {
	r.t.Helper()
	if answer := sent.send(r.t, r.url); answer.status != status {
		r.t.Fatalf("%s %s: want %d, got %d %.1000s", sent.Method, sent.Path, status, answer.status, answer.body)
	}
	r.transcript.Exchanges = append(r.transcript.Exchanges, exchange{Stage: r.stage, request: sent, Status: status})
}

// postponeExpiry keeps the recording usable for good. These times are all that the program itself did not write.
func (r *recorder) postponeExpiry() {
	db, err := store.Open(r.t.Context(), r.instance.Config)
	must(r.t, err)
	must(r.t, db.Write(r.t.Context(), 0, func(c *store.Conn) error {
		for table, column := range map[string]string{
			"sessions": "expires_at", "links": "expires_at", "oauth_tokens": "expires_at", "idempotency_keys": "created_at", "webhook_deliveries": "received_at",
		} {
			if rows, err := c.Exec("UPDATE " + table + " SET " + column + " = '2200-01-01T00:00:00.000Z'"); err != nil || rows == 0 {
				return fmt.Errorf("%d rows of %s were postponed: %w", rows, table, err)
			}
		}
		return nil
	}))
	must(r.t, db.Close())
}

var psqlCommand = regexp.MustCompile(`(?m)^\\(un)?restrict .*$`)

// save puts the database, and a backup of it, in a folder.
func (r *recorder) save(folder string) {
	r.transcript.SavedAt = time.Now()
	r.run("", "backup", filepath.Join(folder, backupFile))
	config := r.instance.Config
	if config.URL == "" {
		must(r.t, os.CopyFS(filepath.Join(folder, dataFolder), os.DirFS(config.DataDir)))
		return
	}
	dump, err := exec.CommandContext(r.t.Context(), "pg_dump", "--inserts", "--no-owner", "--no-privileges", config.URL).Output()
	must(r.t, err)
	must(r.t, os.WriteFile(filepath.Join(folder, dumpFile), psqlCommand.ReplaceAll(dump, nil), 0o600))
}

func newRequest(method, path, body string, headers ...string) request {
	r := request{Method: method, Path: path, Body: []byte(body), Headers: map[string]string{}}
	for header := range slices.Chunk(headers, 2) {
		r.Headers[header[0]] = header[1]
	}
	return r
}
