package spec

import (
	"cmp"
	"strings"
)

// The later steps of generation see only the schema. They blame its parts, and Explain turns those into places.

type mistake struct {
	part  any
	cause error
}

func (m mistake) Error() string { return m.cause.Error() }

// Blame ties an error, if there is one, to a resource, shape, field, operation or profile.
func Blame(part any, err error) error {
	if err == nil {
		return nil
	}
	return mistake{part, err}
}

// Clash is the error of two parts of the schema that need one name in what is generated.
type Clash struct {
	// Name is a phrase, such as: the Go name TaskStatus.
	Name        string
	Part, Other any
	// File stands in for Other when the name is one of the generator's own.
	File string
}

func (c Clash) Error() string { return c.Name + " is needed twice" }

// Explain lists the errors of a later step as Load lists its own, each with its line and column.
func (s *Spec) Explain(err error) error {
	p := &problems{filename: s.filename, origins: s.origins}
	var unplaced []error
	reported := map[position]bool{}
	for _, one := range flatten(err) {
		switch one := one.(type) { //nolint:errorlint // flatten has unwrapped them
		case mistake:
			for _, cause := range flatten(one.cause) {
				p.add(cmp.Or(s.origins[one.part], firstLine), "%v", cause)
			}
		case Clash:
			if at := cmp.Or(s.origins[one.Part], firstLine); one.Other != nil {
				p.clash(one.Name, one.Part, one.Other)
			} else if !reported[at] {
				reported[at] = true
				p.add(at, "%s needs %s, which %s has for its own use; rename it", p.describe(one.Part), one.Name, one.File)
			}
		default:
			unplaced = append(unplaced, one)
		}
	}
	// Beside a mistake that has a place, these are only its consequences.
	if len(p.found) == 0 {
		for _, one := range unplaced {
			summary, _, _ := strings.Cut(one.Error(), "\n") // a library may go on for pages
			p.add(firstLine, "%s", summary)
		}
	}
	return p.err()
}

func flatten(err error) (all []error) {
	joined, isJoined := err.(interface{ Unwrap() []error })
	if !isJoined && err != nil {
		return []error{err}
	}
	if isJoined {
		for _, inner := range joined.Unwrap() {
			all = append(all, flatten(inner)...)
		}
	}
	return all
}
