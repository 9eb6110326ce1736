package wiring

import (
	"net/http"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/studio/files"
	"github.com/project-apps/project-apps/internal/studio/forms"
	"github.com/project-apps/project-apps/internal/studio/forms/formpage"
	"github.com/project-apps/project-apps/internal/studio/pages"
	"github.com/project-apps/project-apps/internal/surface/rest"
)

func (a *App) registerContent() {
	pages.Register(a.Engine)
	forms.Register(a.Engine, a.Settings.BaseURL())
	files.Register(a.Engine)
}

func (a *App) mountContent(mux *http.ServeMux) error {
	a.api.MountTransport(mux, "upload_file", rest.Upload)
	a.api.MountTransport(mux, "download_file", rest.Download(func(w http.ResponseWriter, r *http.Request, file any) {
		files.Serve(w, r, a.DB, file.(*model.File))
	}))
	formpage.Pages{Engine: a.Engine, Accounts: a.Accounts, Gate: a.Gate, Site: a.signIn()}.Mount(mux)
	return nil
}
