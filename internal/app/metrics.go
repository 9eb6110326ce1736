package app

import "net/http"

func (a *App) registerMetrics() {}

func (a *App) mountMetrics(*http.ServeMux) error { return nil }
