package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
)

const mostQueryWords = 64

// Query is what a caller typed. No character in it is syntax: every word must match, as a prefix or
// in another form.
type Query struct {
	// phrase has the words as they were typed, for finding a title that is the whole query.
	phrase []string
	// words has those that narrow the search, each once, since each costs a pass over the index.
	words []string
	stems [][]string
}

// ParseQuery splits text into words. Text without any matches nothing.
func ParseQuery(text string) (Query, error) {
	var q Query
	var distinct []string
	for _, word := range words(text) {
		if q.phrase = append(q.phrase, word); slices.Contains(distinct, word) {
			continue
		}
		if distinct = append(distinct, word); len(distinct) > mostQueryWords {
			return q, fault.New(fault.TooLarge, lang.M("The query is over the limit of %d different words.", mostQueryWords),
				"Search for a few telling words.").At("$.query")
		}
	}
	for _, word := range distinct {
		// Whatever matches "table" matches "t" and "ta" too.
		implies := func(other string) bool {
			return other != word && !slices.ContainsFunc(formsOf(other), func(form string) bool { return !strings.HasPrefix(form, word) })
		}
		if !slices.ContainsFunc(distinct, implies) {
			q.words, q.stems = append(q.words, word), append(q.stems, formsOf(word)[1:])
		}
	}
	return q, nil
}

// matches reports whether the index would find a word by the query's word number i.
func (q Query) matches(i int, word string) bool {
	found := func(form string) bool {
		return strings.HasPrefix(form, q.words[i]) || slices.Contains(q.stems[i], form)
	}
	// A word and its stems start alike, which spares most words the stemmer.
	return word[0] == q.words[i][0] && (found(word) || slices.ContainsFunc(formsOf(word)[1:], found))
}

// Finds reports whether the index would find a document, if that is short enough to be indexed whole.
func (q Query) Finds(d Document) bool {
	found, left := make([]bool, len(q.words)), len(q.words)
	for _, text := range append([]string{d.Title}, d.Body...) {
		for _, word := range words(text) {
			for i := range q.words {
				if found[i] || !q.matches(i, word) {
					continue
				}
				if found[i], left = true, left-1; left == 0 {
					return true
				}
			}
		}
	}
	return false
}

// excerpt takes about length characters, starting a little before the byte at, on one line.
func excerpt(text string, at, before, length int) string {
	if len(text) <= length && !strings.ContainsAny(text, "\t\r\n") {
		return text
	}
	start := backward(text, at, before)
	end := forward(text, start, length)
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
