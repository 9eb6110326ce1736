package docs

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"sync"
)

// Mount serves the site under /docs/, and its index at /llms.txt, with no key. The first reader waits for it
// to be built, so that start-up does not.
func Mount(mux *http.ServeMux, build func() (fs.FS, error), baseURL func() string) {
	built := sync.OnceValues(func() (site, error) {
		files, err := build()
		if err != nil {
			return site{}, err
		}
		tag, err := entityTag(files)
		return site{files, tag}, err
	})
	handle := func(pattern string, serve func(site, http.ResponseWriter, *http.Request)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			s, err := built()
			if err != nil {
				slog.ErrorContext(r.Context(), "build the docs", "error", err)
				http.Error(w, "The docs could not be built. The server's log says why.", http.StatusInternalServerError)
				return
			}
			serve(s, w, r)
		})
	}
	handle("GET /docs/", site.serveFile)
	handle("GET /llms.txt", func(s site, w http.ResponseWriter, _ *http.Request) {
		index, _ := fs.ReadFile(s.files, "llms.txt") // every site has it
		// Its links are relative to the site, and this copy lies outside it.
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = w.Write(bytes.ReplaceAll(index, []byte("]("), []byte("]("+baseURL()+"/docs/"))) // the reader may have left
	})
}

type site struct {
	files fs.FS
	tag   string
}

func (s site) serveFile(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", s.tag)
	http.StripPrefix("/docs", http.FileServerFS(s.files)).ServeHTTP(w, r)
}

// entityTag changes whenever a file of the site does.
func entityTag(files fs.FS) (string, error) {
	digest := sha256.New()
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		digest.Write(append([]byte(name), content...))
		return err
	})
	return fmt.Sprintf(`"%.8x"`, digest.Sum(nil)), err
}
