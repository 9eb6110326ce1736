// Package search keeps the full-text index. Words are folded and stemmed here, in Go, so that both
// databases find the same records.
package search

import (
	"hash/maphash"
	"iter"
	"slices"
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
const Analyzer = 3

const longestWord = 64

func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

// standsAlone is true in scripts that put no spaces between words.
func standsAlone(r rune) bool {
	return r >= 0x2E80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// words gives each folded word with the offset at which it starts.
func words(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start, alone := -1, false
		emit := func(end int) bool {
			word := withSign(fold(text[start:end]), text[end:])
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

// withSign keeps the sign of a name such as C# or C++, spelled with a character that both indexes take as part of a word.
func withSign(word, rest string) string {
	var sign string
	switch {
	case len(word) > len("с"):
		return word
	case strings.HasPrefix(rest, "++"):
		sign = "⧺"
	case strings.HasPrefix(rest, "#"), strings.HasPrefix(rest, "♯"):
		_, size := utf8.DecodeRuneInString(rest)
		if next, _ := utf8.DecodeRuneInString(rest[size:]); !inWord(next) {
			sign = "♯"
		}
	}
	switch {
	case sign != "" && word == "с": // the Cyrillic letter, which looks the same and is on the same key
		return "c" + sign
	case len(word) == 1 && word >= "a":
		return word + sign
	}
	return word
}

// plainLetters spells the letters that Unicode does not take apart, or that are left whole because they are Cyrillic.
var plainLetters = strings.NewReplacer("ё", "е", "ѐ", "е", "ѝ", "и", "ø", "o", "ł", "l", "đ", "d", "ħ", "h", "ı", "i", "æ", "ae", "œ", "oe")

// fold takes away letter case, and the accents of Latin and Greek letters. In other scripts a mark makes another letter: й is not и.
func fold(word string) string {
	if isASCII(word) {
		return strings.ToLower(word[:min(len(word), longestWord)])
	}
	if len(word) <= longestWord && !strings.ContainsFunc(word, func(r rune) bool { return r < 'А' || r > 'я' }) {
		return strings.ToLower(word) // most Russian words, which need nothing else
	}
	kept := 0
	return strings.Map(func(r rune) rune {
		// Marks that did not compose, such as stress accents, are no part of the spelling.
		if !inWord(r) || r >= 0x300 && r <= 0x36F || r >= 0xFE00 && r <= 0xFE0F || kept == longestWord {
			return -1
		}
		if kept++; r >= utf8.RuneSelf && !unicode.Is(unicode.Cyrillic, r) && unicode.In(r, unicode.Latin, unicode.Greek) {
			r, _ = utf8.DecodeRuneInString(norm.NFD.String(string(r)))
		}
		return r
	}, plainLetters.Replace(cases.Fold().String(norm.NFKC.String(word))))
}

func isASCII(word string) bool {
	for i := range len(word) {
		if word[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// recentForms spares the stemmer the words that keep coming. Each word has one slot, which the next to need it takes.
var (
	recentForms [1 << 15]atomic.Pointer[wordForms]
	slotSeed    = maphash.MakeSeed()
)

// wordForms keeps a word and its stems in one piece of memory, as fetching each piece costs more than all the rest of a lookup.
type wordForms struct {
	forms [3]string
	count int
}

// formsOf gives a word, and after it the stems that it shares with its other forms. Callers must not change them.
func formsOf(word string) []string {
	slot := &recentForms[maphash.String(slotSeed, word)%uint64(len(recentForms))]
	known := slot.Load()
	if known == nil || known.forms[0] != word {
		known = findForms(strings.Clone(word)) // or the slot would keep the whole text alive
		slot.Store(known)
	}
	return known.forms[:known.count:known.count]
}

func findForms(word string) *wordForms {
	found := &wordForms{forms: [3]string{word}, count: 1}
	add := func(stem string) {
		if stem != "" && !slices.Contains(found.forms[:], stem) {
			found.forms[found.count] = stem
			found.count++
		}
	}
	env := snowballstem.NewEnv(word)
	switch first, _ := utf8.DecodeRuneInString(word); {
	case 'a' <= first && first <= 'z':
		english.Stem(env)
	case unicode.Is(unicode.Cyrillic, first):
		russian.Stem(env)
		add(secondRussianStem(word))
	}
	add(env.Current())
	return found
}
