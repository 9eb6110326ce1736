package console_test

import (
	"net/http"
	"testing"

	"github.com/project-apps/project-apps/internal/engine/store"
)

func TestWorkspaceSettingsThatWaitForAnotherWriteDoNotOverwriteIt(t *testing.T) {
	s, p := studio(t)
	f := p.open("/settings").form("Save").with("name", "Mine")
	db, err := store.Open(t.Context(), s.Config)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	answered := make(chan page, 1)
	err = db.Write(t.Context(), 1, func(c *store.Conn) error {
		go func() {
			defer close(answered)
			answered <- f.send()
		}()
		for range 10 { // the form reaches the queue meanwhile
			s.REST("GET", "/overview", nil).OK()
		}
		_, err := c.Exec("UPDATE workspaces SET name = 'Theirs'")
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	(<-answered).shows(http.StatusConflict, "You changed this too", "Theirs")
	s.REST("GET", "/me", nil).Want("workspace.name", "Theirs")
}
