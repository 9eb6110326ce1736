package app

import (
	"net/http"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/files"
	"github.com/project-apps/project-apps/internal/formpage"
	"github.com/project-apps/project-apps/internal/forms"
	"github.com/project-apps/project-apps/internal/pages"
	"github.com/project-apps/project-apps/internal/restapi"
)

func (a *App) registerContent() {
	pages.Register(a.Engine)
	forms.Register(a.Engine, a.Settings.BaseURL())
	files.Register(a.Engine)
}

func (a *App) mountContent(mux *http.ServeMux) error {
	api := a.restAPI()
	api.MountTransport(mux, "upload_file", restapi.Upload)
	api.MountTransport(mux, "download_file", restapi.Download(func(w http.ResponseWriter, r *http.Request, file any) {
		files.Serve(w, r, a.DB, file.(*model.File))
	}))
	formpage.Pages{Engine: a.Engine, Accounts: a.Accounts, Gate: a.Gate, Site: a.signIn()}.Mount(mux)
	return nil
}
