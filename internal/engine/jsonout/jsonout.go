// Package jsonout writes the surfaces' generated types as JSON without reflection, which is several times as fast.
// It knows texts, integers, booleans and lists, and leaves every other value to the surface's JSON library.
package jsonout

import (
	"cmp"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// Value is a generated type. It writes what its JSON tags say.
type Value interface{ WriteJSON(*Writer) }

// Library encodes any value.
type Library func(value any) ([]byte, error)

// Writer gathers JSON. It puts a comma after every value, and takes the last one back when an object or list ends.
type Writer struct {
	out     []byte
	library Library
	err     error
}

// Append adds a value's JSON to out.
func Append(out []byte, value any, library Library) ([]byte, error) {
	w := Writer{out: out, library: library}
	w.Any(value)
	return w.out[:len(w.out)-1], w.err
}

// Put writes JSON as it is, such as an opening brace, or a key with its colon.
func (w *Writer) Put(text string) *Writer {
	w.out = append(w.out, text...)
	return w
}

// End closes an object or a list.
func (w *Writer) End(bracket byte) {
	if last := len(w.out) - 1; w.out[last] == ',' {
		w.out = w.out[:last]
	}
	w.out = append(w.out, bracket, ',')
}

// Null writes null.
func (w *Writer) Null() { w.Put("null,") }

// Any writes a value of any type.
func (w *Writer) Any(value any) {
	switch value := value.(type) {
	case Value:
		value.WriteJSON(w)
	case string:
		w.text(value)
	case int64:
		Int(w, &value)
	default:
		encoded, err := w.library(value)
		w.out, w.err = append(append(w.out, encoded...), ','), cmp.Or(w.err, err)
	}
}

// Text writes a text, or null for nil.
func Text[T ~string](w *Writer, text *T) {
	if text == nil {
		w.Null()
		return
	}
	w.text(string(*text))
}

func (w *Writer) text(text string) {
	if isPlain(text) {
		w.out = append(append(append(w.out, '"'), text...), '"', ',')
		return
	}
	w.out, _ = jsontext.AppendQuote(w.out, text) // it fails only on invalid UTF-8, which it also replaces
	w.out = append(w.out, ',')
}

// Int writes an integer, or null for nil.
func Int(w *Writer, number *int64) {
	if number == nil {
		w.Null()
		return
	}
	w.out = append(strconv.AppendInt(w.out, *number, 10), ',')
}

// Bool writes true or false, or null for nil.
func Bool(w *Writer, truth *bool) {
	if truth == nil {
		w.Null()
		return
	}
	w.out = append(strconv.AppendBool(w.out, *truth), ',')
}

// Other writes a value through the library, or null for nil.
func Other[T any](w *Writer, value *T) {
	if value == nil {
		w.Null()
		return
	}
	w.Any(*value)
}

// List writes each item with write. The libraries differ on a nil list, so that is left to them.
func List[T any](w *Writer, items []T, write func(*Writer, *T)) {
	if items == nil {
		w.Any(items)
		return
	}
	w.Put("[")
	for at := range items {
		write(w, &items[at])
	}
	w.End(']')
}
