// Package wire turns what a caller sent into checked arguments. Aliases, coercion and validation happen
// here, once, for every surface.
package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// Member is one key of an object as it was sent. Its value is nil, a bool, a string, a json.Number,
// a []any of these, or Members. Code may also give an int, int64, float64, []string or []byte.
type Member struct {
	Name  string
	Value any
}

// Members is an object as it was sent: in order, and with any repeats.
type Members []Member

// Get returns the first value with the name.
func (m Members) Get(name string) (any, bool) {
	for _, member := range m {
		if member.Name == name {
			return member.Value, true
		}
	}
	return nil, false
}

// MarshalJSON writes the object back in its order.
func (m Members) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	out.WriteByte('{')
	for i, member := range m {
		if i > 0 {
			out.WriteByte(',')
		}
		err := encoder.Encode(member.Name)
		out.WriteByte(':')
		if err := errors.Join(err, encoder.Encode(member.Value)); err != nil {
			return nil, err
		}
	}
	out.WriteByte('}')
	return out.Bytes(), nil
}

// Parse reads one JSON value, in the form that Member describes.
func Parse(data []byte) (any, error) {
	decoder := &parser{Decoder: jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true))}
	value, err := readValue(decoder)
	if err == nil {
		if _, err = decoder.ReadToken(); errors.Is(err, io.EOF) {
			return value, nil
		} else if err == nil {
			err = errors.New("more follows the first value")
		}
	}
	if fault.Is(err, fault.TooLarge) {
		return nil, err
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = fmt.Errorf("%w, at byte %d", syntax.Err, syntax.ByteOffset)
	} else if errors.Is(err, io.EOF) {
		err = errors.New("it is empty")
	}
	return nil, fault.New(fault.InvalidJSON, "This is not valid JSON: "+err.Error()+".", "Send one JSON object, in UTF-8.")
}

// ParseObject reads one JSON object.
func ParseObject(data []byte) (Members, error) {
	value, err := Parse(data)
	members, isObject := value.(Members)
	if err == nil && !isObject {
		return nil, fault.New(fault.InvalidArgument, "Expected a JSON object, got "+describe(value)+".", `Send the fields as {"name": value}.`).At("$")
	}
	return members, err
}

// parser counts what it has read, because a tiny value costs far more memory than its text.
type parser struct {
	*jsontext.Decoder
	values int
}

func readValue(decoder *parser) (any, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	if decoder.StackDepth() > schema.MostDepth {
		return nil, fault.New(fault.TooLarge, fmt.Sprintf("The JSON nests deeper than the limit of %d.", schema.MostDepth), "Send a flatter value.")
	}
	if decoder.values++; decoder.values > schema.MostValues {
		return nil, fault.New(fault.TooLarge,
			fmt.Sprintf("The JSON has more values than the limit of %d in all, or %d in a list.", schema.MostValues, schema.MostItems),
			"Split it into several calls.")
	}
	switch token.Kind() {
	case '{':
		return readMembers(decoder)
	case '[':
		return readItems(decoder)
	case '"':
		return token.String(), nil
	case '0':
		return json.Number(token.String()), nil
	case 't', 'f':
		return token.Bool(), nil
	default:
		return nil, nil //nolint:nilnil // JSON's null
	}
}

func readMembers(decoder *parser) (any, error) {
	members := Members{}
	for decoder.PeekKind() != '}' {
		key, err := decoder.ReadToken()
		if err != nil {
			return nil, err
		}
		member := Member{Name: key.String()}
		if member.Value, err = readValue(decoder); err != nil {
			return nil, err
		}
		members = append(members, member)
	}
	_, err := decoder.ReadToken()
	return members, err
}

func readItems(decoder *parser) (any, error) {
	items := []any{}
	for decoder.PeekKind() != ']' {
		item, err := readValue(decoder)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, err := decoder.ReadToken()
	return items, err
}

// describe names a sent value in a message.
func describe(value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case string:
		return fault.Quote(value)
	case json.Number:
		return "the number " + string(value[:min(len(value), 40)])
	case Members:
		return "an object"
	case []any, []string:
		return "a list"
	}
	return fmt.Sprint(value)
}
