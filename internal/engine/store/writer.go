package store

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"
)

const (
	// groupWindow bounds how long a transaction keeps taking in further writes.
	groupWindow = 5 * time.Millisecond
	// companyWait is how long it waits for one when there were more writers at the last commit. A commit
	// costs as much as ten writes, so this pays; a lone writer never waits.
	companyWait = 500 * time.Microsecond
)

var errClosed = errors.New("the database is closed")

// writer owns SQLite's writing connection. Writes that wait at the same time share one transaction,
// and so one sync to disk; a savepoint around each keeps a failure from touching the others.
type writer struct {
	session *session
	jobs    chan *job
	quit    chan struct{}
	stopped chan struct{}

	postponed   []statement
	inSavepoint bool
	// underWay counts the writes that are waiting or running, and crowd is what it was at the last commit.
	underWay atomic.Int64
	crowd    int
}

type statement struct {
	query string
	args  []any
}

type job struct {
	ctx  context.Context
	work func(*Conn) error
	err  error
	done chan struct{}
}

func startWriter(s *session) *writer {
	w := &writer{session: s, jobs: make(chan *job), quit: make(chan struct{}), stopped: make(chan struct{})}
	s.writer = w
	go func() {
		defer close(w.stopped)
		for {
			select {
			case first := <-w.jobs:
				w.commitGroup(first)
			case <-w.quit:
				return
			}
		}
	}()
	return w
}

func (w *writer) submit(ctx context.Context, work func(*Conn) error) error {
	j := &job{ctx: ctx, work: work, done: make(chan struct{})}
	w.underWay.Add(1)
	defer w.underWay.Add(-1)
	select {
	case w.jobs <- j:
		<-j.done
		return j.err
	case <-ctx.Done():
		return ctx.Err()
	case <-w.quit:
		return errClosed
	}
}

func (w *writer) commitGroup(first *job) {
	group, err := w.runGroup(first)
	if err == nil {
		err = w.runPostponed()
	}
	if err == nil {
		_, err = w.session.Exec("COMMIT")
	}
	if err != nil {
		w.postponed = nil
		_, _ = w.session.Exec("ROLLBACK") // fails when SQLite has already rolled back
	}
	w.crowd = int(w.underWay.Load())
	// Refusals wait for the commit too: they may rest on an earlier write of the group.
	for _, j := range group {
		if err != nil {
			j.err = err
		}
		close(j.done)
	}
}

// runGroup returns the jobs it took, and an error if the whole transaction is lost.
func (w *writer) runGroup(first *job) ([]*job, error) {
	group, expected := []*job{first}, w.crowd
	if _, err := w.session.Exec("BEGIN IMMEDIATE"); err != nil {
		return group, err
	}
	started := time.Now()
	if err := w.run(first); err != nil {
		return group, err
	}
	for time.Since(started) < groupWindow {
		next := w.next(len(group) < expected)
		if next == nil {
			break
		}
		group = append(group, next)
		if err := w.runInSavepoint(next); err != nil {
			return group, err
		}
	}
	return group, nil
}

// next takes a write that is waiting or, if more are expected, one that comes in a moment.
func (w *writer) next(expected bool) *job {
	select {
	case j := <-w.jobs:
		return j
	default:
		if !expected {
			return nil
		}
	}
	select {
	case j := <-w.jobs:
		return j
	case <-time.After(companyWait):
		return nil
	}
}

func (w *writer) runInSavepoint(j *job) error {
	if _, err := w.session.Exec("SAVEPOINT job"); err != nil {
		return err
	}
	earlier := len(w.postponed)
	w.inSavepoint = true
	j.err = w.run(j)
	w.inSavepoint = false
	if j.err != nil {
		w.postponed = w.postponed[:earlier]
		if _, err := w.session.Exec("ROLLBACK TO job"); err != nil {
			// SQLite dropped the whole transaction, as it does when the disk is full.
			return j.err
		}
	}
	_, err := w.session.Exec("RELEASE job")
	return err
}

func (w *writer) run(j *job) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a write: %v\n%s", cause, debug.Stack())
		}
	}()
	if err := j.work(&w.session.Conn); err != nil {
		return err
	}
	return j.ctx.Err()
}

func (w *writer) postpone(s statement) error {
	const mostWaiting = 5000
	// Inside a savepoint, a rollback would undo the statements of the writes before it too.
	if w.postponed = append(w.postponed, s); len(w.postponed) < mostWaiting || w.inSavepoint {
		return nil
	}
	return w.runPostponed()
}

func (w *writer) runPostponed() error {
	waiting := w.postponed
	w.postponed = nil
	for _, s := range waiting {
		if _, err := w.session.Exec(s.query, s.args...); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) stop() error {
	close(w.quit)
	<-w.stopped
	return w.session.close()
}
