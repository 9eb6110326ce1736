package app

import "net/http"

func (a *App) registerCatalog() {}

func (a *App) mountMCP(*http.ServeMux) error { return nil }
