package jsonout

import (
	"encoding/binary"
	"unicode/utf8"
)

// isPlain reports whether a text is ASCII that JSON takes as it is. Most texts are, so it looks at eight bytes at once.
func isPlain(text string) bool {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	for ; len(text) >= 8; text = text[8:] {
		// A byte's high bit gets set if it is not ASCII, lies below a space, or is a quote or a backslash.
		eight := binary.LittleEndian.Uint64([]byte(text[:8]))
		control, quote, backslash := eight-' '*ones, (eight^('"'*ones))-ones, (eight^('\\'*ones))-ones
		if (eight|control|quote|backslash)&highBits != 0 {
			return false
		}
	}
	for at := range len(text) {
		if b := text[at]; b < ' ' || b >= utf8.RuneSelf || b == '"' || b == '\\' {
			return false
		}
	}
	return true
}
