// Package naming converts between the spellings of a name and finds the name a typo meant.
package naming

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Camel turns due_at into dueAt.
func Camel(snake string) string {
	first, rest, found := strings.Cut(snake, "_")
	if !found {
		return snake
	}
	for word := range strings.SplitSeq(rest, "_") {
		first += capital(word)
	}
	return first
}

// Go turns book_shelf_id into the exported Go name BookShelfID.
func Go(snake string) string {
	var name strings.Builder
	for word := range strings.FieldsFuncSeq(snake, func(r rune) bool { return isSeparator(r) || r == '.' }) {
		switch word {
		case "id", "url", "api", "mcp", "csv", "uri":
			name.WriteString(strings.ToUpper(word))
		case "ids":
			name.WriteString("IDs")
		default:
			name.WriteString(capital(word))
		}
	}
	return name.String()
}

// Words turns book_shelf into "book shelf".
func Words(snake string) string { return strings.ReplaceAll(snake, "_", " ") }

// Sentence turns book_shelf into "Book shelf".
func Sentence(snake string) string { return capital(Words(snake)) }

// Kebab turns book_shelves into book-shelves.
func Kebab(snake string) string { return strings.ReplaceAll(snake, "_", "-") }

// Loose drops letter case and separators, so that "In Progress" and "in-progress" compare equal.
func Loose(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), isSeparator), "")
}

// Nearest returns up to limit candidates that resemble name, best first.
func Nearest(name string, candidates []string, limit int) []string {
	const longestCompared = 200
	want := Loose(name)
	if want == "" || len(want) > longestCompared {
		return nil
	}
	type match struct {
		name     string
		distance int
	}
	var matches []match
	for _, candidate := range candidates {
		have := Loose(candidate)
		if have == "" || len(have) > longestCompared {
			continue
		}
		distance := levenshtein.ComputeDistance(want, have)
		near := distance <= max(2, utf8.RuneCountInString(want)/3)
		contained := min(len(want), len(have)) > 2 && (strings.Contains(want, have) || strings.Contains(have, want))
		if near || contained {
			matches = append(matches, match{candidate, distance})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.distance, b.distance) })
	var names []string
	for _, m := range matches[:min(limit, len(matches))] {
		names = append(names, m.name)
	}
	return names
}

func isSeparator(r rune) bool { return r == '_' || r == '-' || r == ' ' }

func capital(word string) string {
	_, size := utf8.DecodeRuneInString(word)
	return strings.ToUpper(word[:size]) + word[size:]
}
