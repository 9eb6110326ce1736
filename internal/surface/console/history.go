package console

import (
	"cmp"
	"slices"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/builtin/lookup"
	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// entriesShown is how many of its records a change shows in a list of changes.
const entriesShown = 4

// History reads writes from history, each with its entries together.
type History struct {
	schema  *schema.Schema
	ops     Operations
	links   *Links
	values  Values
	buttons Buttons
	deeds   map[string]string
}

// write is the entries of one change that a filter has let through, newest first.
type write struct {
	entries []*model.Change
	// cut means that there may be more of them.
	cut bool
}

// Recent reads the last few writes that match a filter of list_changes, for the template "recent".
func (h History) Recent(filter wire.Members) ([]*Change, error) {
	writes, _, err := h.writes(filter, "", RecentChanges)
	return record.Map(writes, func(w write) *Change { return h.changeOf(h.subjectFirst(w.entries)[:1]) }), err
}

// cards reads a page of Activity.
func (h History) cards(filter wire.Members, cursor string) (cards []*Change, next *string, err error) {
	writes, next, err := h.writes(filter, cursor, changesPerPage)
	if err != nil {
		return nil, nil, err
	}
	_, narrowed := filter.Get("kind")
	_, single := filter.Get("change_id")
	for _, w := range writes {
		card, err := h.cardOf(w, narrowed, single)
		if err != nil {
			return nil, nil, err
		}
		cards = append(cards, card)
	}
	return cards, next, nil
}

// cardOf accounts for the whole of a write, which is what Undo reverts, however little of it the filter let through.
func (h History) cardOf(w write, narrowed, single bool) (card *Change, err error) {
	shown, known, records := h.subjectFirst(w.entries), w.entries, countRecords(w.entries)
	alone := single && !narrowed
	if narrowed || w.cut {
		if known, records, err = h.wholeOf(w.entries[0]); err != nil {
			return nil, err
		}
		// A change that is read alone, page by page, shows each entry once.
		if subject := h.subjectFirst(known)[0]; !alone {
			isSubject := func(e *model.Change) bool { return keyOf(e) == keyOf(subject) && e.Action == subject.Action }
			shown = append([]*model.Change{subject}, slices.DeleteFunc(shown, isSubject)...)
		}
	}
	if !single {
		shown = shown[:min(len(shown), entriesShown)]
	}
	card = h.changeOf(shown)
	card.Undo, card.Records, card.Partial, card.Alone = h.buttons.undo(slices.Concat(known, w.entries), ""), records, countRecords(shown) < records, alone
	return card, nil
}

func (h History) entries(sent wire.Members) (*model.Changes, error) {
	return Ask[*model.Changes](h.ops, "list_changes", sent)
}

// writes reads up to limit writes, newest first. It steps over the bulk of a large one, unless the filter asks for that very change.
func (h History) writes(filter wire.Members, cursor string, limit int) (writes []write, next *string, err error) {
	_, single := filter.Get("change_id")
	for {
		found, err := h.entries(slices.Concat(filter, Arguments("limit", ID(PageSize), "cursor", cursor)))
		if err != nil || len(found.Items) == 0 {
			return writes, nil, err
		}
		if single {
			return []write{{found.Items, found.NextCursor != nil || cursor != ""}}, found.NextCursor, nil
		}
		for rest := found.Items; len(rest) > 0; {
			if len(writes) == limit {
				return writes, &cursor, nil
			}
			size := slices.IndexFunc(rest, func(e *model.Change) bool { return e.ChangeID != rest[0].ChangeID })
			cut := size < 0 && found.NextCursor != nil
			if cut && len(rest) < len(found.Items) {
				break // the next page starts with it
			} else if size < 0 {
				size = len(rest)
			}
			writes, cursor, rest = append(writes, write{rest[:size], cut}), lookup.CursorBefore(rest[0].ChangeID), rest[size:]
		}
		if found.NextCursor == nil {
			return writes, nil, nil
		}
	}
}

// wholeOf reads a change without any filter: some of its entries, with its subject's among them, and how many records it changed.
func (h History) wholeOf(one *model.Change) (entries []*model.Change, records int64, err error) {
	ofChange, oldestFirst := Arguments("change_id", ID(one.ChangeID), "limit", ID(entriesShown)), Arguments("since", "0")
	queries := []wire.Members{oldestFirst}
	if op := h.schema.Operation(one.Operation); op != nil && op.Resource != nil {
		ofKind := Arguments("kind", op.ResourceName)
		queries = append(queries, slices.Concat(ofKind, oldestFirst))
		if op.Resource.Parent != nil {
			queries = append(queries, ofKind) // an ordered child is written after the siblings that make room for it
		}
	}
	for _, query := range queries {
		found, err := h.entries(slices.Concat(ofChange, query))
		if err != nil {
			return nil, 0, err
		}
		if _, reversed := query.Get("since"); reversed {
			slices.Reverse(found.Items)
		}
		entries = append(found.Items, entries...)
	}
	err = h.ops.Read(func(tx *operation.Tx) (err error) {
		records, err = history.Filter{WorkspaceID: tx.WorkspaceID(), ChangeID: one.ChangeID}.CountRecords(tx.SQL())
		return err
	})
	return entries, records, err
}

// subjectFirst orders a write's entries, given newest first, so that the record that the call was about leads. It leaves
// out those that only tell a parent of its children's change, unless that parent is the subject or there is nothing else.
func (h History) subjectFirst(entries []*model.Change) []*model.Change {
	op := cmp.Or(h.schema.Operation(entries[0].Operation), &schema.Operation{})
	var ofItsKind, others, parents []*model.Change
	subject := 0
	for _, e := range entries {
		switch _, moved := e.New[schema.Position]; {
		case e.Action == history.ChildrenChanged:
			parents = append(parents, e)
		case e.Kind != op.ResourceName:
			others = append(others, e)
		default:
			// It is the first of its kind to be written, but for the siblings that make room for it.
			if onlyMoved := moved && len(e.New) == 1; !onlyMoved && !op.Verb.Bulk() {
				subject = len(ofItsKind)
			}
			ofItsKind = append(ofItsKind, e)
		}
	}
	if len(ofItsKind) > 0 {
		return slices.Concat(ofItsKind[subject:subject+1], ofItsKind[:subject], ofItsKind[subject+1:], others)
	}
	if len(others) > 0 {
		parents = slices.DeleteFunc(parents, func(e *model.Change) bool { return e.Kind != op.ResourceName })
	}
	return append(parents, others...)
}

type recordKey struct {
	kind string
	id   int64
}

func keyOf(e *model.Change) recordKey { return recordKey{e.Kind, e.RecordID} }

// countRecords counts as history.Filter.CountRecords does, among entries that have been read.
func countRecords(entries []*model.Change) int64 {
	records := map[recordKey]bool{}
	for _, e := range entries {
		if e.Action != history.ChildrenChanged {
			records[keyOf(e)] = true
		}
	}
	return int64(len(records))
}
