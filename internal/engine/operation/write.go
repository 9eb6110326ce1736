package operation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// Create stores a new record, with its children, from checked arguments. Code may also set read-only
// fields this way. When the resource has a natural key and a record has the same, that one is updated.
func (tx *Tx) Create(resource string, args *wire.Object) (record.Record, error) {
	return tx.create(tx.Engine.table(resource), args, nil)
}

// Update changes the fields in the arguments, and returns the record as stored. The old one is left as it is.
func (tx *Tx) Update(old record.Record, args *wire.Object) (record.Record, error) {
	return tx.update(tx.Engine.table(old.Resource()), old, args, nil)
}

// create takes the save that it is part of, if any.
func (tx *Tx) create(t *table, args *wire.Object, save *treeSave) (record.Record, error) {
	d := Draft{New: t.newRecord(), Args: args}
	if err := tx.setDefaults(t, d.New); err != nil {
		return nil, err
	}
	if err := tx.prepare(t, d); err != nil {
		return nil, err
	}
	if same, err := tx.findByNaturalKey(t, d.New); err != nil {
		return nil, err
	} else if same != nil {
		return tx.update(t, same, args, save)
	}
	return d.New, tx.store(t, d, save)
}

func (tx *Tx) update(t *table, old record.Record, args *wire.Object, save *treeSave) (record.Record, error) {
	if err := tx.require(t, old, true); err != nil {
		return nil, err
	}
	d := Draft{Old: old, New: record.Clone(old), Args: args}
	if err := tx.prepare(t, d); err != nil {
		return nil, err
	}
	return d.New, tx.store(t, d, save)
}

func (tx *Tx) setDefaults(t *table, r record.Record) error {
	for _, f := range t.content {
		value := t.defaults[f.Name]
		if f.Stamp != "" {
			value = cmp.Or(tx.Caller.User, tx.Caller.CredentialName, tx.Caller.Credential)
		}
		if value != nil {
			if err := record.Set(r, f.Name, value); err != nil {
				return err
			}
		}
	}
	return nil
}

// prepare puts the arguments into the draft, settles its links and checks it.
func (tx *Tx) prepare(t *table, d Draft) error {
	var problems fault.List
	for _, f := range t.content {
		value, sent := d.Args.Get(f.Name)
		switch {
		case f.Ref != "":
		case sent:
			if err := record.Set(d.New, f.Name, value); err != nil {
				return err
			}
		case d.Old == nil && t.mustBeSent(f):
			problems.Add(wire.Missing(d.Args, f))
		}
	}
	for _, ref := range t.Refs {
		if err := gather(&problems, tx.applyRef(ref, d)); err != nil {
			return err
		}
	}
	if err := problems.Err(); err != nil {
		return err
	}
	if err := tx.settleLinks(t, d, nil); err != nil {
		return err
	}
	return tx.check(t, d)
}

func (t *table) mustBeSent(f *schema.Field) bool {
	madeHere := f.Name == schema.Slug && t.HasSlug || f.Name == schema.Position && t.Parent != nil
	return f.Required && f.Default == nil && f.List == 0 && !f.ReadOnly && !madeHere
}

// store writes a checked draft, and all that follows from it.
func (tx *Tx) store(t *table, d Draft, save *treeSave) error {
	if err := tx.ensureUnique(t, d); err != nil {
		return err
	}
	if t.Parent != nil && save == nil {
		if err := tx.place(t, d); err != nil {
			return err
		}
	}
	if err := tx.persist(t, d.Old, d.New, asked); err != nil {
		return err
	}
	if err := tx.saveChildren(t, d, save); err != nil {
		return err
	}
	if err := tx.moveFollowers(t, d.Old, d.New); err != nil {
		return err
	}
	for _, rules := range t.rules {
		if rules.After != nil {
			if err := rules.After(tx, d); err != nil {
				return err
			}
		}
	}
	return nil
}

// Delete removes a record with all that it owns. It refuses while other records refer to it.
func (tx *Tx) Delete(r record.Record) error {
	t := tx.Engine.table(r.Resource())
	if err := tx.require(t, r, true); err != nil {
		return err
	}
	if err := tx.refuseInUse(t, r, false); err != nil {
		return err
	}
	for _, ref := range t.Referrers {
		if !ref.Owner {
			continue
		}
		err := tx.eachBatch(tx.Engine.table(ref.Source.Name), referringTo(ref, false), []any{r.Base().ID}, each(tx.Delete))
		if err != nil {
			return err
		}
	}
	return tx.remove(t, r)
}

func each(visit func(record.Record) error) func([]record.Record) error {
	return func(batch []record.Record) error {
		for _, r := range batch {
			if err := visit(r); err != nil {
				return err
			}
		}
		return nil
	}
}

// refuseInUse names the records that refer to one, as far as the caller may see them.
func (tx *Tx) refuseInUse(t *table, r record.Record, countOwned bool) error {
	const mostNamed = 5
	var users []string
	for _, ref := range t.Referrers {
		if ref.Owner && !countOwned {
			continue
		}
		source := tx.Engine.table(ref.Source.Name)
		found, err := tx.load(source, source.searchable, referringTo(ref, false)+" LIMIT ?", r.Base().ID, mostNamed+1)
		if err != nil {
			return err
		}
		for _, user := range tx.describeUsers(source, found, mostNamed) {
			if !slices.Contains(users, user) {
				users = append(users, user)
			}
		}
	}
	if len(users) == 0 {
		return nil
	}
	return fault.New(fault.InvalidOperation,
		fmt.Sprintf("The %s cannot be deleted while these refer to it: %s.", tx.Engine.LinkTo(r), strings.Join(users, ", ")),
		"Move, unlink or delete them first; or keep this record and change its status.")
}

func (tx *Tx) describeUsers(t *table, found []record.Record, mostNamed int) (names []string) {
	plural := naming.Words(t.Plural)
	for i, user := range found {
		switch {
		case !tx.Caller.CanRead(t.familyOf(user)):
			return append(names, "records outside your scopes")
		case t.Raw:
			return append(names, "its "+plural)
		case i == mostNamed:
			return append(names, "more "+plural)
		}
		names = append(names, tx.Engine.LinkTo(user).String())
	}
	return names
}
