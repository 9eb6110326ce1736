package spec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

type position struct{ line, column int }

var firstLine = position{1, 1}

func positionOf(node *yaml.Node) position { return position{node.Line, node.Column} }

func (p position) compare(other position) int {
	return cmp.Or(cmp.Compare(p.line, other.line), cmp.Compare(p.column, other.column))
}

type problem struct {
	position
	message string
}

// problems gathers every mistake in a spec, so that one run reports them all.
type problems struct {
	filename string
	// origins says which declaration each resource, shape, field, operation and profile came from.
	origins map[any]position
	found   []problem
	// clashes has the pairs of places already reported, since one clash shows in many names.
	clashes [][2]position
}

func (p *problems) place(at position) string {
	return fmt.Sprintf("%s:%d:%d", p.filename, at.line, at.column)
}

func (p *problems) add(at position, format string, args ...any) {
	// A field is checked in each shape that it appears in.
	if found := (problem{at, fmt.Sprintf(format, args...)}); !slices.Contains(p.found, found) {
		p.found = append(p.found, found)
	}
}

func (p *problems) unknown(at position, what, name string, known []string) {
	if nearest := naming.Nearest(name, known, 1); len(nearest) > 0 {
		p.add(at, "unknown %s %q; did you mean %q?", what, name, nearest[0])
	} else {
		p.add(at, "unknown %s %q", what, name)
	}
}

// known reports whether a name is among the known ones, and notes a problem if not.
func (p *problems) known(at position, what, name string, known []string) bool {
	if !slices.Contains(known, name) {
		p.unknown(at, what, name, known)
		return false
	}
	return true
}

func (p *problems) allKnown(at position, what string, names, known []string) {
	for _, name := range names {
		p.known(at, what, name, known)
	}
}

// clash notes that two parts of the schema need one name, and says where both are.
func (p *problems) clash(name string, first, second any) {
	if p.origins[first].compare(p.origins[second]) > 0 {
		first, second = second, first
	}
	places := [2]position{p.origins[first], p.origins[second]}
	if !slices.Contains(p.clashes, places) {
		p.clashes = append(p.clashes, places)
		p.add(places[0], "%s and %s at %s both need %s; rename one", p.describe(first), p.describe(second), p.place(places[1]), name)
	}
}

// describe names a part of the schema as its author knows it.
func (p *problems) describe(part any) string {
	switch part := part.(type) {
	case *schema.Resource:
		return fmt.Sprintf("the resource %q", part.Name)
	case *schema.Profile:
		return fmt.Sprintf("the profile %q", part.Name)
	case *schema.Operation:
		if part.Verb != "" {
			return fmt.Sprintf("the %s operation of %q", part.Verb, part.ResourceName)
		}
		return fmt.Sprintf("the operation %q", part.ID)
	case *schema.Shape:
		if part.Resource != "" {
			return fmt.Sprintf("the resource %q", part.Resource)
		}
		return fmt.Sprintf("the type %q", part.Name)
	case *schema.Field:
		if p.isStandard(part) {
			return fmt.Sprintf("the standard field %q", part.Name)
		}
		return fmt.Sprintf("the field %q", part.Name)
	}
	return "the spec"
}

// isStandard reports whether the generator added a field. Such a field has the place of its resource or operation.
func (p *problems) isStandard(f *schema.Field) bool {
	for part, at := range p.origins {
		if _, isField := part.(*schema.Field); !isField && at == p.origins[f] {
			return true
		}
	}
	return false
}

// claims holds the names of one kind, such as tools, and the part of the schema that has each.
type claims struct {
	*problems
	kind   string
	owners map[string]any
}

func (p *problems) claimsOf(kind string) claims { return claims{p, kind, map[string]any{}} }

func (c claims) claim(name string, part any) {
	if owner, taken := c.owners[name]; taken {
		c.clash(fmt.Sprintf("the %s %q", c.kind, name), owner, part)
	} else {
		c.owners[name] = part
	}
}

func (p *problems) err() error {
	slices.SortStableFunc(p.found, func(a, b problem) int { return a.compare(b.position) })
	var lines []error
	for _, found := range p.found {
		lines = append(lines, fmt.Errorf("%s: %s", p.place(found.position), found.message))
	}
	return errors.Join(lines...)
}
