// Package migrations embeds the goose SQL for both databases. Files with "platform" in their name are
// written by hand and hold for any spec; make migration drafts those for the spec's own tables.
package migrations

import "embed"

// FS has a folder for each store.Dialect.
//
//go:embed sqlite/*.sql postgres/*.sql
var FS embed.FS
