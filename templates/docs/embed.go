// Package docs embeds the layout, the reference's templates and the assets of the documentation site.
package docs

import "embed"

// FS holds them by file name.
//
//go:embed *.tmpl *.css *.js *.svg
var FS embed.FS
