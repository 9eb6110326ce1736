package operation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// Call is one request to run an operation.
type Call struct {
	Op *schema.Operation
	// Args come from wire.Check.
	Args *wire.Object
	// Caller may be nil only for a standalone operation on a public route.
	Caller *access.Principal
	Via    Via
	// Compact lets a list skip the fields that compact rows do not show.
	Compact bool
	// Versions, if set, stands for expected_version: the record must be at one of them.
	Versions []int64
	// NotVersions are versions that the record must not be at.
	NotVersions []int64
	// Through widens a list's filters: by the name of a reference, another whose targets have that reference too.
	Through map[string]string
	// Guard, if set, may refuse a write from inside its transaction. It stands in for a version where there is none.
	Guard func(*Tx) error
}

// Result is an operation's answer. Every field but Value belongs to writes.
type Result struct {
	// Value is a generated model, a *record.List or a *record.Batch, as Op.Output says.
	Value any `json:"value"`

	Message string `json:"message"`
	// Applied names the content fields that were sent and applied, in the order sent.
	Applied []string `json:"applied"`
	// Ignored names the keys that were accepted and dropped.
	Ignored []string `json:"ignored"`
	// Previous has the old values of the fields that an update changed.
	Previous record.Values `json:"previous"`
	// Replaced has the old values of the records that a bulk write, or a create that matched a natural key, changed.
	Replaced []record.Replaced `json:"replaced,omitempty"`
	// AlsoChanged counts the changed records that Value does not stand for.
	AlsoChanged []record.Effect `json:"also_changed,omitempty"`
	// ChangeID is 0 when nothing changed, and on a dry run.
	ChangeID int64 `json:"change_id"`
	DryRun   bool  `json:"-"`
	// Replayed marks a write that was seen before, by its idempotency key or by its handler, and was not repeated.
	Replayed bool `json:"-"`
	// RevertedBy is, in a replayed answer, the change that has since reverted the write or deleted its record.
	RevertedBy int64 `json:"-"`

	// stored marks an answer that was kept under an idempotency key.
	stored bool
}

// Report is what a write's answer has beside its value on every surface.
func (r *Result) Report() record.Report {
	// A retry gets the very answer that it missed, for as long as that is true.
	replayed := r.Replayed && (!r.stored || r.RevertedBy != 0)
	return record.Report{DryRun: r.DryRun, Replayed: replayed, RevertedBy: r.RevertedBy, Replaced: r.Replaced, AlsoChanged: r.AlsoChanged}
}

// Run checks the caller's access and runs the operation in one transaction.
func (e *Engine) Run(ctx context.Context, call Call) (result *Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			result, err = nil, fmt.Errorf("panic in %s: %v\n%s", call.Op.ID, cause, debug.Stack())
		}
	}()
	if public := call.Op.Standalone && call.Op.Route != nil && call.Op.Route.Public; call.Caller == nil && !public {
		return nil, fault.New(fault.Unauthorized, "No credential was sent.", "Send a key as Authorization: Bearer <key>.")
	}
	origin := Origin{Caller: call.Caller, Via: call.Via, Operation: call.Op.ID, DryRun: wire.Value[bool](call.Args, schema.DryRun)}
	result = &Result{DryRun: origin.DryRun}
	contentHash, err := call.contentHash()
	if err != nil {
		return nil, err
	}
	run := func(tx *Tx) (err error) {
		if tx.Caller != nil {
			if err := tx.Caller.Permit(call.Op); err != nil {
				return err
			}
		}
		if call.Op.Write {
			*result = Result{DryRun: origin.DryRun} // a long write runs again
			return call.write(tx, contentHash, result)
		}
		result.Value, err = call.dispatch(tx, result)
		result.ChangeID = tx.changeID // which a standalone operation may have adopted
		return err
	}
	switch {
	case call.Op.Standalone:
		if origin.Caller, err = e.Confirm(ctx, call.Caller); err == nil {
			err = run(e.newTx(ctx, nil, origin))
		}
	case call.Op.Write:
		_, err = e.Write(ctx, origin, run)
	case call.Op.Verb == schema.Get && e.table(call.Op.ResourceName).readsInOneQuery():
		err = e.DB.ReadBriefly(ctx, func(c *store.Conn) error { return e.confirmed(ctx, c, origin, run) })
	default:
		err = e.Read(ctx, origin, run)
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

// Do is Run for code that has plain values: it checks them as REST would.
func (e *Engine) Do(ctx context.Context, caller *access.Principal, via Via, id string, sent wire.Members) (*Result, error) {
	op := e.Schema.Operation(id)
	if op == nil {
		return nil, fmt.Errorf("the spec has no operation %q", id)
	}
	args, err := wire.Check(op, sent, wire.Dialect{})
	if err != nil && caller != nil {
		err = cmp.Or(caller.Permit(op), err) // mending the arguments would not help a caller who may not run it
	}
	if err != nil {
		return nil, err
	}
	return e.Run(ctx, Call{Op: op, Args: args, Caller: caller, Via: via})
}

// Confirm gives a caller as the database has them now, for work that has no transaction of its own.
func (e *Engine) Confirm(ctx context.Context, caller *access.Principal) (current *access.Principal, err error) {
	if caller == nil || caller.Reload == nil {
		return caller, nil
	}
	err = e.DB.ReadOnce(ctx, func(c *store.Conn) error {
		current, err = caller.Confirm(c)
		return err
	})
	return current, err
}

func (c Call) dispatch(tx *Tx, result *Result) (any, error) {
	if c.Op.Verb != "" {
		return verb{writer{tx.reader(c.Op.ResourceName)}, c, result}.run()
	}
	h, handled := tx.Engine.handlers[c.Op.ID]
	if !handled {
		return nil, errors.New("no handler is registered for " + c.Op.ID)
	}
	tx.call = new(c)
	return h.run(tx, c.Args)
}

// ArgumentPath is where an error about a custom operation's argument points, as the caller spells it.
func (tx *Tx) ArgumentPath(name string) string { return tx.call.Args.Path(name) }

func (c Call) write(tx *Tx, contentHash string, result *Result) (err error) {
	var key *idempotencyKey
	if contentHash != "" {
		key = &idempotencyKey{tx, c, contentHash}
	}
	if result.stored, err = key.replay(result); err != nil || result.stored {
		result.Replayed = true
		return err
	}
	if c.Guard != nil {
		if err := c.Guard(tx); err != nil {
			return err
		}
	}
	if result.Value, err = c.dispatch(tx, result); err != nil {
		return err
	}
	if subject, isRecord := result.Value.(record.Record); isRecord {
		tx.Claim(subject.Resource(), subject.RecordMeta().ID)
	}
	if result.AlsoChanged, err = tx.AlsoChanged(); err != nil {
		return err
	}
	result.ChangeID, result.Replayed, result.Message = tx.ChangeID(), tx.replayed, tx.withRemarks(c.message(tx, result))
	result.Applied, result.Ignored = []string{}, append([]string{}, c.Args.Ignored...)
	for name := range c.Args.All() {
		switch f := c.Op.Input.Field(name); {
		case f == nil || !f.Changes():
		case slices.Contains(tx.overruled, name):
			result.Ignored = append(result.Ignored, name)
		default:
			result.Applied = append(result.Applied, name)
		}
	}
	if tx.DryRun {
		hideDraftIDs(result.Value)
	}
	return key.remember(result)
}

var verbMessages = map[schema.Verb]string{
	schema.Create: lang.Key("%S created."), schema.Save: lang.Key("%S saved."), schema.Update: lang.Key("%S updated."), schema.Delete: lang.Key("%S deleted."),
	schema.BulkCreate: lang.Key("%S created: %d."), schema.BulkUpdate: lang.Key("%S updated: %d."), schema.BulkDelete: lang.Key("%S deleted: %d."),
}

func (c Call) message(tx *Tx, result *Result) string {
	switch {
	case tx.DryRun:
		return tx.T("Dry run: nothing was stored.")
	case c.Op.Verb == "":
		return tx.T("Done.")
	case !tx.changed:
		return tx.T("Nothing changed: the values were already the same.")
	}
	noun := c.Op.Resource.Noun()
	batch, isBatch := result.Value.(*record.Batch)
	switch {
	case c.Op.Verb == schema.BulkCreate && len(result.Replaced) > 0:
		return tx.T("%S stored: %d. Some existed already, and their values were replaced.", noun.Plural(), batch.Count)
	case isBatch:
		return tx.T(verbMessages[c.Op.Verb], noun.Plural(), batch.Count)
	case len(result.Replaced) > 0:
		fields := record.Map(slices.Sorted(maps.Keys(result.Previous)), c.Args.Key)
		return tx.T("This %s existed already; replaced its %s.", noun, strings.Join(fields, ", "))
	}
	return tx.T(verbMessages[c.Op.Verb], noun)
}
