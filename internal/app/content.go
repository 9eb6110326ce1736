package app

import "net/http"

func (a *App) registerContent() {}

func (a *App) mountContent(*http.ServeMux) error { return nil }
