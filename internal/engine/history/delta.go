package history

import (
	"errors"
	"strings"
	"unicode/utf8"
)

// delta builds one text from another, its source.
type delta []piece

// piece is new text, and then a stretch of the source.
type piece struct {
	Text   string `json:"t,omitzero"`
	From   int    `json:"f,omitzero"`
	Length int    `json:"n,omitzero"`
}

// blockSize is the shortest stretch worth copying. Shorter ones would match by chance in lists and tables.
const blockSize = 64

// diff takes time in proportion to the texts: it looks for the source's blocks in the target, and widens each find.
func diff(source, target string) (d delta) {
	blocks := make(map[string]int, len(source)/blockSize)
	for at := len(source) - blockSize; at >= 0; at -= blockSize {
		blocks[source[at:at+blockSize]] = at
	}
	done := 0
	for at := 0; at+blockSize <= len(target); at++ {
		found, there := blocks[target[at:at+blockSize]]
		if !there {
			continue
		}
		shift, start, end := found-at, at, at+blockSize
		for start > done && start+shift > 0 && target[start-1] == source[start-1+shift] {
			start--
		}
		for end < len(target) && end+shift < len(source) && target[end] == source[end+shift] {
			end++
		}
		// New text is stored as JSON, so it must hold whole characters.
		for !utf8.RuneStart(target[start]) {
			start++
		}
		for end < len(target) && !utf8.RuneStart(target[end]) {
			end--
		}
		d = append(d, piece{Text: target[done:start], From: start + shift, Length: end - start})
		done, at = end, end-1
	}
	if done < len(target) {
		d = append(d, piece{Text: target[done:]})
	}
	return d
}

// size is about what the delta takes to store.
func (d delta) size() (bytes int) {
	const perPiece = 28
	for _, p := range d {
		bytes += len(p.Text) + perPiece
	}
	return bytes
}

func (d delta) apply(source string) (string, error) {
	var target strings.Builder
	target.Grow(len(source))
	for _, p := range d {
		if p.From+p.Length > len(source) {
			return "", errors.New("a patch in history does not fit its base")
		}
		target.WriteString(p.Text)
		target.WriteString(source[p.From : p.From+p.Length])
	}
	return target.String(), nil
}
