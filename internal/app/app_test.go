package app_test

import (
	"testing"

	"github.com/project-apps/project-apps/internal/app"
	"github.com/project-apps/project-apps/internal/store/storetest"
)

func TestEveryCustomOperationHasAHandler(t *testing.T) {
	a, err := app.Open(t.Context(), app.Settings{Store: storetest.Config(t), Addr: app.DefaultAddr})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = a.Close() }()
	if _, err := a.Handler(); err != nil {
		t.Fatal(err)
	}
	if unhandled := a.Engine.Unhandled(); len(unhandled) > 0 {
		t.Errorf("register the handlers of %v in internal/app", unhandled)
	}
}
