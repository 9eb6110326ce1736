package spec

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Aliases can nest without end, so the decoder gives up after this many nodes, or this deep.
const (
	mostNodes = 200_000
	mostDepth = 64
)

var rawJSON = reflect.TypeFor[json.RawMessage]()

type named interface{ header() *entry }

// key is one tagged field of a grammar struct.
type key struct {
	name          string
	short, inline bool
	enum          []string
	field         reflect.StructField
}

func keysOf(t reflect.Type) []key {
	var keys []key
	for field := range t.Fields() {
		if tag, tagged := field.Tag.Lookup("spec"); tagged {
			name, option, _ := strings.Cut(tag, ",")
			enum := strings.FieldsFunc(field.Tag.Get("enum"), func(r rune) bool { return r == ',' })
			keys = append(keys, key{name, option == "short", option == "inline", enum, field})
		}
	}
	return keys
}

// isNamedList reports whether a slice is written as a mapping from names to entries.
func isNamedList(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Implements(reflect.TypeFor[named]())
}

// decoder fills the grammar structs from YAML. Unlike the library's, it keeps order and positions,
// and goes on after a mistake.
type decoder struct {
	*problems
	nodes, depth int
}

// enter follows an alias. It returns nil once the document has proved too large.
func (d *decoder) enter(node *yaml.Node) *yaml.Node {
	d.depth++
	if d.depth > mostDepth {
		d.nodes = max(d.nodes, mostNodes-1)
	}
	if d.nodes++; d.nodes == mostNodes {
		d.add(positionOf(node), "the spec is too large or too deep once its aliases are expanded")
	}
	switch {
	case d.nodes >= mostNodes:
		return nil
	case node.Kind == yaml.AliasNode:
		return node.Alias
	}
	return node
}

func (d *decoder) leave() { d.depth-- }

func (d *decoder) decode(node *yaml.Node, into reflect.Value, enum []string) {
	defer d.leave()
	if node = d.enter(node); node == nil {
		return
	}
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	switch {
	case into.Type() == rawJSON:
		into.SetBytes(d.appendJSON(nil, node))
	case into.Kind() == reflect.Struct:
		d.decodeStruct(node, into)
	case isNamedList(into.Type()):
		d.eachPair(node, func(name, value *yaml.Node) {
			item := reflect.New(into.Type().Elem()).Elem()
			d.decode(value, item, nil)
			if decl, ok := reflect.TypeAssert[named](item); ok && !item.IsNil() {
				decl.header().name, decl.header().at = name.Value, positionOf(name)
				into.Set(reflect.Append(into, item))
			}
		})
	case into.Kind() == reflect.Slice && node.Kind == yaml.SequenceNode:
		into.Set(reflect.MakeSlice(into.Type(), len(node.Content), len(node.Content)))
		for i, item := range node.Content {
			d.decode(item, into.Index(i), enum)
		}
	case into.Kind() == reflect.Slice:
		d.add(positionOf(node), "expected a list")
	case node.Kind != yaml.ScalarNode || node.Decode(into.Addr().Interface()) != nil:
		d.add(positionOf(node), "expected a single %s", jsonTypes[into.Kind()])
	case len(enum) > 0 && !slices.Contains(enum, node.Value):
		d.add(positionOf(node), "%q is not one of %s", node.Value, strings.Join(enum, ", "))
	}
}

func (d *decoder) decodeStruct(node *yaml.Node, into reflect.Value) {
	keys := keysOf(into.Type())
	names := make([]string, len(keys))
	for i, k := range keys {
		if k.inline || k.short && node.Kind == yaml.ScalarNode {
			d.decode(node, into.FieldByIndex(k.field.Index), k.enum)
			return
		}
		names[i] = k.name
	}
	written := map[string]position{}
	if decl, ok := reflect.TypeAssert[named](into.Addr()); ok {
		decl.header().keys = written
	}
	d.eachPair(node, func(name, value *yaml.Node) {
		written[name.Value] = positionOf(name)
		if at := slices.Index(names, name.Value); at >= 0 {
			d.decode(value, into.FieldByIndex(keys[at].field.Index), keys[at].enum)
		} else {
			d.unknown(positionOf(name), "key", name.Value, names)
		}
	})
}

func (d *decoder) eachPair(node *yaml.Node, visit func(name, value *yaml.Node)) {
	if node.Kind != yaml.MappingNode {
		d.add(positionOf(node), "expected a mapping")
		return
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		if seen[pair[0].Value] {
			d.add(positionOf(pair[0]), "%q is given twice", pair[0].Value)
			continue
		}
		seen[pair[0].Value] = true
		visit(pair[0], pair[1])
	}
}

// appendJSON converts an example, keeping the order of its keys.
func (d *decoder) appendJSON(out []byte, node *yaml.Node) []byte {
	defer d.leave()
	if node = d.enter(node); node == nil {
		return append(out, "null"...)
	}
	if node.Kind == yaml.ScalarNode {
		if node.Tag != "!!str" && json.Valid([]byte(node.Value)) {
			return append(out, node.Value...)
		}
		return append(out, mustJSON(node.Value)...)
	}
	var items []string
	if node.Kind == yaml.SequenceNode {
		for _, item := range node.Content {
			items = append(items, string(d.appendJSON(nil, item)))
		}
		return append(out, "["+strings.Join(items, ",")+"]"...)
	}
	d.eachPair(node, func(name, value *yaml.Node) {
		items = append(items, string(d.appendJSON(append(mustJSON(name.Value), ':'), value)))
	})
	return append(out, "{"+strings.Join(items, ",")+"}"...)
}

func mustJSON(value any) json.RawMessage {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err) // only strings, numbers and maps of them come here
	}
	return encoded
}
