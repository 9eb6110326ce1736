package app

import "net/http"

func (a *App) mountSite(*http.ServeMux) error { return nil }
