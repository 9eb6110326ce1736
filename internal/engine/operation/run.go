package operation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/naming"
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
	// ChangeID is 0 when nothing changed, and on a dry run.
	ChangeID int64 `json:"change_id"`
	DryRun   bool  `json:"-"`
	// Replayed marks the stored answer to an earlier call with the same idempotency key.
	Replayed bool `json:"-"`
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
	run := func(tx *Tx) (err error) {
		if tx.Caller != nil {
			if err := tx.Caller.Permit(call.Op); err != nil {
				return err
			}
		}
		if call.Op.Write {
			return tx.runWrite(call, result)
		}
		result.Value, err = tx.dispatch(call, result)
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
		err = e.DB.ReadOnce(ctx, func(c *store.Conn) error { return e.confirmed(ctx, c, origin, run) })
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

func (tx *Tx) dispatch(call Call, result *Result) (any, error) {
	if call.Op.Verb != "" {
		return tx.runVerb(call, result)
	}
	h, handled := tx.Engine.handlers[call.Op.ID]
	if !handled {
		return nil, errors.New("no handler is registered for " + call.Op.ID)
	}
	return h.run(tx, call.Args)
}

func (tx *Tx) runWrite(call Call, result *Result) (err error) {
	key, err := tx.idempotencyKey(call)
	if err != nil {
		return err
	}
	if result.Replayed, err = key.replay(result); err != nil || result.Replayed {
		return err
	}
	if result.Value, err = tx.dispatch(call, result); err != nil {
		return err
	}
	if err := tx.finish(); err != nil {
		return err
	}
	result.ChangeID, result.Message = tx.changeID, tx.message(call.Op, result)
	result.Applied, result.Ignored = []string{}, append([]string{}, call.Args.Ignored...)
	for name := range call.Args.All() {
		switch f := call.Op.Input.Field(name); {
		case f == nil || f.Role != schema.Data:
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

func (tx *Tx) message(op *schema.Operation, result *Result) string {
	switch {
	case tx.DryRun:
		return "Dry run: nothing was stored."
	case !tx.changed && op.Verb != "":
		return "Nothing changed: the values were already the same."
	case op.Verb == "":
		return "Done."
	}
	done := strings.TrimPrefix(string(op.Verb), "bulk_") + "d"
	if batch, ok := result.Value.(*record.Batch); ok {
		return fmt.Sprintf("%s %s: %d.", naming.Sentence(op.Resource.Plural), done, batch.Count)
	}
	return naming.Sentence(op.ResourceName) + " " + done + "."
}
