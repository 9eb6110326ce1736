// Package console is the product's pages for people.
package console

import "net/http"

// Mount adds the console to a mux.
func Mount(mux *http.ServeMux) { mux.Handle("GET "+stylesheet.path, stylesheet) }
