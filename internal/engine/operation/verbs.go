package operation

import (
	"errors"
	"fmt"
	"slices"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// ErrStale is behind the Conflict that a wrong expected_version gets.
var ErrStale = errors.New("the record's version is not the expected one")

// runVerb runs a standard operation.
func (tx *Tx) runVerb(call Call, result *Result) (any, error) {
	t, args, verb := tx.Engine.table(call.Op.ResourceName), call.Args, call.Op.Verb
	if len(call.Versions) > 0 {
		args = args.With(schema.ExpectedVersion, call.Versions[0])
	}
	switch {
	case verb == schema.List:
		return tx.list(t, call)
	case verb.Bulk():
		return tx.runBulk(t, verb, args)
	case verb == schema.Create, verb == schema.Save && !args.Has(t.Key+"_id") && !args.Has(t.Key+"_slug"):
		if _, field := expectedVersion(args); field != "" {
			return nil, fault.Invalid(args.Path(field), args.Key(field)+" is given, but no id.",
				fmt.Sprintf("To save an existing %s, send its %s; to create one, leave the version out.", t.Label(), args.Key(t.Key+"_id")))
		}
		created, err := tx.Create(t.Name, args)
		if err != nil {
			return nil, err
		}
		return tx.answerWith(t, created)
	}
	current, err := tx.identify(t, args, call.Op.Write)
	if err != nil {
		return nil, err
	}
	if verb == schema.Get {
		return current, tx.Show(Read, current)
	}
	if slices.Contains(call.NotVersions, current.Base().Version) {
		return nil, stale(t, current, current.Base().Version)
	}
	if expected, field := expectedVersion(args); field != "" && expected != current.Base().Version && !slices.Contains(call.Versions, current.Base().Version) {
		return nil, stale(t, current, expected).At(args.Path(field))
	} else if field == "" && (verb == schema.Save || slices.ContainsFunc(t.Children, func(ref *schema.Ref) bool { return args.Has(ref.ChildList) })) {
		return nil, fault.Invalid(args.Path(schema.ExpectedVersion), "Saving the whole of an existing "+t.Label()+" needs "+args.Key(schema.ExpectedVersion)+".",
			"Read it, then send the version that you read, so that nobody's edit is overwritten.")
	}
	if verb == schema.Delete {
		if err := tx.Show(Written, current); err != nil {
			return nil, err
		}
		return current, tx.Delete(current)
	}
	updated, err := tx.Update(current, args)
	if err != nil {
		return nil, err
	}
	result.Previous = valuesOf(current, t.differing(current, updated))
	return tx.answerWith(t, updated)
}

// answerWith reads a written record again when its children may have changed it.
func (tx *Tx) answerWith(t *table, written record.Record) (record.Record, error) {
	err := tx.finish()
	if err == nil && (len(t.Children) > 0 || t.Parent != nil) {
		written, err = tx.loadOne(t, "t.id = ?", written.Base().ID)
	}
	if err != nil {
		return nil, err
	}
	return written, tx.Show(Written, written)
}

// expectedVersion also says which argument gave it, or "" when none did.
func expectedVersion(args *wire.Object) (version int64, field string) {
	for _, name := range []string{schema.ExpectedVersion, schema.Version} {
		if args.Has(name) {
			return wire.Value[int64](args, name), name
		}
	}
	return 0, ""
}

func stale(t *table, current record.Record, expected int64) *fault.Error {
	return fault.New(fault.Conflict,
		fmt.Sprintf("%s %d is at version %d, not %d: it changed after you read it.", naming.Sentence(t.Name), current.Base().ID, current.Base().Version, expected),
		"Read it again, make your change to what it holds now, and send its new version.").Because(ErrStale)
}

// runBulk goes on after a refusal, so that one answer names every record at fault. Any of them undoes it all.
func (tx *Tx) runBulk(t *table, verb schema.Verb, args *wire.Object) (*record.Batch, error) {
	items, ids := wire.Items[*wire.Object](args, t.Plural), wire.Items[int64](args, t.Key+"_ids")
	versions := wire.Items[int64](args, schema.ExpectedVersions)
	if len(versions) > 0 && len(versions) != len(ids) {
		return nil, fault.Invalid(args.Path(schema.ExpectedVersions), fmt.Sprintf("There are %d ids and %d versions.", len(ids), len(versions)),
			"Send one version for each id, in the same order.")
	}
	batch := &record.Batch{}
	tx.selecting = verb == schema.BulkUpdate
	var problems fault.List
	for i := 0; i < len(items)+len(ids) && !problems.Full(); i++ {
		var written record.Record
		var err error
		if verb == schema.BulkCreate {
			written, err = tx.Create(t.Name, items[i])
		} else {
			written, err = tx.changeSelected(t, verb, args, ids[:i+1], versions)
		}
		if err := gather(&problems, err); err != nil {
			return nil, err
		}
		batch.Items = append(batch.Items, written)
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	batch.Count, tx.overruled = int64(len(batch.Items)), nil
	return batch, tx.Show(Listed, batch.Items...)
}

// changeSelected updates or deletes the last of the ids.
func (tx *Tx) changeSelected(t *table, verb schema.Verb, args *wire.Object, ids, versions []int64) (record.Record, error) {
	i := len(ids) - 1
	path := fmt.Sprintf("%s[%d]", args.Path(t.Key+"_ids"), i)
	if slices.Contains(ids[:i], ids[i]) {
		return nil, fault.Invalid(path, fmt.Sprintf("The id %d is listed twice.", ids[i]), "List each id once.")
	}
	current, err := tx.loadOne(t, "t.id = ?", ids[i])
	switch {
	case err != nil:
		return nil, err
	case current == nil:
		return nil, tx.notFound(t, ids[i], "").At(path)
	case len(versions) > 0 && versions[i] != current.Base().Version:
		return nil, stale(t, current, versions[i]).At(path)
	case verb == schema.BulkDelete:
		return current, tx.Delete(current)
	}
	updated, err := tx.Update(current, args)
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Code == fault.ValidationFailed {
		refusal.Message = fmt.Sprintf("%s %d: %s", naming.Sentence(t.Name), ids[i], refusal.Message)
	}
	return updated, err
}

// gather adds a refusal to the list. Any other error ends the work, so it is returned.
func gather(problems *fault.List, err error) error {
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Code != fault.InternalError {
		problems.Add(refusal)
		return nil
	}
	return err
}
