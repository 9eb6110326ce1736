package operation

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"time"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// Origin is who does something, and through what. History records it.
type Origin struct {
	Caller    *access.Principal
	Via       Via
	Operation string
	// DryRun undoes the transaction at its end. New records then have negative ids.
	DryRun bool
}

// Tx is one operation's transaction. Rules read and write records through the handles of gen/kinds, which keep
// to the caller's workspace and scopes. SQL is the way to anything else.
type Tx struct {
	Origin
	Ctx    context.Context
	Engine *Engine
	Now    time.Time

	conn        *store.Conn
	afterCommit []func(context.Context) error

	// call is set while a custom operation's handler runs.
	call *Call

	changeID int64
	// changed is set once history has an entry for the transaction, or would have but for a dry run.
	changed bool
	// lastDraft is the last id that a dry run gave out.
	lastDraft int64
	overruled []string
	replayed  bool
	remarks   []string
	// inBulkUpdate makes every link among the arguments count as changed, since none comes from a read of the record.
	inBulkUpdate bool
	// copying lets a new record hold the people that its original holds.
	copying bool
	// slugSuffix remembers the last number put after a slug, so that many equal names stay linear.
	slugSuffix map[string]int
	seen       seenRecords
	roster     *roster
	trees      touchedTrees
	effects    effects
	// counted has the changes that a rule made with SQL of its own.
	counted []record.Effect

	pace    pace
	isLong  bool
	staging *staging
	// rewrites counts the updates and deletes, and followed the records that have followed another.
	rewrites, followed int
}

var errDryRun = errors.New("dry run")

func (e *Engine) newTx(ctx context.Context, c *store.Conn, origin Origin) *Tx {
	ctx, origin.Via = surfaceOf(ctx, origin.Via)
	return &Tx{conn: c, Origin: origin, Ctx: ctx, Engine: e, Now: e.Now()}
}

// Read runs work on a snapshot.
func (e *Engine) Read(ctx context.Context, origin Origin, work func(*Tx) error) error {
	return e.DB.ReadFor(ctx, origin.Caller.Workspace.ID, origin.Caller.Credential, func(c *store.Conn) error { return e.confirmed(ctx, c, origin, work) })
}

// confirmed runs work for the caller as the transaction sees them, who may have lost access since the request began.
func (e *Engine) confirmed(ctx context.Context, c *store.Conn, origin Origin, work func(*Tx) error) (err error) {
	if origin.Caller, err = origin.Caller.Confirm(c); err != nil {
		return err
	}
	return work(e.newTx(ctx, c, origin))
}

// Write runs work as one change, all or nothing, and returns the change's id. Work that calls ExpectLong may be run again.
func (e *Engine) Write(ctx context.Context, origin Origin, work func(*Tx) error) (changeID int64, err error) {
	var done *Tx
	err = e.transact(ctx, origin, func(tx *Tx) error {
		if err := tx.Caller.PermitWritingIn(e.Schema.Operation(origin.Operation)); err != nil {
			return err
		}
		if err := work(tx); err != nil {
			return err
		}
		if err := tx.trees.finish(tx); err != nil {
			return err
		}
		if done = tx; tx.DryRun {
			return errDryRun
		}
		return nil
	})
	if errors.Is(err, errDryRun) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	for _, step := range done.afterCommit {
		err = errors.Join(err, step(ctx))
	}
	return done.changeID, err
}

// SQL is the transaction itself, for GORM and for SQL of a rule's own. Such code must keep to WorkspaceID and
// the caller's scopes, and run on both databases. It is nil in a standalone operation.
func (tx *Tx) SQL() *store.Conn { return tx.conn }

// AfterCommit runs a step once Engine.Write has stored the change. Its error becomes the call's, although the change stays.
func (tx *Tx) AfterCommit(step func(context.Context) error) {
	tx.afterCommit = append(tx.afterCommit, step)
}

// Within is Write inside a transaction that is already open. Each call is a change of its own.
func (e *Engine) Within(ctx context.Context, c *store.Conn, origin Origin, work func(*Tx) error) (changeID int64, err error) {
	tx := e.newTx(ctx, c, origin)
	if err := work(tx); err != nil {
		return 0, err
	}
	err = tx.trees.finish(tx)
	return tx.changeID, err
}

// WorkspaceID is the caller's workspace.
func (tx *Tx) WorkspaceID() int64 { return tx.Caller.Workspace.ID }

// Agent reports whether the answer goes to an agent, which never sees raw records.
func (tx *Tx) Agent() bool { return tx.Via == ViaMCP }

// Zone is the workspace's time zone.
func (tx *Tx) Zone() *time.Location { return tx.Caller.Workspace.Zone() }

// Today is the date in the workspace's time zone.
func (tx *Tx) Today() record.Date { return record.DateOf(tx.Now.In(tx.Zone())) }

// Note adds an entry to this transaction's change. The caller fills in what happened to which record;
// who did it and when are filled in here. An action that no AddUndo knows cannot be reverted.
func (tx *Tx) Note(entry history.Entry) error {
	if tx.changed = true; tx.DryRun {
		return nil
	}
	entry.WorkspaceID, entry.CreatedAt = tx.WorkspaceID(), record.TimeOf(tx.Now)
	entry.Operation, entry.Via = tx.Operation, string(tx.Via)
	entry.User, entry.Credential, entry.CredentialName = tx.Caller.User, tx.Caller.Credential, tx.Caller.CredentialName
	return tx.appendEntry(entry)
}

// Overrule reports arguments as ignored, because they were sent back unchanged and gave way to a changed link.
func (tx *Tx) Overrule(names ...string) { tx.overruled = append(tx.overruled, names...) }

// AdoptChange makes the change of a transaction that a standalone handler opened the one that its answer reports.
func (tx *Tx) AdoptChange(of *Tx) { tx.changeID = of.ChangeID() }

// MarkReplayed says in the answer that the handler has seen this write before, and did not repeat it.
func (tx *Tx) MarkReplayed() { tx.replayed = true }

// hideDraftIDs blanks the negative ids that a dry run's new records, and references to them, were given.
func hideDraftIDs(value any) { hideNegativeIDs(reflect.ValueOf(value), "") }

func hideNegativeIDs(value reflect.Value, name string) {
	held := reflect.Indirect(value)
	switch held.Kind() {
	case reflect.Int64:
		if strings.HasSuffix(name, "ID") && held.Int() < 0 {
			value.SetZero()
		}
	case reflect.Interface:
		hideNegativeIDs(held.Elem(), name)
	case reflect.Slice:
		for i := range held.Len() {
			hideNegativeIDs(held.Index(i), "")
		}
	case reflect.Struct:
		for field, inner := range held.Fields() {
			hideNegativeIDs(inner, field.Name)
		}
	default:
	}
}
