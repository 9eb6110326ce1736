package sheet

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line writes a row with commas, without its line end. Read gives the same cells back.
func Line(cells []string) string { return join(cells, ",") }

// JoinList undoes SplitList.
func JoinList(items []string) string { return join(items, ", ") }

func join(cells []string, delimiter string) string {
	var line strings.Builder
	for i, cell := range cells {
		if i > 0 {
			line.WriteString(delimiter)
		}
		if strings.ContainsAny(cell, delimiters+byteOrderMark+"\"\r\n") || cell != strings.TrimSpace(cell) {
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		line.WriteString(cell)
	}
	return line.String()
}

// Guard puts an apostrophe before text that a spreadsheet would run as a formula.
func Guard(text string) string {
	if looksLikeFormula(text) {
		return "'" + text
	}
	return text
}

// Unguard undoes Guard, and leaves any other apostrophe.
func Unguard(cell string) string {
	if text, guarded := strings.CutPrefix(cell, "'"); guarded && looksLikeFormula(text) {
		return text
	}
	return cell
}

// looksLikeFormula looks past apostrophes too, so that text that starts with one comes back as it was.
func looksLikeFormula(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, func(r rune) bool { return r == '\'' || unicode.IsSpace(r) }))
	return strings.ContainsRune("=+-@＝＋－＠", first)
}
