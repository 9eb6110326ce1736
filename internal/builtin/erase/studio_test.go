package erase_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime/multipart"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/store"
)

type obj = map[string]any

// The tests erase secret, and look for its middle: search keeps it in lower case, stemmed and without the start it shares with a neighbour.
const (
	secret = "QxzvwkHunterings"
	trace  = "wkhunter"
)

type studio struct{ *testbed.Server }

func newStudio(t *testing.T) studio {
	t.Helper()
	t.Parallel()
	return studio{testbed.New(t).Serve()}
}

// write sends a write with an idempotency key of its own, so that its answer is stored too.
func (s studio) write(method, path string, body any) testbed.Answer {
	s.T.Helper()
	return s.REST(method, path, body, "Idempotency-Key", keyOf(method, path, body)).OK()
}

func keyOf(request ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, request...)))
}

func (s studio) post(path string, body any) testbed.Answer {
	s.T.Helper()
	return s.write("POST", path, body)
}

func (s studio) get(format string, args ...any) testbed.Answer {
	s.T.Helper()
	return s.REST("GET", fmt.Sprintf(format, args...), nil).OK()
}

// change makes a write that takes no idempotency key, and returns its change's id.
func (s studio) change(method, path string, body any) string {
	s.T.Helper()
	return changeOf(s.REST(method, path, body).OK())
}

func changeOf(answer testbed.Answer) string { return answer.Header.Get("X-Change-Id") }

func (s studio) erase(kind string, id int64) testbed.Answer {
	s.T.Helper()
	return s.REST("POST", "/erase", obj{"kind": kind, "id": id})
}

func (s studio) revert(changeID string) testbed.Answer {
	s.T.Helper()
	return s.REST("POST", "/changes/revert", obj{"changeIds": []string{changeID}})
}

func (s studio) upload(name, content string) {
	s.T.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, _ := form.CreateFormFile("file", name) // a buffer takes any bytes
	_, _ = io.WriteString(part, content)
	_ = form.Close()
	s.REST("POST", "/files", body.Bytes(), "Content-Type", form.FormDataContentType()).OK()
}

func (s studio) wantRows(table string, want int64) {
	s.T.Helper()
	db, err := store.Open(s.T.Context(), s.Config)
	if err != nil {
		s.T.Fatal(err)
	}
	var got int64
	err = db.Read(s.T.Context(), func(c *store.Conn) error { return c.ORM().Table(table).Count(&got).Error })
	if err := errors.Join(err, db.Close()); err != nil || got != want {
		s.T.Errorf("%s has %d rows (%v), want %d", table, got, err, want)
	}
}

// placesWithTheSecret looks in history, a new backup, the server's output and each file of the data folder.
func (s studio) placesWithTheSecret() (found []string) {
	s.T.Helper()
	must := func(content []byte, err error) []byte {
		if err != nil {
			s.T.Fatal(err)
		}
		return content
	}
	backup := filepath.Join(s.T.TempDir(), "backup")
	s.Run("backup", backup)
	unzipped, err := gzip.NewReader(bytes.NewReader(must(os.ReadFile(backup))))
	places := map[string][]byte{"history": []byte(s.get("/changes?limit=200").Body), "the log": []byte(s.Output())}
	must(nil, err)
	places["a backup"] = must(io.ReadAll(unzipped))
	must(nil, filepath.WalkDir(s.Config.DataDir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			places[entry.Name()], err = os.ReadFile(path)
		}
		return err
	}))
	for place, content := range places {
		if at := bytes.Index(bytes.ToLower(content), []byte(trace)); at >= 0 {
			found = append(found, fmt.Sprintf("%s: %q", place, content[max(0, at-200):min(len(content), at+50)]))
		}
	}
	return found
}

// eraseSecret checks that the secret is kept somewhere until the record is erased, and nowhere afterwards.
func (s studio) eraseSecret(kind string, id int64) testbed.Answer {
	s.T.Helper()
	if s.placesWithTheSecret() == nil {
		s.T.Fatal("the secret is gone before it is erased")
	}
	answer := s.erase(kind, id).OK()
	s.wantSecretGone()
	return answer
}

func (s studio) wantSecretGone() {
	s.T.Helper()
	if found := s.placesWithTheSecret(); found != nil {
		s.T.Errorf("the secret is still in\n%s", strings.Join(found, "\n"))
	}
}
