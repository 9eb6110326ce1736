package sheet

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/project-apps/project-apps/internal/engine/fault"
)

// Decode reads UTF-8, or what a byte-order mark or the options say. The size only saves memory, and may be 0.
func Decode(file io.Reader, size int, options Options) (string, error) {
	var decoder transform.Transformer = transform.Nop
	if options.Encoding != "" {
		named, err := htmlindex.Get(options.Encoding)
		if err != nil {
			return "", fault.Invalid("$.encoding", "There is no encoding "+fault.Quote(options.Encoding)+".", "Use a name such as windows-1251, windows-1252 or utf-16le.")
		}
		if named != unicode.UTF8 { // whose decoder would replace broken bytes without a word
			decoder = named.NewDecoder()
		}
	}
	var decoded strings.Builder
	decoded.Grow(size)
	_, err := io.Copy(&decoded, transform.NewReader(file, transform.Chain(unicode.BOMOverride(decoder), encoding.UTF8Validator)))
	text, _, hasNUL := strings.Cut(decoded.String(), "\x00")
	if hasNUL || errors.Is(err, encoding.ErrInvalidUTF8) {
		return "", fault.New(fault.ValidationFailed, fmt.Sprintf("Line %d is not UTF-8 text.", 1+strings.Count(text, "\n")),
			fmt.Sprintf("Save the file as CSV in UTF-8, or name its encoding with %s, such as windows-1251.", options.Spell("encoding")))
	}
	return text, err
}
