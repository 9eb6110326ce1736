package console

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"net/http"
	"time"

	templates "github.com/project-apps/project-apps/templates/console"
)

// asset is a public file, joined from embedded parts.
type asset struct {
	path, mediaType, version string
	content                  []byte
}

var (
	stylesheet = newAsset("/assets/console.css", "text/css; charset=utf-8", "base.css", "layout.css", "records.css")
	script     = newAsset("/assets/console.js", "text/javascript; charset=utf-8", "back.js", "console.js")
	backScript = newAsset("/assets/back.js", "text/javascript; charset=utf-8", "back.js")
	favicon    = newAsset("/assets/icon.svg", "image/svg+xml", "icon.svg")
)

// BackScriptURL is the script that keeps a form's key when a person comes Back to it, for pages outside the console.
func BackScriptURL() string { return backScript.URL() }

func newAsset(path, mediaType string, parts ...string) *asset {
	a := &asset{path: path, mediaType: mediaType}
	for _, part := range parts {
		content, err := fs.ReadFile(templates.FS, "assets/"+part)
		if err != nil {
			panic(err)
		}
		a.content = append(a.content, content...)
	}
	a.version = fingerprint(string(a.content))
	return a
}

// URL changes with the content, so a browser may keep what it got from there.
func (a *asset) URL() string { return a.path + "?v=" + a.version }

func (a *asset) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Type", a.mediaType)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("ETag", `"`+a.version+`"`)
	header.Set("Cache-Control", "no-cache")
	if r.URL.Query().Get("v") == a.version {
		header.Set("Cache-Control", "max-age=31536000, immutable")
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(a.content))
}

func fingerprint(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}
