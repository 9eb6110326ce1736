// Package projectapps embeds the files that the documentation site is made from. It lies here because
// Go embeds only from a package's own folder and below.
package projectapps

import "embed"

// Manual holds the README, the guides and the OpenAPI document, under their paths in the project.
//
//go:embed README.md docs gen/openapi.yaml
var Manual embed.FS
