// Package figures tests summaries, series and attention against figures worked out apart from the server.
package figures
