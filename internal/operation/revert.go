package operation

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/project-apps/project-apps/internal/fault"
	"github.com/project-apps/project-apps/internal/history"
	"github.com/project-apps/project-apps/internal/naming"
	"github.com/project-apps/project-apps/internal/record"
	"github.com/project-apps/project-apps/internal/schema"
	"github.com/project-apps/project-apps/internal/wire"
)

// Revert undoes changes, newest first, and names the records that it touched.
func (tx *Tx) Revert(changeIDs []int64) ([]Link, error) {
	r := &reverter{Tx: tx, changeIDs: changeIDs, before: map[recordKey]record.Record{}}
	entries, err := r.gatherEntries()
	if err != nil {
		return nil, err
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
	if err := tx.finish(); err != nil {
		return nil, err
	}
	for _, id := range changeIDs {
		if err := history.MarkReverted(tx.Conn, id, tx.changeID); err != nil {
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
}

func (r *reverter) gatherEntries() (all []history.Entry, err error) {
	for i, id := range r.changeIDs {
		path := fmt.Sprintf("$.change_ids[%d]", i)
		entries, err := history.OfChange(r.Conn, r.WorkspaceID(), id)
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
		if stands, err := history.Stands(r.Conn, entries[0]); err != nil {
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

func conflict(format string, args ...any) error {
	return fault.New(fault.Conflict, fmt.Sprintf(format, args...), "")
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
	t := r.Engine.table(entry.Kind)
	current, err := r.loadOne(t, "t.id = ?", entry.RecordID)
	if err != nil {
		return err
	}
	key := recordKey{t, entry.RecordID}
	if _, known := r.before[key]; !known {
		r.before[key], r.touched, r.links = current, append(r.touched, key), append(r.links, link)
	}
	switch {
	case entry.Action == history.Delete && current != nil:
		return conflict("The %s exists again.", link)
	case entry.Action == history.Delete:
		return r.restore(t, entry, nil)
	case current == nil:
		return conflict("The %s has been deleted since.", link)
	}
	if err := r.refuseLaterChanges(t, entry, current); err != nil {
		return err
	}
	if entry.Action == history.Update {
		return r.restore(t, entry, current)
	}
	if err := r.refuseInUse(t, current, true); err != nil {
		return err
	}
	return r.remove(t, current)
}

// decodeValues reads an entry's values into a record, and lists the fields among them that still exist.
func decodeValues(t *table, values string) (record.Record, []*schema.Field, error) {
	var present map[string]json.RawMessage
	if err := json.Unmarshal([]byte(cmp.Or(values, "{}")), &present); err != nil {
		return nil, nil, err
	}
	r := t.newRecord()
	var fields []*schema.Field
	for _, f := range t.content {
		value, there := present[f.Name]
		if !there {
			value, there = present[f.RenamedFrom]
		}
		if !there || f.Storage == schema.RefSlug {
			continue
		}
		if err := json.Unmarshal(value, r.Field(f.Name)); err != nil {
			return nil, nil, err
		}
		fields = append(fields, f)
	}
	return r, fields, nil
}

// refuseLaterChanges lets an entry be undone only if nothing that still stands has changed its fields since.
func (r *reverter) refuseLaterChanges(t *table, entry history.Entry, current record.Record) error {
	written, fields, err := decodeValues(t, entry.New)
	if err != nil {
		return err
	}
	later, err := history.After(r.Conn, entry)
	if err != nil {
		return err
	}
	link := r.Engine.LinkTo(current)
	for _, other := range later {
		// A revert only cancels another change, and Stands accounts for both.
		if other.Action != history.Update || other.Operation == r.Operation || slices.Contains(r.changeIDs, other.ChangeID) {
			continue
		}
		_, changed, err := decodeValues(t, other.New)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(changed, func(f *schema.Field) bool {
			return slices.Contains(fields, f) || entry.Action == history.Create && f.Name != schema.Position
		})
		if at < 0 || entry.Action == history.Create && changed[at].Name == schema.Position {
			continue
		}
		if stands, err := history.Stands(r.Conn, other); err != nil {
			return err
		} else if stands {
			return conflict("Change %d has changed %s of the %s since.", other.ChangeID, changed[at].Name, link)
		}
	}
	// Some writes, such as imports, have no entry for each record.
	for _, f := range fields {
		derived := f.Storage == schema.Names || f.Name == schema.Position || f.Ref != "" && len(t.RefOf(f).Follows) > 0
		if !derived && !record.Equal(record.Get(written, f.Name), record.Get(current, f.Name)) {
			return conflict("The %s of the %s has changed since.", f.Name, link)
		}
	}
	return nil
}

// restore puts an entry's old values back, into a record of its own when current is nil.
func (r *reverter) restore(t *table, entry history.Entry, current record.Record) error {
	former, fields, err := decodeValues(t, entry.Old)
	var more undo
	if err := errors.Join(err, json.Unmarshal([]byte(cmp.Or(entry.Undo, "{}")), &more)); err != nil {
		return err
	}
	d := Draft{Old: current, New: t.newRecord(), Args: &wire.Object{}}
	if current != nil {
		d.New = record.Clone(current)
	} else {
		*d.New.Base() = record.Meta{ID: entry.RecordID, Version: more.Version, CreatedAt: more.CreatedAt}
		err = r.setDefaults(t, d.New) // for the fields that the spec has gained since
	}
	for _, f := range fields {
		err = cmp.Or(err, r.restoreField(t, f, d.New, former, more))
	}
	if err != nil {
		return err
	}
	if err := r.ensureUnique(t, d); err != nil {
		return err
	}
	return r.persist(t, d.Old, d.New)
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
		if targets[i], err = r.Find(ref.TargetName, id, ""); err != nil {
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
	current, err := r.loadOne(t, "t.id = ?", key.id)
	if err != nil || current == nil {
		return err
	}
	restored := func(ref *schema.Ref) bool {
		return before == nil || record.Int(before, ref.IDField()) != record.Int(current, ref.IDField())
	}
	ref, leaderRef, _, err := r.firstDisagreement(t, current)
	if err != nil {
		return err
	}
	if ref != nil && restored(ref) && !restored(leaderRef) {
		return conflict("The %s now has a %s that belongs to another %s.", r.Engine.LinkTo(current), leaderRef.Target.Label(), ref.Target.Label())
	}
	if err := r.settleAndStore(t, Draft{Old: current, New: record.Clone(current), Args: &wire.Object{}}, []*schema.Ref{}); err != nil {
		return err
	}
	if current, err = r.loadOne(t, "t.id = ?", key.id); err != nil {
		return err
	}
	return r.moveFollowers(t, before, current)
}
