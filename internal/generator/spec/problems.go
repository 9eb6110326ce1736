package spec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/project-apps/project-apps/internal/engine/naming"
)

type position struct{ line, column int }

func positionOf(node *yaml.Node) position { return position{node.Line, node.Column} }

type problem struct {
	position
	message string
}

// problems gathers every mistake in a spec, so that one run reports them all.
type problems struct{ found []problem }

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

func (p *problems) err(filename string) error {
	slices.SortStableFunc(p.found, func(a, b problem) int {
		return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.column, b.column))
	})
	var lines []error
	for _, found := range p.found {
		lines = append(lines, fmt.Errorf("%s:%d:%d: %s", filename, found.line, found.column, found.message))
	}
	return errors.Join(lines...)
}
