package operation

import (
	"cmp"
	"errors"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// writer takes a create, update or delete through its steps. The save that a child is part of, if any, goes along.
type writer struct{ reader }

func (w writer) create(args *wire.Object, save *treeSave) (draft, error) {
	return w.createFrom(w.newRecord(), args, save)
}

func (w writer) createFrom(blank record.Record, args *wire.Object, save *treeSave) (draft, error) {
	d := draft{New: blank, Args: args}
	if err := w.setDefaults(d.New); err != nil {
		return draft{}, err
	}
	if err := w.prepare(d); err != nil {
		return draft{}, err
	}
	if same, err := constraints(w).findByNaturalKey(d.New); err != nil {
		return draft{}, err
	} else if same != nil {
		return w.update(same, args, save)
	}
	return d, w.store(d, save)
}

func (w writer) update(old record.Record, args *wire.Object, save *treeSave) (draft, error) {
	if err := cmp.Or(w.require(old, true), w.tx.Engine.PermitAuthored(w.tx.Caller, old, schema.Update)); err != nil {
		return draft{}, err
	}
	d := draft{Old: old, New: record.Clone(old), Args: args}
	if err := w.prepare(d); err != nil {
		return draft{}, err
	}
	if err := cmp.Or(w.refuseExcerpts(d), w.stampEdit(d)); err != nil {
		return draft{}, err
	}
	return d, w.store(d, save)
}

func (w writer) setDefaults(r record.Record) error {
	for _, f := range w.content {
		value := w.defaults[f.Name]
		if f.Stamp == schema.StampAuthor {
			value = authorName(w.tx.Caller)
		}
		if value != nil {
			if err := record.Set(r, f.Name, value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w writer) stampEdit(d draft) error {
	return each(w.content, func(f *schema.Field) error {
		if f.Stamp != schema.StampEdited || len(w.differing(d.Old, d.New)) == 0 {
			return nil
		}
		return record.Set(d.New, f.Name, record.TimeOf(w.tx.Now))
	})
}

// prepare puts the arguments into the draft, settles its links and checks it.
func (w writer) prepare(d draft) error {
	var problems fault.List
	for _, f := range w.content {
		value, sent := d.Args.Get(f.Name)
		if name, isText := value.(string); isText && f.Folded {
			value = strings.TrimSpace(name)
		}
		switch {
		case f.Ref != "":
		case sent:
			if err := record.Set(d.New, f.Name, value); err != nil {
				return err
			}
		case d.Old == nil && w.mustBeSent(f):
			problems.Add(wire.Missing(d.Args, f))
		}
	}
	if err := peopleFields(w).settle(d, &problems); err != nil {
		return err
	}
	links := linker(w)
	for _, ref := range w.Refs {
		if err := gather(&problems, links.apply(ref, d)); err != nil {
			return err
		}
		if err := gather(&problems, w.editNames(ref, d)); err != nil {
			return err
		}
	}
	if err := problems.Err(); err != nil {
		return err
	}
	if err := links.settle(d, nil); err != nil {
		return err
	}
	return constraints(w).check(d)
}

func (t *table) mustBeSent(f *schema.Field) bool {
	madeHere := f.Name == schema.Slug && t.HasSlug || f.Name == schema.Position && t.Parent != nil
	return f.Required && f.Default == nil && f.List == 0 && !f.ReadOnly && !madeHere
}

// store writes a checked draft, and all that follows from it.
func (w writer) store(d draft, save *treeSave) error {
	if err := constraints(w).ensureUnique(d); err != nil {
		return err
	}
	if w.Parent != nil && save == nil {
		if err := childList(w).place(d); err != nil {
			return err
		}
	}
	if err := persister(w).persist(d.Old, d.New, asked); err != nil {
		return err
	}
	if err := saveChildren(w.reader, d, save); err != nil {
		return err
	}
	if err := linker(w).moveFollowers(d.Old, d.New); err != nil {
		return err
	}
	return each(w.hooks.after, func(after func(*Tx, draft) error) error { return after(w.tx, d) })
}

func (w writer) delete(r record.Record) error {
	if err := cmp.Or(w.require(r, true), w.tx.Engine.PermitAuthored(w.tx.Caller, r, schema.Delete)); err != nil {
		return err
	}
	return w.deleteWithOwned(r)
}

// deleteWithOwned takes along what a record owns, whoever wrote it.
func (w writer) deleteWithOwned(r record.Record) error {
	if err := cmp.Or(w.require(r, true), constraints(w).refuseInUse(r, false)); err != nil {
		return err
	}
	for _, ref := range w.Referrers {
		if owned := (writer{w.tx.reader(ref.Source.Name)}); ref.Owner {
			if err := owned.each(referringTo(ref, r.RecordMeta().ID), owned.deleteWithOwned); err != nil {
				return err
			}
		}
	}
	return persister(w).remove(r)
}

// gather adds a refusal to the list. Any other error ends the work, so it is returned.
func gather(problems *fault.List, err error) error {
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Code != fault.InternalError {
		problems.Add(refusal)
		return nil
	}
	return err
}
