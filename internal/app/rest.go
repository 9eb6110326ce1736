package app

import "net/http"

func (a *App) registerEndpoints() {}

func (a *App) mountREST(*http.ServeMux) error { return nil }
