// Package console embeds the console's pages, styles and script.
package console

import "embed"

// FS holds the pages as NAME.html, the templates that they share under parts, the page
// in the sign-in layout under signin, and the files under assets.
//
//go:embed *.html parts signin assets
var FS embed.FS
