// Package search keeps the full-text index. Words are folded and stemmed here, in Go, so that both
// databases find the same records.
package search

import (
	"hash/maphash"
	"iter"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Analyzer changes whenever the same text would give other terms, which has the index rebuilt.
const Analyzer = 2

const longestWord = 64

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// standsAlone is true in scripts that put no spaces between words.
func standsAlone(r rune) bool {
	return r >= 0x2E80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// words gives each folded word with the offset at which it starts.
func words(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start, alone := -1, false
		emit := func(end int) bool {
			word := fold(text[start:end])
			return word == "" || yield(start, word)
		}
		for at, r := range text {
			letter := inWord(r)
			if start >= 0 && (!letter || standsAlone(r) || alone && !unicode.IsMark(r)) {
				if !emit(at) {
					return
				}
				start = -1
			}
			if start < 0 && letter {
				start, alone = at, standsAlone(r)
			}
		}
		if start >= 0 {
			emit(len(text))
		}
	}
}

func fold(word string) string {
	if isASCII(word) {
		return strings.ToLower(word[:min(len(word), longestWord)])
	}
	kept := 0
	return strings.Map(func(r rune) rune {
		// Marks that did not compose, such as stress accents, are no part of the spelling.
		if !inWord(r) || r >= 0x300 && r <= 0x36F || r >= 0xFE00 && r <= 0xFE0F || kept == longestWord {
			return -1
		}
		if kept++; r == 'ё' {
			return 'е'
		}
		return r
	}, cases.Fold().String(norm.NFKC.String(word)))
}

func isASCII(word string) bool {
	for i := range len(word) {
		if word[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// recentStems spares the stemmer the words that keep coming. Each word has one slot, which the next to need it takes.
var (
	recentStems [1 << 13]atomic.Pointer[[2]string]
	slotSeed    = maphash.MakeSeed()
)

// stem gives what a word's forms share.
func stem(word string) string {
	slot := &recentStems[maphash.String(slotSeed, word)%uint64(len(recentStems))]
	known := slot.Load()
	if known == nil || known[0] != word {
		word = strings.Clone(word) // or the slot would keep the whole text alive
		known = &[2]string{word, runStemmer(word)}
		slot.Store(known)
	}
	return known[1]
}

func runStemmer(word string) string {
	first, _ := utf8.DecodeRuneInString(word)
	stemmer := english.Stem
	if unicode.Is(unicode.Cyrillic, first) {
		stemmer = russian.Stem
	} else if first < 'a' || first > 'z' {
		return word
	}
	env := snowballstem.NewEnv(word)
	stemmer(env)
	return env.Current()
}
