package operation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// Revert undoes changes, newest first, and names the records that it touched.
func Revert(tx *Tx, changeIDs []int64) ([]Link, error) {
	r := &reverter{Tx: tx, changeIDs: changeIDs, before: map[recordKey]record.Record{}, comesOrGoes: map[recordKey]bool{}}
	entries, err := r.gatherEntries()
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.Action == history.Create || entry.Action == history.Delete {
			r.comesOrGoes[recordKey{tx.Engine.table(entry.Kind), entry.RecordID}] = true
		}
	}
	for _, entry := range entries {
		if err := r.undo(entry); err != nil {
			return nil, asConflict(err, entry)
		}
	}
	// Leaders come first, so that their followers settle against final values.
	slices.SortStableFunc(r.touched, func(a, b recordKey) int {
		return cmp.Compare(leaderDepth(a.t.Resource, nil), leaderDepth(b.t.Resource, nil))
	})
	for _, key := range r.touched {
		if err := r.reconcile(key); err != nil {
			return nil, asConflict(err, entries[0])
		}
	}
	if err := tx.trees.finish(tx); err != nil {
		return nil, err
	}
	for _, id := range changeIDs {
		if err := history.MarkReverted(tx.SQL(), id, tx.changeID); err != nil {
			return nil, err
		}
	}
	return r.links, nil
}

type reverter struct {
	*Tx
	changeIDs []int64
	touched   []recordKey
	// before holds each touched record as it was before the revert, or nil if it did not exist.
	before map[recordKey]record.Record
	links  []Link
	// comesOrGoes has the records that the revert brings back or takes away.
	comesOrGoes map[recordKey]bool
}

func (r *reverter) gatherEntries() (all []history.Entry, err error) {
	for i, id := range r.changeIDs {
		path := fmt.Sprintf("$.change_ids[%d]", i)
		entries, err := history.OfChange(r.SQL(), r.WorkspaceID(), id)
		switch {
		case err != nil:
			return nil, err
		case len(entries) == 0:
			return nil, fault.New(fault.NotFound, fmt.Sprintf("There is no change %d.", id), "Use a change_id from a write's answer or from the history.").At(path)
		case slices.Contains(r.changeIDs[:i], id):
			return nil, fault.Invalid(path, fmt.Sprintf("The change %d is listed twice.", id), "List each change once.")
		}
		for _, entry := range entries {
			if err := r.Caller.Require(true, entry.Family); err != nil {
				return nil, err
			}
			if !r.Engine.Revertible(entry.Kind, entry.Action) {
				return nil, fault.New(fault.InvalidOperation, fmt.Sprintf("Change %d cannot be reverted: changes to %s are final.", id, naming.Words(entry.Kind)+"s"),
					"Make the opposite change by hand.").At(path)
			}
		}
		if stands, err := history.Stands(r.SQL(), entries[0]); err != nil {
			return nil, err
		} else if !stands {
			return nil, fault.New(fault.Conflict, fmt.Sprintf("Change %d was already reverted, by change %d.", id, entries[0].RevertedBy),
				"Leave it out; to bring it back, revert that change.").At(path)
		}
		all = append(all, entries...)
	}
	slices.SortFunc(all, func(a, b history.Entry) int { return cmp.Compare(b.ID, a.ID) })
	return all, nil
}

// Revertible reports whether an entry of history is of a kind that can be undone.
func (e *Engine) Revertible(kind, action string) bool {
	standard := []string{history.Create, history.Update, history.Delete, history.ChildrenChanged}
	return e.undoers[action] != nil || e.tables[kind] != nil && slices.Contains(standard, action)
}

// asConflict rewords a refusal that speaks of arguments, which a revert does not have.
func asConflict(err error, entry history.Entry) error {
	refusal, ok := errors.AsType[*fault.Error](err)
	if !ok || refusal.Code == fault.Forbidden || refusal.Code == fault.InternalError {
		return err
	}
	return fault.New(fault.Conflict, fmt.Sprintf("Change %d cannot be reverted. %s", entry.ChangeID, refusal.Message),
		"Revert the later changes in the same call, or edit the record by hand.").At("$.change_ids")
}

func (r *reverter) undo(entry history.Entry) error {
	link := Link{Kind: entry.Kind, ID: entry.RecordID, Title: entry.Title}
	if custom := r.Engine.undoers[entry.Action]; custom != nil {
		r.links = append(r.links, link)
		return custom(r.Tx, entry)
	}
	if entry.Action == history.ChildrenChanged {
		return nil
	}
	records := r.reader(entry.Kind)
	t := records.table
	current, err := records.byID(entry.RecordID)
	if err != nil {
		return err
	}
	if err := r.refuseObstacles(t, entry, current); err != nil {
		if fault.Is(err, fault.Conflict) && undoOf(entry).Cause == sideEffect {
			return nil // what has happened to the record since stands, and reconciling keeps it consistent
		}
		return err
	}
	key := recordKey{t, entry.RecordID}
	if _, known := r.before[key]; !known {
		r.before[key], r.touched, r.links = current, append(r.touched, key), append(r.links, link)
		r.Claim(entry.Kind, entry.RecordID)
	}
	if entry.Action != history.Create {
		return r.restore(t, entry, current)
	}
	if err := cmp.Or(r.permitAuthored(t, current, schema.Delete), constraints{records}.refuseInUse(current, true)); err != nil {
		return err
	}
	return persister{records}.remove(current)
}

// permitAuthored keeps a revert from doing to an authored record what its caller could not do directly. Anyone
// may take one away or bring it back together with its owner.
func (r *reverter) permitAuthored(t *table, subject record.Record, verb schema.Verb) error {
	for _, ref := range t.Refs {
		if owner := (recordKey{r.Engine.table(ref.TargetName), record.Int(subject, ref.IDField())}); ref.Owner && verb != schema.Update && r.comesOrGoes[owner] {
			return nil
		}
	}
	return r.Engine.PermitAuthored(r.Caller, subject, verb)
}

// restore puts an entry's old values back, into a record of its own when current is nil.
func (r *reverter) restore(t *table, entry history.Entry, current record.Record) error {
	former, fields, err := decodeValues(t, entry.Old)
	if err != nil {
		return err
	}
	more, records, verb := undoOf(entry), reader{t, r.Tx}, schema.Update
	d := draft{Old: current, New: t.newRecord(), Args: &wire.Object{}}
	if current != nil {
		d.New = record.Clone(current)
	} else {
		*d.New.Base() = record.Meta{ID: entry.RecordID, Version: more.Version, CreatedAt: more.CreatedAt}
		verb, err = schema.Create, writer{records}.setDefaults(d.New) // for the fields that the spec has gained since
	}
	for _, f := range fields {
		err = cmp.Or(err, r.restoreField(t, f, d.New, former, more))
	}
	if err != nil {
		return err
	}
	if err := cmp.Or(r.permitAuthored(t, d.New, verb), constraints{records}.ensureUnique(d)); err != nil {
		return err
	}
	return persister{records}.persist(d.Old, d.New, more.Cause)
}

func (r *reverter) restoreField(t *table, f *schema.Field, into, former record.Record, more undo) error {
	ref := t.RefOf(f)
	if ref == nil {
		return record.Set(into, f.Name, record.Get(former, f.Name))
	}
	ids := more.Links[f.Name]
	if id := record.Int(former, f.Name); id != 0 {
		ids = []int64{id}
	}
	targets := make([]record.Record, len(ids))
	for i, id := range ids {
		var err error
		targets[i], err = r.Records(ref.TargetName).Find(id, "")
		// A link that follows another is filled in again from that one.
		follows := slices.ContainsFunc(ref.Follows, func(leader string) bool { return record.Int(former, leader+"_id") != 0 })
		if err != nil && (!follows || !fault.Is(err, fault.NotFound)) {
			return err
		}
	}
	if f.Storage == schema.Names {
		return setNames(into, ref, targets)
	}
	return setRef(into, ref, append(targets, nil)[0])
}

// reconcile holds a reverted record to today's links and rules, and takes its followers along.
func (r *reverter) reconcile(key recordKey) error {
	t, before := key.t, r.before[key]
	links := linker{reader{t, r.Tx}}
	current, err := links.byID(key.id)
	if err != nil || current == nil {
		return err
	}
	restored := func(ref *schema.Ref) bool {
		return before == nil || record.Int(before, ref.IDField()) != record.Int(current, ref.IDField())
	}
	ref, leaderRef, _, err := links.firstDisagreement(current)
	if err != nil {
		return err
	}
	if ref != nil && restored(ref) && !restored(leaderRef) {
		return conflict("The %s now has a %s that belongs to another %s.", r.Engine.LinkTo(current), leaderRef.Target.Label(), ref.Target.Label())
	}
	if err := constraints(links).check(draft{Old: before, New: record.Clone(current), Args: &wire.Object{}}); err != nil {
		return err
	}
	if err := links.settleAndStore(draft{Old: current, New: record.Clone(current), Args: &wire.Object{}}, []*schema.Ref{}); err != nil {
		return err
	}
	if current, err = links.byID(key.id); err != nil || before == nil {
		return err
	}
	// Where the revert took a link away, the followers that had it from here have entries of their own.
	for _, ref := range t.Refs {
		if ref.JoinTable == "" && record.Int(current, ref.IDField()) == 0 {
			err = cmp.Or(err, setRef(before, ref, nil))
		}
	}
	return cmp.Or(err, links.moveFollowers(before, current))
}
