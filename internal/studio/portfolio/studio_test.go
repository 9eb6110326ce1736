package portfolio_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/gen/mcp"
	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// studio runs the product in process, where a test can set the clock. It starts on 15 March 2027.
type studio struct {
	*wiring.App
	t      testing.TB
	caller access.Principal
}

func openStudio(tb testing.TB, settings wiring.Settings) studio {
	tb.Helper()
	settings.Store = storetest.Config(tb)
	a, err := wiring.Open(tb.Context(), settings)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = a.Close() })
	owner, err := a.Accounts.LocalOwner(tb.Context(), "")
	if err != nil {
		tb.Fatal(err)
	}
	s := studio{a, tb, *owner}
	s.setClock("2027-03-15T12:00:00Z")
	return s
}

// newStudio has the directions sport and home.
func newStudio(t *testing.T) studio {
	t.Helper()
	t.Parallel()
	s := openStudio(t, wiring.Settings{})
	s.create("direction", `"name": "Sport"`, `"name": "Home"`)
	return s
}

func sampleStudio(t *testing.T) studio {
	t.Helper()
	t.Parallel()
	s := openStudio(t, wiring.Settings{})
	if err := s.FillDemo(t.Context()); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s studio) setClock(instant string) {
	now, err := time.Parse(time.RFC3339, instant)
	if err != nil {
		s.t.Fatal(err)
	}
	s.Engine.Now = func() time.Time { return now }
}

func (s studio) withScopes(scopes ...string) studio {
	s.caller.Scopes, s.caller.Reload = scopes, nil
	return s
}

// try runs an operation on arguments written as the inside of a JSON object.
func (s studio) try(id, members string) (*operation.Result, error) {
	sent, err := wire.ParseObject([]byte("{" + members + "}"))
	if err != nil {
		s.t.Fatal(err)
	}
	op := s.Schema.Operation(id)
	args, err := wire.Check(op, sent, wire.Dialect{Agent: strings.Contains(members, "dry_run")})
	if err != nil {
		return nil, err
	}
	return s.Engine.Run(s.t.Context(), operation.Call{Op: op, Args: args, Caller: &s.caller, Via: operation.ViaREST})
}

type answer struct {
	gjson.Result
	t     testing.TB
	write *operation.Result
}

// do gives the answer in the shape that agents get.
func (s studio) do(id, members string) answer {
	s.t.Helper()
	result, err := s.try(id, members)
	if err != nil {
		s.t.Fatalf("%s {%s}: %v", id, members, err)
	}
	encoded, err := json.Marshal(mcp.Convert(s.Schema.Operation(id).OutputName, result.Value))
	if err != nil {
		s.t.Fatal(err)
	}
	return answer{gjson.ParseBytes(encoded), s.t, result}
}

func (s studio) create(kind string, records ...string) {
	s.t.Helper()
	for _, members := range records {
		s.do("create_"+kind, members)
	}
}

// product makes a product in the direction sport.
func (s studio) product(name, status, health string) {
	s.t.Helper()
	s.create("product", fmt.Sprintf(`"direction_slug": "sport", "name": %q, "portfolio_status": %q, "health_status": %q`, name, status, health))
}

func (s studio) refused(id, members string, code fault.Code, path string) {
	s.t.Helper()
	_, err := s.try(id, members)
	if !fault.Is(err, code) || fault.From(err).JSONPath != path {
		s.t.Errorf("%s {%s}: got %#v, want %s at %q", id, members, err, code, path)
	}
}

// want compares the JSON at a gjson path. An empty text stands for an absent or null value.
func (a answer) want(path, want string) answer {
	a.t.Helper()
	if got := a.Get(path).Raw; got != want && (want != "" || got != "null") {
		a.t.Errorf("%s is %s, want %s", path, got, want)
	}
	return a
}

// wantItems compares the whole attention list, each item as "severity kind title: reason".
func (a answer) wantItems(want ...string) answer {
	a.t.Helper()
	var got []string
	for _, item := range a.Get("items").Array() {
		got = append(got, fmt.Sprintf("%s %s %s: %s", item.Get("severity"), item.Get("kind"), item.Get("record.title"), item.Get("reason")))
	}
	if !slices.Equal(got, want) {
		a.t.Errorf("the items are\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	return a
}

// says looks for passages in an answer's text.
func (a answer) says(passages ...string) answer {
	a.t.Helper()
	for _, passage := range passages {
		if text := a.Get("text").String(); !strings.Contains(text, passage) {
			a.t.Errorf("%q is not in\n%s", passage, text)
		}
	}
	return a
}
