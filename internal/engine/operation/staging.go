package operation

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/memory"
	"github.com/project-apps/project-apps/internal/engine/search"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// staging is a long write that goes through the pipeline before it takes the lock. See store.Stage.
type staging struct {
	history history.Staged
	entries int
	search  search.Staged
	read    reliance
	// queries has what withoutJoins gives, by the query that it stands for.
	queries map[string]string
	// whenLocked are the steps that wait for the landing.
	whenLocked []func(*store.Conn) error
}

// pace says what a write does on finding that it is long.
type pace int

const (
	goesOn pace = iota
	mayRestart
	restarts
)

var errRestart = errors.New("the write starts again, staged")

// mostStagings is how often a write is staged before it is made under the lock, where nothing can come between.
const mostStagings = 2

// entriesPerCollection keeps a stage's garbage small, since SQLite's memory for the stage comes on top of the heap.
const entriesPerCollection = 5000

// ExpectLong says that the write has much work ahead. Its error must end the work, which Engine.Write then runs again
// from the start, with most of it done before other writes have to wait.
func (tx *Tx) ExpectLong() error {
	if tx.pace == goesOn {
		tx.isLong = true
		return tx.conn.ExpectMany()
	}
	tx.pace = restarts
	return errRestart
}

// transact runs a write under the lock or, if it turns out to be long, staged.
func (e *Engine) transact(ctx context.Context, origin Origin, work func(*Tx) error) error {
	err := e.DB.Write(ctx, origin.Caller.Workspace.ID, func(c *store.Conn) error {
		return e.confirmed(ctx, c, origin, func(tx *Tx) error {
			tx.pace = mayRestart
			if err := work(tx); tx.pace != restarts {
				return err
			}
			return errRestart
		})
	})
	if !errors.Is(err, errRestart) {
		return err
	}
	defer memory.AllowForLongWork()()
	for stagings := 0; ; stagings++ {
		// The last try keeps its place as a stage too, so that it never holds the lock while it waits for another's memory.
		isLast := stagings >= mostStagings
		err := e.DB.WriteStaged(ctx, origin.Caller.Workspace.ID, func(c *store.Conn) error {
			if !isLast && c.Stage() != nil {
				return e.confirmed(ctx, c.Snapshot(), origin, func(tx *Tx) error { return tx.runStaged(c, work) })
			}
			if err := c.Land(); err != nil {
				return err
			}
			return e.confirmed(ctx, c, origin, work)
		})
		if !errors.Is(err, store.ErrStale) { // even the last try gives way to a restore, until it has the lock
			return err
		}
	}
}

func (tx *Tx) runStaged(c *store.Conn, work func(*Tx) error) (err error) {
	s := &staging{read: reliance{tx: tx}, queries: map[string]string{}}
	if s.read.lastEntry, err = history.Newest(c.Snapshot(), tx.WorkspaceID()); err != nil {
		return err
	}
	if c.Dialect == store.Postgres { // where two dry runs would wait for each other's rows, if those had the same ids
		tx.lastDraft = -(1 + rand.Int64N(1<<20)) << 32
	}
	stage := c.Stage()
	tx.conn, tx.staging, stage.Prepare, stage.Check = c, s, s.search.Prepare, s.read.check
	stage.Store = func(c *store.Conn) (err error) {
		if tx.changeID, err = s.history.Store(c); err != nil {
			return err
		}
		if err := s.search.Store(c); err != nil {
			return err
		}
		return each(s.whenLocked, func(step func(*store.Conn) error) error { return step(c) })
	}
	if err := work(tx); err != nil {
		return err
	}
	return tx.land()
}

// staged is nil unless the write is staged and has not landed yet.
func (tx *Tx) staged() *staging {
	if tx.staging == nil || tx.conn.Stage() == nil {
		return nil
	}
	return tx.staging
}

// land leaves alone a write that has nothing to store. That one took place when it read.
func (tx *Tx) land() error {
	s := tx.staged()
	if s == nil || tx.DryRun || !tx.conn.Stage().Holds() && s.history.IsEmpty() && len(s.whenLocked) == 0 {
		return nil
	}
	return tx.conn.Land()
}

// WhenLocked runs a step whose effect the write never reads. A staged write puts it off until it holds the lock.
func (tx *Tx) WhenLocked(step func(*store.Conn) error) error {
	if s := tx.staged(); s != nil {
		s.whenLocked = append(s.whenLocked, step)
		return nil
	}
	return step(tx.conn)
}

// appendEntry gives the transaction its change's id, unless the entry is staged.
func (tx *Tx) appendEntry(entry history.Entry) error {
	if s := tx.staged(); s != nil && s.history.Takes(&entry) {
		if s.entries++; s.entries%entriesPerCollection == 0 {
			memory.Collect()
		}
		return s.history.Add(tx.conn.Stage(), entry)
	}
	if err := tx.conn.Land(); err != nil {
		return err
	}
	entry.ChangeID = tx.changeID
	err := history.Append(tx.conn, &entry)
	tx.changeID = entry.ChangeID
	return err
}
