// Package transfer_test imports and exports through the real program.
package transfer_test

import (
	"bytes"
	"errors"
	"mime/multipart"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

type obj = map[string]any

// studio has the direction fitness and three sources. A stocked one also has a product with two apps.
type studio struct{ *testbed.Server }

func newStudio(t testing.TB) studio {
	t.Helper()
	s := studio{testbed.New(t).Serve()}
	s.post("/directions", obj{"name": "Fitness"})
	for _, kind := range []string{"app-store", "google-play", "analytics"} {
		s.post("/sources", obj{"name": kind, "kind": kind})
	}
	return s
}

func stocked(t *testing.T) studio {
	t.Helper()
	t.Parallel()
	s := newStudio(t)
	s.post("/products", obj{"name": "Squats", "directionSlug": "fitness"})
	s.post("/apps", obj{"name": "Squats iOS", "platform": "iOS", "productSlug": "squats"})
	s.post("/apps", obj{"name": "Squats Android", "platform": "Android", "productSlug": "squats", "packageId": "com.example.squats"})
	return s
}

func (s studio) post(path string, body any) {
	s.T.Helper()
	s.REST("POST", path, body).OK()
}

func (s studio) get(path string) testbed.Answer {
	s.T.Helper()
	return s.REST("GET", path, nil).OK()
}

// load imports a file that must be taken, and checks that the report holds a text.
func (s studio) load(kind, content, want string, flags ...string) {
	s.T.Helper()
	stdout, stderr, err := s.Try(content, append([]string{"import", kind, "-"}, flags...)...)
	if err != nil || !strings.Contains(stdout, want) {
		s.T.Fatalf("importing %.300q: want %q, got %v\n%s%s", content, want, err, stdout, stderr)
	}
}

// refuse imports a file that must be refused with each of the texts, and must store nothing.
func (s studio) refuse(kind, content string, texts ...string) (stderr string) {
	s.T.Helper()
	return s.refuseWith(nil, kind, content, texts...)
}

func (s studio) refuseWith(flags []string, kind, content string, texts ...string) (stderr string) {
	s.T.Helper()
	before := s.lastChange()
	_, stderr, err := s.Try(content, append([]string{"import", kind, "-"}, flags...)...)
	for _, text := range texts {
		if err == nil || !strings.Contains(stderr, text) {
			s.T.Errorf("importing %.300q: want an error with %q, got %v: %s", content, text, err, stderr)
		}
	}
	if s.lastChange() != before {
		s.T.Errorf("importing %.300q changed something", content)
	}
	return stderr
}

func (s studio) export(kind string) string {
	s.T.Helper()
	stdout, stderr, err := s.Try("", "export", kind)
	if err != nil {
		s.T.Fatal(err, stderr)
	}
	return stdout
}

// version ends an exported row. It rises with a revert, and starts again in a copy.
var version = regexp.MustCompile(`Z,\d+\n`)

func (s studio) wantExport(kind, want string) {
	s.T.Helper()
	got := s.export(kind)
	if kind == "metrics" {
		got = narrowed(got, want)
	}
	if version.ReplaceAllString(got, "Z\n") != version.ReplaceAllString(want, "Z\n") {
		s.T.Errorf("the export of %s is\n%s\nwant\n%s", kind, got, want)
	}
}

// narrowed leaves out of an export of metrics the columns that want lacks, if they hold nothing or only USD.
func narrowed(export, want string) (narrow string) {
	wanted, _, _ := strings.Cut(want, "\n")
	rows := record.Map(strings.Split(strings.TrimSpace(export), "\n"), func(line string) []string { return strings.Split(line, ",") })
	for at, name := range slices.Backward(slices.Clone(rows[0])) {
		saysSomething := slices.ContainsFunc(rows[1:], func(row []string) bool { return row[at] != "" && row[at] != "USD" })
		if !saysSomething && !slices.Contains(strings.Split(wanted, ","), name) {
			rows = record.Map(rows, func(row []string) []string { return slices.Delete(row, at, at+1) })
		}
	}
	for _, row := range rows {
		narrow += strings.Join(row, ",") + "\n"
	}
	return narrow
}

// upload stores a file and returns its id.
func (s studio) upload(content string) int64 {
	s.T.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, _ := form.CreateFormFile("file", "report.csv")
	if _, err := part.Write([]byte(content)); err != nil || form.Close() != nil {
		s.T.Fatal("the form was not written", err)
	}
	return s.REST("POST", "/files", body.Bytes(), "Content-Type", form.FormDataContentType()).OK().ID()
}

// exec writes past the rules, as an older release could.
func (s studio) exec(statement string) {
	s.T.Helper()
	db, err := store.Open(s.T.Context(), s.Config)
	if err == nil {
		err = errors.Join(db.Write(s.T.Context(), 1, func(c *store.Conn) error { _, err := c.Exec(statement); return err }), db.Close())
	}
	if err != nil {
		s.T.Fatal(err)
	}
}

func (s studio) lastChange() int64 { return s.get("/changes?limit=1").Get("items.0.changeId").Int() }

func (s studio) revert(change int64) testbed.Answer {
	s.T.Helper()
	return s.REST("POST", "/changes/revert", obj{"changeIds": []int64{change}})
}
