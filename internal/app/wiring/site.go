package wiring

import (
	"bytes"
	"io/fs"
	"net/http"

	"github.com/project-apps/project-apps/gen"
)

// mountSite serves the documentation straight from the binary, with no key.
func (a *App) mountSite(mux *http.ServeMux) error {
	site, err := fs.Sub(gen.Site, "site")
	if err != nil {
		return err
	}
	files := http.StripPrefix("/docs", http.FileServerFS(site))
	mux.HandleFunc("GET /docs/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("ETag", `"`+gen.SiteDigest+`"`)
		files.ServeHTTP(w, r)
	})
	mux.HandleFunc("GET /llms.txt", func(w http.ResponseWriter, r *http.Request) {
		index, err := fs.ReadFile(site, "llms.txt")
		if err != nil {
			http.NotFound(w, r)
			return
		}
		// Its links are relative to the site, and this copy lies outside it.
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = w.Write(bytes.ReplaceAll(index, []byte("]("), []byte("]("+a.Settings.BaseURL()+"/docs/"))) // the reader may have left
	})
	return nil
}
