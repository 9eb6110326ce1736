package wiring_test

import (
	"testing"

	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
)

func TestEveryCustomOperationHasAHandler(t *testing.T) {
	a, err := wiring.Open(t.Context(), wiring.Settings{Store: storetest.Config(t), Addr: wiring.DefaultAddr})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = a.Close() }()
	if _, err := a.Handler(); err != nil {
		t.Fatal(err)
	}
	if unhandled := a.Engine.Unhandled(); len(unhandled) > 0 {
		t.Errorf("register the handlers of %v in internal/app/wiring", unhandled)
	}
}
