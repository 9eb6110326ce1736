package transfer

import (
	"slices"
	"strings"
	"unicode"

	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// writable lists the fields that a file can set.
func writable(s *schema.Schema, r *schema.Resource) []*schema.Field {
	return slices.DeleteFunc(slices.Clone(s.OperationOn(r, schema.Create).Input.Fields), func(f *schema.Field) bool { return f.Role != schema.Data })
}

// vocabulary gives the field for each name that a header may have. A nil field is a column that is not stored.
type vocabulary map[string]*schema.Field

func vocabularyOf(s *schema.Schema, r *schema.Resource) vocabulary {
	v := vocabulary{}
	for _, f := range r.Record.Fields {
		v.add(nil, f.Name) // what a read returns may be sent back
	}
	for _, f := range writable(s, r) {
		v.add(f, f.Name)
		if ref := r.RefOf(r.Record.Field(f.Name)); ref != nil && ref.JoinTable == "" {
			v.add(f, ref.TargetName+strings.TrimPrefix(f.Name, ref.Name))
			if f.Name == shownField(ref) {
				v.add(f, ref.Name, ref.TargetName)
			}
		}
	}
	return v
}

// shownField is how a file best names what a reference points to.
func shownField(ref *schema.Ref) string {
	if ref.Target.HasSlug {
		return ref.SlugField()
	}
	return ref.IDField()
}

func (v vocabulary) add(f *schema.Field, names ...string) {
	for _, name := range names {
		v[fold(name)] = f
	}
}

func (v vocabulary) knows(name string) bool { _, known := v[fold(name)]; return known }

func (v vocabulary) fieldNames() (names []string) {
	for _, f := range v {
		if f != nil {
			names = append(names, f.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// fold makes "Due At", "dueAt" and "due_at" one name.
func fold(name string) string {
	const longestName = 200
	return naming.Loose(strings.Join(strings.FieldsFunc(name[:min(len(name), longestName)], func(r rune) bool {
		return unicode.IsSpace(r) || r == '\ufeff'
	}), ""))
}
