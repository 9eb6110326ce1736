package spec

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// keyGroup is one mapping of the grammar, and each place in a spec where it can stand.
type keyGroup struct {
	grammar reflect.Type
	paths   []string
}

// KeyReference is the page that explains every key. It reads the same tags as the decoder and the editor schema.
func KeyReference() []byte {
	var page strings.Builder
	page.WriteString("<!-- " + Marker + " -->\n\n# Spec keys\n\nEvery key of the spec. [Extending](extending.md) shows them in use, and lists the plain types.\n")
	for _, group := range groupsUnder(reflect.TypeFor[file](), "", nil) {
		if group.paths[0] == "" {
			page.WriteString("\n## The top level\n")
		} else {
			fmt.Fprintf(&page, "\n## %s\n", group.paths[0])
		}
		if len(group.paths) > 1 {
			fmt.Fprintf(&page, "\nThe same keys serve under `%s`.\n", strings.Join(group.paths[1:], "` and `"))
		}
		page.WriteString("\n| Key | Takes | Meaning |\n|---|---|---|\n")
		for _, k := range keysOf(group.grammar) {
			doc := k.field.Tag.Get("doc")
			if k.short {
				doc += " A single value in place of the mapping stands for this key."
			}
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", k.name, takes(k.field.Type, k.enum), doc)
		}
	}
	return []byte(page.String())
}

// groupsUnder adds the mappings that a type holds, outermost first.
func groupsUnder(t reflect.Type, path string, groups []keyGroup) []keyGroup {
	if isNamedList(t) {
		t, path = t.Elem().Elem(), path+".NAME"
	}
	if t.Kind() != reflect.Struct {
		return groups
	}
	keys := keysOf(t)
	if keys[0].inline {
		return groupsUnder(keys[0].field.Type, path, groups)
	}
	if at := slices.IndexFunc(groups, func(group keyGroup) bool { return group.grammar == t }); at >= 0 {
		groups[at].paths = append(groups[at].paths, path)
		return groups
	}
	groups = append(groups, keyGroup{t, []string{path}})
	for _, k := range keys {
		groups = groupsUnder(k.field.Type, strings.TrimPrefix(path+"."+k.name, "."), groups)
	}
	return groups
}

func takes(t reflect.Type, enum []string) string {
	switch {
	case t.Kind() == reflect.Pointer:
		return takes(t.Elem(), enum)
	case t == rawJSON:
		return "any value"
	case isNamedList(t):
		return "mapping by name"
	case t.Kind() == reflect.Slice:
		return "list of " + takes(t.Elem(), enum)
	case t.Kind() == reflect.Struct:
		return "mapping"
	case len(enum) > 0:
		return "`" + strings.Join(enum, "`, `") + "`"
	}
	return jsonTypes[t.Kind()]
}
