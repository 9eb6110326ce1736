package app

import (
	"net/http"

	"github.com/project-apps/project-apps/internal/metrics"
)

func (a *App) registerMetrics() { metrics.Register(a.Engine) }

func (a *App) mountMetrics(*http.ServeMux) error { return nil }
