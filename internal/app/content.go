package app

import (
	"net/http"

	"github.com/project-apps/project-apps/internal/files"
	"github.com/project-apps/project-apps/internal/forms"
	"github.com/project-apps/project-apps/internal/pages"
)

func (a *App) registerContent() {
	pages.Register(a.Engine)
	forms.Register(a.Engine, a.Settings.BaseURL())
	files.Register(a.Engine)
}

func (a *App) mountContent(*http.ServeMux) error { return nil }
