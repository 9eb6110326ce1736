package wiring

import (
	"net/http"

	"github.com/project-apps/project-apps/internal/builtin/transfer"
	"github.com/project-apps/project-apps/internal/studio/metrics"
	"github.com/project-apps/project-apps/internal/studio/metrics/webhook"
)

func (a *App) registerMetrics() {
	metrics.Register(a.Engine)
	transfer.Register(a.Engine)
	webhook.Register(a.Engine, a.Settings.BaseURL())
}

func (a *App) mountMetrics(mux *http.ServeMux) error {
	a.restAPI().MountTransport(mux, webhook.Operation, webhook.Receiver{DB: a.DB, Gate: a.Gate}.Serve)
	return nil
}
