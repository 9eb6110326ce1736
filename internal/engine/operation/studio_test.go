package operation_test

import (
	"fmt"
	"testing"

	"github.com/project-apps/project-apps/internal/dev/testbed"
)

type obj = map[string]any

// studio is a server with two directions, a product in each, and an app of the first product.
type studio struct{ *testbed.Server }

func newStudio(t *testing.T) studio {
	t.Helper()
	t.Parallel()
	s := studio{testbed.New(t).Serve()}
	s.post("/directions", obj{"name": "Fitness"})
	s.post("/directions", obj{"name": "Sleep"})
	s.post("/products", obj{"name": "Squats", "directionSlug": "fitness"})
	s.post("/products", obj{"name": "Naps", "directionSlug": "sleep"})
	s.post("/apps", obj{"name": "Squats iOS", "platform": "iOS", "productSlug": "squats"})
	return s
}

func (s studio) post(path string, body any) testbed.Answer {
	s.T.Helper()
	return s.REST("POST", path, body).OK()
}

func (s studio) get(format string, args ...any) testbed.Answer {
	s.T.Helper()
	return s.REST("GET", fmt.Sprintf(format, args...), nil).OK()
}

func (s studio) patch(path string, body any) testbed.Answer {
	s.T.Helper()
	return s.REST("PATCH", path, body)
}

// change calls a tool that must succeed, and returns its change's id.
func (s studio) change(tool string, arguments any) int64 {
	s.T.Helper()
	id := s.Tool(tool, arguments).OK().Get("change_id").Int()
	if id == 0 {
		s.T.Fatalf("%s made no change", tool)
	}
	return id
}

func (s studio) revert(ids ...int64) testbed.Answer {
	s.T.Helper()
	return s.Tool("revert_changes", obj{"change_ids": ids})
}

func (s studio) withScopes(scopes string) testbed.Client {
	s.T.Helper()
	return s.As(s.Run("key", "create", "--name", "scoped "+scopes, "--scopes", scopes))
}

func (s studio) changeCount() int64 { return s.get("/changes?count=true&limit=1").Get("total").Int() }
