// Package console embeds the console's pages, styles and script.
package console

import "embed"

// FS holds the pages as NAME.html, the templates that they share under parts, and the files under assets.
//
//go:embed *.html parts assets
var FS embed.FS
