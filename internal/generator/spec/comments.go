package spec

import (
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/naming"
)

// attachComments gives the comment resource a reference to each resource that takes comments.
func (b *builder) attachComments() {
	var subjects []*resourceDecl
	for _, d := range b.file.Resources {
		switch {
		case !d.Comments:
		case b.file.Comments == "":
			b.add(d.at, "%q takes comments, so the spec's comments key must name the resource that holds them", d.name)
		case d.Raw || d.name == b.file.Comments:
			b.add(d.at, "%q cannot take comments: it is raw, or is itself the comment", d.name)
		case d.name == b.exampleKind():
			subjects = slices.Insert(subjects, 0, d) // the examples comment on the first
		default:
			subjects = append(subjects, d)
		}
	}
	if b.file.Comments == "" {
		return
	}
	comment := b.resource(b.file.where("comments"), b.file.Comments)
	if comment == nil {
		return
	}
	if len(subjects) == 0 {
		b.add(b.file.where("comments"), "no resource takes comments; give one the key comments: true")
		return
	}
	var refs []*fieldDecl
	var kinds []string
	for _, subject := range subjects {
		refs = append(refs, &fieldDecl{
			entry: entry{name: subject.key(), at: subject.at}, Ref: subject.name, Owner: true, Filter: "true", RenamedFrom: subject.formerKey(),
		})
		kinds = append(kinds, naming.Words(subject.name))
	}
	refs[0].Example = b.sampleOf(subjects[0]) // without one, completeExamples names the first record
	comment.Fields, comment.ExactlyOne = append(refs, comment.Fields...), namesOf(refs)
	comment.Doc = strings.ReplaceAll(comment.Doc, "{kinds}", alternatives(kinds))
}

// alternatives spells a list as "a, b or c".
func alternatives(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}
