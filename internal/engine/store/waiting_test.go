package store_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
)

func insertOne(c *store.Conn) error {
	_, err := c.Exec("INSERT INTO numbers VALUES (1)")
	return err
}

func count(t *testing.T, db *store.DB) (rows int) {
	t.Helper()
	if err := db.Read(t.Context(), func(c *store.Conn) error { return c.Row("SELECT count(*) FROM numbers").Scan(&rows) }); err != nil {
		t.Fatal(err)
	}
	return rows
}

// holdLock keeps a write of workspace 1 open until the test ends.
func holdLock(t *testing.T, db *store.DB) {
	held, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		_ = db.Write(t.Context(), 1, func(*store.Conn) error { close(held); <-t.Context().Done(); return nil }) // it ends canceled
	}()
	t.Cleanup(func() { <-done })
	<-held
}

func wantLocked(t *testing.T, err error) {
	t.Helper()
	if err == nil || fault.From(err).Status() != http.StatusServiceUnavailable {
		t.Errorf("a write behind the lock got %v, want a 503", err)
	}
}

// The clock here is synctest's, which moves only while everything waits.
func TestWritesBehindALockAreAllRefusedWithinTheStatedTime(t *testing.T) {
	for _, holder := range []string{"another process", "this process"} {
		synctest.Test(t, func(t *testing.T) {
			config := store.Config{DataDir: t.TempDir()}
			db := storetest.OpenAt(t, config, numbers)
			if holder == "this process" {
				holdLock(t, db)
			} else {
				holdLock(t, storetest.OpenAt(t, config, numbers))
			}
			var writers sync.WaitGroup
			for range 5 {
				writers.Go(func() {
					sent := time.Now()
					wantLocked(t, db.Write(t.Context(), 1, insertOne))
					if waited := time.Since(sent); waited < 14*time.Second || waited > 15*time.Second {
						t.Errorf("a write waited %v for %s", waited, holder)
					}
				})
				time.Sleep(time.Second)
			}
			writers.Wait()
		})
	}
}

func TestAWriteStopsWaitingForALockWhenItsTimeIsUpOrItsClientHasGone(t *testing.T) {
	config := storetest.Config(t)
	holdLock(t, storetest.OpenAt(t, config, numbers))
	config.LockWait = 50 * time.Millisecond
	hasty := storetest.OpenAt(t, config, numbers)
	var writers sync.WaitGroup
	for range 5 {
		writers.Go(func() { wantLocked(t, hasty.Write(t.Context(), 1, insertOne)) })
	}
	writers.Wait()

	config.LockWait = time.Hour
	ctx, leave := context.WithCancel(t.Context())
	patient := storetest.OpenAt(t, config, numbers)
	time.AfterFunc(20*time.Millisecond, leave)
	if err := patient.Write(ctx, 1, insertOne); !errors.Is(err, context.Canceled) {
		t.Errorf("a write whose client left got %v", err)
	}
}

func TestNoStatementRunsOnceTheClientHasGone(t *testing.T) {
	db := storetest.Open(t, numbers)
	write := func(ctx context.Context, work func(*store.Conn) error) error { return db.Write(ctx, 1, work) }
	for name, transact := range map[string]func(context.Context, func(*store.Conn) error) error{"read": db.Read, "write": write} {
		ctx, leave := context.WithCancel(t.Context())
		statements := 0
		err := transact(ctx, func(c *store.Conn) error {
			for range 100 {
				if err := c.Row("SELECT 1").Scan(new(int)); err != nil {
					return err
				}
				if statements++; statements == 3 {
					leave()
				}
			}
			return nil
		})
		if leave(); err == nil || statements != 3 {
			t.Errorf("a %s ran %d statements, and got %v", name, statements, err)
		}
	}
	if err := db.Write(t.Context(), 1, insertOne); err != nil || count(t, db) != 1 {
		t.Errorf("the next write got %v", err)
	}
}

// crowd starts more work than there are connections, and lets it take what it can. The work lasts until the test ends.
func crowd(t *testing.T, work func(n int)) {
	var workers sync.WaitGroup
	t.Cleanup(workers.Wait)
	for n := range 300 {
		workers.Go(func() { work(n) })
	}
	time.Sleep(200 * time.Millisecond) // too short a pause can only let a fault through
}

func wantServed(t *testing.T, what string, do func(context.Context) error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	if err := do(ctx); err != nil {
		t.Errorf("%s: %v", what, err)
	}
}

func TestNoCallerOrWorkspaceTakesEveryReader(t *testing.T) {
	db := storetest.Open(t, numbers)
	endless := func(*store.Conn) error { <-t.Context().Done(); return t.Context().Err() }
	readAs := func(workspace int64, caller string) func(context.Context) error {
		return func(ctx context.Context) error {
			return db.ReadFor(ctx, workspace, caller, func(c *store.Conn) error { return c.Row("SELECT 1").Scan(new(int)) })
		}
	}
	crowd(t, func(int) { _ = db.ReadFor(t.Context(), 1, "greedy", endless) })
	wantServed(t, "another caller", readAs(1, "modest"))
	crowd(t, func(n int) { _ = db.ReadFor(t.Context(), 1, fmt.Sprint(n), endless) })
	wantServed(t, "another workspace", readAs(2, "modest"))
	crowd(t, func(n int) { _ = db.ReadFor(t.Context(), int64(n), "greedy", endless) })
	wantServed(t, "the probe", func(ctx context.Context) error { _, err := db.Version(ctx); return err })
}

func TestWritesThatWaitLeaveTheConnectionsToOthers(t *testing.T) {
	config := storetest.Config(t)
	db := storetest.OpenAt(t, config, numbers)
	holdLock(t, storetest.OpenAt(t, config, numbers))
	crowd(t, func(int) { _ = db.Write(t.Context(), 1, insertOne) })
	wantServed(t, "a read", func(ctx context.Context) error {
		return db.ReadFor(ctx, 1, "reader", func(c *store.Conn) error { return c.Row("SELECT 1").Scan(new(int)) })
	})
	if db.Dialect == store.Postgres { // SQLite has one writer for all
		wantServed(t, "another workspace's write", func(ctx context.Context) error { return db.Write(ctx, 2, insertOne) })
	}
}
