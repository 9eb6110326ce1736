package transfer_test

import (
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/dev/testbed"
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
func (s studio) refuse(kind, content string, texts ...string) {
	s.T.Helper()
	before := s.lastChange()
	_, stderr, err := s.Try(content, "import", kind, "-")
	for _, text := range texts {
		if err == nil || !strings.Contains(stderr, text) {
			s.T.Errorf("importing %.300q: want an error with %q, got %v: %s", content, text, err, stderr)
		}
	}
	if s.lastChange() != before {
		s.T.Errorf("importing %.300q changed something", content)
	}
}

func (s studio) export(kind string) string {
	s.T.Helper()
	stdout, stderr, err := s.Try("", "export", kind)
	if err != nil {
		s.T.Fatal(err, stderr)
	}
	return stdout
}

func (s studio) wantExport(kind, want string) {
	s.T.Helper()
	if got := s.export(kind); got != want {
		s.T.Errorf("the export of %s is\n%s\nwant\n%s", kind, got, want)
	}
}

func (s studio) lastChange() int64 { return s.get("/changes?limit=1").Get("items.0.changeId").Int() }

func (s studio) revert(change int64) testbed.Answer {
	s.T.Helper()
	return s.REST("POST", "/changes/revert", obj{"changeIds": []int64{change}})
}
