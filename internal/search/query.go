package search

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/project-apps/project-apps/internal/fault"
)

const mostQueryWords = 64

// Query is what a caller typed. No character in it is syntax: every word must match, as a prefix or
// in another form.
type Query struct {
	words, stems []string
}

// ParseQuery splits text into words. Text without any matches nothing.
func ParseQuery(text string) (Query, error) {
	var q Query
	for _, word := range words(text) {
		if len(q.words) == mostQueryWords {
			return q, fault.New(fault.TooLarge, fmt.Sprintf("The query is over the limit of %d words.", mostQueryWords),
				"Search for a few telling words.").At("$.query")
		}
		q.words, q.stems = append(q.words, word), append(q.stems, stem(word))
	}
	return q, nil
}

// Snippet cuts the passage around the first match out of the texts, or else their beginning.
func (q Query) Snippet(texts []string) string {
	const before, length = 40, 160
	for _, text := range texts {
		for at, word := range words(text) {
			if q.matches(word) {
				return excerpt(text, at, before, length)
			}
		}
	}
	if len(texts) == 0 {
		return ""
	}
	return excerpt(texts[0], 0, 0, length)
}

func (q Query) matches(word string) bool {
	for i, wanted := range q.words {
		// A word and its stem start alike, which spares most words the stemmer.
		if strings.HasPrefix(word, wanted) || word[0] == wanted[0] && stem(word) == q.stems[i] {
			return true
		}
	}
	return false
}

// excerpt takes about length characters, starting a little before the byte at, on one line.
func excerpt(text string, at, before, length int) string {
	start := at
	for ; before > 0 && start > 0; before-- {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	end := start
	for ; length > 0 && end < len(text); length-- {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	parts := strings.Fields(text[start:end])
	if start > 0 {
		parts = slices.Insert(parts, 0, "…")
	}
	if end < len(text) {
		parts = append(parts, "…")
	}
	return strings.Join(parts, " ")
}

// Shorten cuts a long title down for use in a list or a message.
func Shorten(title string) string {
	const longest = 120
	if len(title) <= longest || utf8.RuneCountInString(title) <= longest {
		return title
	}
	return excerpt(title, 0, 0, longest)
}
