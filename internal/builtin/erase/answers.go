package erase

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// eraseAnswers empties the answers, stored for idempotent retries, that may show something erased. Call it once history is erased.
func (e *Erasure) eraseAnswers() error {
	erasedChanges, err := history.Filter{WorkspaceID: e.Tx.WorkspaceID(), OnlyErased: true}.ChangeIDs(e.Tx.SQL())
	if err != nil {
		return err
	}
	var refs []*schema.Ref
	for kind := range e.byKind {
		if r := e.Tx.Engine.Schema.Resource(kind); r != nil {
			refs = append(refs, r.Referrers...)
		}
	}
	return operation.EraseAnswers(e.Tx, func(op *schema.Operation, answer gjson.Result) bool {
		_, erased := slices.BinarySearch(erasedChanges, answer.Get("change_id").Int())
		return erased || op == nil || e.embeds(op.Output, answer.Get("value")) || e.mentions(refs, answer)
	})
}

// embeds reports whether a value of some shape is, or holds, a copy of a subject.
func (e *Erasure) embeds(shape *schema.Shape, value gjson.Result) bool {
	switch {
	case shape == nil || !value.Exists():
		return false
	case value.IsArray():
		return slices.ContainsFunc(value.Array(), func(item gjson.Result) bool { return e.embeds(shape, item) })
	case e.Covers(shape.Resource, value.Get("id").Int()):
		return true
	}
	return slices.ContainsFunc(shape.Fields, func(f *schema.Field) bool { return f.Shape != nil && e.embeds(f.Shape, value.Get(f.Name)) })
}

// mentions reports whether a value, at any depth, has a link to a subject, one of its former slugs or names, or the erased email.
func (e *Erasure) mentions(refs []*schema.Ref, value gjson.Result) (found bool) {
	if value.Type != gjson.JSON {
		return e.email != "" && value.Str == e.email
	}
	if value.IsObject() {
		found = e.Covers(value.Get("kind").Str, value.Get("id").Int()) && value.Get("title").Str != "" ||
			slices.ContainsFunc(refs, func(ref *schema.Ref) bool { return e.linksByFormerName(ref, value) })
	}
	value.ForEach(func(_, inner gjson.Result) bool {
		found = found || e.mentions(refs, inner)
		return !found
	})
	return found
}

func (e *Erasure) linksByFormerName(ref *schema.Ref, object gjson.Result) bool {
	if ref.JoinTable != "" {
		return slices.ContainsFunc(object.Get(ref.Name).Array(), func(name gjson.Result) bool { return e.lostNames[ref.TargetName][name.Str] != nil })
	}
	target := e.byKind[ref.TargetName][object.Get(ref.IDField()).Int()]
	return target != nil && object.Get(ref.SlugField()).Str != target.slug
}
