package jsonout_test

import (
	"bytes"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"github.com/project-apps/project-apps/internal/engine/jsonout"
)

func TestATextIsWrittenAsTheLibraryWritesIt(t *testing.T) {
	check := func(t rapid.TB, text []byte) {
		want, _ := jsontext.AppendQuote(nil, text)
		if got, err := jsonout.Append(nil, string(text), nil); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("%q is written as %s (%v), want %s", text, got, err, want)
		}
	}
	const length = 19
	for odd := range 256 {
		for at := range length {
			text := bytes.Repeat([]byte{'a'}, length)
			text[at] = byte(odd)
			check(t, text)
		}
	}
	rapid.Check(t, func(t *rapid.T) { check(t, rapid.SliceOf(rapid.ByteRange(0x1f, 0x80)).Draw(t, "text")) })
}
