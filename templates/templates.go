// Package templates embeds the generator's templates.
package templates

import "embed"

// FS holds them as folder/name.tmpl.
//
//go:embed */*.tmpl
var FS embed.FS
