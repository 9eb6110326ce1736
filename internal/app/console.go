package app

import (
	"net/http"

	"github.com/project-apps/project-apps/internal/console"
)

func (a *App) mountConsole(mux *http.ServeMux) error {
	console.Mount(mux)
	return nil
}
