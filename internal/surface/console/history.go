package console

import (
	"slices"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/builtin/lookup"
	"github.com/project-apps/project-apps/internal/engine/history"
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
	return record.Map(writes, func(w write) *Change { return h.changeOf(h.subjectFirst(w.entries), 1) }), err
}

// cards reads a page of Activity. Undo reverts a whole write, so each card accounts for all of it, whatever the filter shows.
func (h History) cards(filter wire.Members, cursor string) (cards []*Change, next *string, err error) {
	writes, next, err := h.writes(filter, cursor, changesPerPage)
	if err != nil {
		return nil, nil, err
	}
	_, narrowed := filter.Get("kind")
	_, single := filter.Get("change_id")
	for _, w := range writes {
		shown, all, records := h.subjectFirst(w.entries), w.entries, int64(len(distinctRecords(w.entries)))
		if narrowed || w.cut {
			if all, records, err = h.wholeOf(w.entries[0]); err != nil {
				return nil, nil, err
			}
			// A change that is read page by page shows each entry once.
			if subject := h.subjectFirst(all)[0]; narrowed || !single {
				isSubject := func(e *model.Change) bool { return keyOf(e) == keyOf(subject) && e.Action == subject.Action }
				shown = append([]*model.Change{subject}, slices.DeleteFunc(shown, isSubject)...)
			}
		}
		most := entriesShown
		if single {
			most = len(shown)
		}
		card := h.changeOf(shown, most)
		card.Undo, card.Records = h.buttons.undo(all, ""), records
		card.Partial = int64(len(distinctRecords(shown[:len(card.Entries)]))) < records
		card.Alone = single && !narrowed
		cards = append(cards, card)
	}
	return cards, next, nil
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

// wholeOf reads a change without any filter: the oldest of its entries, with its subject's among them, and how many records it changed.
func (h History) wholeOf(one *model.Change) (entries []*model.Change, records int64, err error) {
	oldestFirst := Arguments("change_id", ID(one.ChangeID), "since", "0")
	found, err := h.entries(slices.Concat(oldestFirst, Arguments("limit", ID(PageSize), "count", true)))
	if err != nil {
		return nil, 0, err
	}
	entries, unread := found.Items, *found.Total-int64(len(found.Items))
	records = int64(len(distinctRecords(entries))) + unread
	if op := h.schema.Operation(one.Operation); unread > 0 && op != nil && op.Resource != nil {
		likelySubject := Arguments("change_id", ID(one.ChangeID), "kind", op.ResourceName, "limit", "1")
		if op.Resource.Parent == nil { // an ordered child is written after its siblings, and any other record first
			likelySubject = append(likelySubject, Arguments("since", "0")...)
		}
		if found, err = h.entries(likelySubject); err != nil {
			return nil, 0, err
		}
		entries = append(entries, found.Items...)
	}
	slices.Reverse(entries)
	return entries, records, nil
}

// subjectFirst orders a write's entries, given newest first, so that the record that the call was about leads.
func (h History) subjectFirst(entries []*model.Change) []*model.Change {
	shown, op := withoutParents(entries), h.schema.Operation(entries[0].Operation)
	if op == nil {
		return shown
	}
	var ofItsKind, others []*model.Change
	subject := 0
	for _, e := range shown {
		if e.Kind != op.ResourceName {
			others = append(others, e)
			continue
		}
		// It is the first of its kind to be written, but for the siblings that make room for it.
		if _, moved := e.New[schema.Position]; !op.Verb.Bulk() && (!moved || len(e.New) > 1) {
			subject = len(ofItsKind)
		}
		ofItsKind = append(ofItsKind, e)
	}
	if subject > 0 {
		ofItsKind = slices.Concat(ofItsKind[subject:subject+1], ofItsKind[:subject], ofItsKind[subject+1:])
	}
	return append(ofItsKind, others...)
}

// withoutParents leaves out the entries that only tell a parent of its children's change, unless there is nothing else.
func withoutParents(entries []*model.Change) []*model.Change {
	own := slices.DeleteFunc(slices.Clone(entries), func(e *model.Change) bool { return e.Action == history.ChildrenChanged })
	if len(own) == 0 {
		return slices.Clone(entries)
	}
	return own
}

type recordKey struct {
	kind string
	id   int64
}

func keyOf(e *model.Change) recordKey { return recordKey{e.Kind, e.RecordID} }

func distinctRecords(entries []*model.Change) map[recordKey]bool {
	records := map[recordKey]bool{}
	for _, e := range withoutParents(entries) {
		records[keyOf(e)] = true
	}
	return records
}
