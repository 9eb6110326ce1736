package wiring

import (
	"net/http"

	"github.com/project-apps/project-apps/internal/studio/figures"
	"github.com/project-apps/project-apps/internal/studio/metrics"
	"github.com/project-apps/project-apps/internal/studio/metrics/webhook"
	"github.com/project-apps/project-apps/internal/studio/reports"
)

func (a *App) registerMetrics() {
	figures.Register(a.Engine)
	metrics.Register(a.Engine)
	reports.Register(a.Engine)
	webhook.Register(a.Engine, a.Settings.BaseURL())
}

func (a *App) mountMetrics(mux *http.ServeMux) error {
	a.api.MountTransport(mux, webhook.Operation, webhook.Receiver{Engine: a.Engine, Gate: a.Gate}.Serve)
	return nil
}
