package app

import (
	"net/http"
	"sync"

	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/gen/rest"
	"github.com/project-apps/project-apps/internal/endpoints"
	"github.com/project-apps/project-apps/internal/restapi"
)

// restAPI holds no state of its own. Until Handler has made the gate, it takes only calls from inside the process.
func (a *App) restAPI() *restapi.API { return restapi.New(a.Engine, a.Gate, rest.Generated) }

func (a *App) registerEndpoints() {
	ops.HandleEndpoints(a.Engine, endpoints.Handlers{API: sync.OnceValue(a.restAPI)})
}

func (a *App) mountREST(mux *http.ServeMux) error {
	a.restAPI().Mount(mux)
	return nil
}
