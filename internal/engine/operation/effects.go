package operation

import (
	"cmp"
	"slices"

	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// effects keeps what a transaction did to each record, so that its answer can account for every one.
type effects map[recordKey]effect

type recordKey struct {
	t  *table
	id int64
}

type effect struct {
	// action is what all of the writes to the record come to. It is empty when they cancel out.
	action string
	fields []*schema.Field
	// claimed marks a record that the answer itself shows or counts.
	claimed bool
}

func (all *effects) note(key recordKey, action string, fields []*schema.Field) {
	e := (*all)[key]
	switch {
	case e.action == history.Create && action == history.Delete:
		e.action = ""
	case e.action == history.Delete: // a revert has brought it back
		e.action = history.Update
	case e.action != history.Create:
		e.action = action
	}
	if action == history.Update {
		for _, f := range fields {
			if f.Storage != schema.RefSlug && !slices.Contains(e.fields, f) {
				e.fields = append(e.fields, f)
			}
		}
	}
	all.set(key, e)
}

func (all *effects) set(key recordKey, e effect) {
	if *all == nil {
		*all = effects{}
	}
	(*all)[key] = e
}

// Claim says that the answer shows or counts a record, so that AlsoChanged leaves it out. A record that a
// handler answers with needs no claim.
func (tx *Tx) Claim(resource string, id int64) {
	key := recordKey{tx.Engine.table(resource), id}
	e := tx.effects[key]
	e.claimed = true
	tx.effects.set(key, e)
}

// Count adds to AlsoChanged the records that a rule has changed with SQL of its own.
func (tx *Tx) Count(changed record.Effect) { tx.counted = withEffect(tx.counted, changed) }

// Changed reports whether a record is not as it was before the transaction.
func (tx *Tx) Changed(resource string, id int64) bool {
	return tx.effects[recordKey{tx.Engine.table(resource), id}].action != ""
}

// AlsoChanged counts each record that the transaction has changed and that nothing has claimed, once.
func (tx *Tx) AlsoChanged() ([]record.Effect, error) {
	if err := tx.trees.finish(tx); err != nil {
		return nil, err
	}
	all := slices.Clone(tx.counted)
	for key, e := range tx.effects {
		if e.claimed || e.action == "" {
			continue
		}
		found := record.Effect{Kind: key.t.Name, Action: e.action, Count: 1}
		if e.action == history.Update {
			found.Fields = slices.Sorted(slices.Values(record.Map(e.fields, func(f *schema.Field) string { return f.Name })))
		}
		all = withEffect(all, found)
	}
	return all, nil
}

// withEffect keeps a list sorted, with one entry for each kind, action and set of fields.
func withEffect(all []record.Effect, more record.Effect) []record.Effect {
	at, known := slices.BinarySearchFunc(all, more, func(a, b record.Effect) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Action, b.Action), slices.Compare(a.Fields, b.Fields))
	})
	if known {
		all[at].Count += more.Count
	} else if more.Count > 0 {
		all = slices.Insert(all, at, more)
	}
	return all
}

// replacements gathers the values that a write overwrote, with the records that had the same ones together.
type replacements struct {
	groups []record.Replaced
	// groupOf finds a group by the JSON of its values.
	groupOf map[string]int
	bytes   int
}

func (r *replacements) add(t *table, d draft) error {
	const mostBytes = 10_000
	if d.Old == nil {
		return nil
	}
	previous := valuesOf(d.Old, t.differing(d.Old, d.New))
	if len(previous) == 0 {
		return nil
	}
	previous.Abridge()
	key, err := encode(previous)
	if _, known := r.groupOf[key]; !known && r.bytes > mostBytes {
		key, previous = "", record.Values{record.CutMark: true}
	}
	if _, known := r.groupOf[key]; !known {
		if r.groupOf == nil {
			r.groupOf = map[string]int{}
		}
		r.groupOf[key], r.groups = len(r.groups), append(r.groups, record.Replaced{Previous: previous})
		r.bytes += len(key) + len(`{"ids":[],"previous":},`)
	}
	group := &r.groups[r.groupOf[key]]
	group.IDs = append(group.IDs, d.Old.RecordMeta().ID)
	return err
}
