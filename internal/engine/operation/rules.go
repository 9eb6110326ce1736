package operation

import (
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// View says why records are being shown.
type View int

// The views.
const (
	Listed  View = iota // rows of a list
	Read                // one record, asked for by itself
	Written             // the answer to a write
)

// Draft is a record about to be written.
type Draft[M record.Record] struct {
	// Old is nil on creation.
	Old M
	New M
	// Args is what the caller sent. It is empty when the record follows another, or is being reverted.
	Args *wire.Object
}

// Path is where a field stands in the request, for an error.
func (d Draft[M]) Path(f FieldOf[M]) string { return d.Args.Path(f.String()) }

// Key spells a field's name as the caller does, for a message.
func (d Draft[M]) Key(f FieldOf[M]) string { return d.Args.Key(f.String()) }

// Sends reports whether the caller sent a field, even as null.
func (d Draft[M]) Sends(f FieldOf[M]) bool { return d.Args.Has(f.String()) }

// Rules are a resource's hand-written business rules. Any of them may be nil.
type Rules[M record.Record] struct {
	// Check runs before every insert and update, once links are settled. It may change New or refuse.
	Check func(*Tx, Draft[M]) error
	// After runs once a create or update is stored, and may write other records. A revert does not run it.
	After func(*Tx, Draft[M]) error
	// Stored runs after every insert, update and delete, a revert's too, to keep derived data in step.
	// Old is nil for an insert, and now for a delete.
	Stored func(tx *Tx, old, now M) error
	// Whole may refuse a record that has ordered children, with all of them as a write or a revert leaves them.
	Whole func(*Tx, M) error
	// BeforeDelete may refuse.
	BeforeDelete func(*Tx, M) error
	// Decorate fills the computed fields of records on their way out.
	Decorate func(*Tx, []M, View) error
}

// draft is the Draft of code that works on any resource.
type draft = Draft[record.Record]

// hooks are all of a resource's rules, in the order that they were added.
type hooks struct {
	check, after []func(*Tx, draft) error
	stored       []func(tx *Tx, old, now record.Record) error
	whole        []func(*Tx, record.Record) error
	beforeDelete []func(*Tx, record.Record) error
	decorate     []func(*Tx, []record.Record, View) error
	census       func(*Tx, []Filter) (Census, error)
}

// AddRules adds to the resource's rules.
func (r Resource[M]) AddRules(e *Engine, rules Rules[M]) {
	h := &e.table(r.String()).hooks
	typed := func(d draft) Draft[M] { return Draft[M]{Old: as[M](d.Old), New: as[M](d.New), Args: d.Args} }
	if rules.Check != nil {
		h.check = append(h.check, func(tx *Tx, d draft) error { return rules.Check(tx, typed(d)) })
	}
	if rules.After != nil {
		h.after = append(h.after, func(tx *Tx, d draft) error { return rules.After(tx, typed(d)) })
	}
	if rules.Stored != nil {
		h.stored = append(h.stored, func(tx *Tx, old, now record.Record) error { return rules.Stored(tx, as[M](old), as[M](now)) })
	}
	if rules.Whole != nil {
		h.whole = append(h.whole, func(tx *Tx, root record.Record) error { return rules.Whole(tx, as[M](root)) })
	}
	if rules.BeforeDelete != nil {
		h.beforeDelete = append(h.beforeDelete, func(tx *Tx, old record.Record) error { return rules.BeforeDelete(tx, as[M](old)) })
	}
	if rules.Decorate != nil {
		h.decorate = append(h.decorate, func(tx *Tx, all []record.Record, view View) error { return rules.Decorate(tx, record.As[M](all), view) })
	}
}

// as keeps nil, and panics on a record of another model instead of passing it off as none.
func as[M record.Record](r record.Record) (typed M) {
	if r == nil {
		return typed
	}
	return r.(M)
}

// each calls visit for every item, and stops at the first error.
func each[T any](items []T, visit func(T) error) error {
	for _, item := range items {
		if err := visit(item); err != nil {
			return err
		}
	}
	return nil
}
