package naming

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold is the form in which names are compared and sorted: trimmed, and with letter case folded in every script.
// It is done here, and stored, because the two databases cannot do it alike.
func Fold(name string) string {
	const longest = 600 // characters, whose bytes PostgreSQL can always index
	name = strings.TrimSpace(name)
	if len(name) <= longest && !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(name)
	}
	return fmt.Sprintf("%.*s", longest, norm.NFC.String(cases.Fold().String(norm.NFD.String(name))))
}
