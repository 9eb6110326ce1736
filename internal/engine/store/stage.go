package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"

	sqlite3 "modernc.org/sqlite/lib"
)

// ErrStale says that a staged write stored nothing, because another write has changed what it rests on.
var ErrStale = errors.New("another write came between a staged write's snapshot and its turn")

// Stage lets a long write on SQLite do its work before it takes the write lock. It reads a snapshot, and keeps its rows in
// temporary tables. Then it lands: it takes the lock, checks that what it read still holds, and copies the rows in.
// From there on it is a write like any other, with one commit.
//
// Any statement on the write's Conn lands it first, so code that knows nothing of stages stays right.
type Stage struct {
	// Prepare runs just before the lock is taken. Check is the first thing to run under it, and may give ErrStale.
	// Store runs once the staged tables' rows are in.
	Prepare, Check, Store func(*Conn) error

	backend *sqliteBackend
	session *session
	// own is the connection without the stage.
	own    *Conn
	tables []*stagedTable
	// schemaVersion and lastIDs, by table, are the snapshot's.
	schemaVersion int64
	lastIDs       map[string]int64
	// later keeps the statements of ExecLater once the write has landed.
	later *writer

	// left is set once the landing has begun, and failure if that went wrong.
	left    bool
	failure error
	// endTurn lets the process's other writes go on.
	endTurn func()
}

// stageSettings keep the caches small, since staged rows are mostly written and read in order.
// A stage that fails is thrown away, so it needs no journal.
var stageSettings = []string{
	"PRAGMA foreign_keys = OFF", "PRAGMA cache_size = -4096", "PRAGMA wal_autocheckpoint = 0",
	"PRAGMA temp.cache_size = -4096", "PRAGMA temp.journal_mode = OFF",
}

// CanStage reports whether the database has WriteStaged.
func (db *DB) CanStage() bool { return db.Dialect == SQLite }

// WriteStaged is Write by way of a Stage. Work must land it if it has staged anything that is to be stored.
// A process has one stage at a time, since each takes memory.
func (db *DB) WriteStaged(ctx context.Context, work func(*Conn) error) error {
	return explain(db.backend.(*sqliteBackend).writeStaged(ctx, work))
}

func (b *sqliteBackend) writeStaged(ctx context.Context, work func(*Conn) error) error {
	waiting, cancel := context.WithTimeoutCause(ctx, b.writer.lockWait, errLocked)
	defer cancel()
	select {
	case b.staging <- struct{}{}:
		defer func() { <-b.staging }()
	case <-waiting.Done():
		return context.Cause(waiting)
	}
	session, err := b.connect(stageSettings...)
	if err != nil {
		return err
	}
	defer func() { _ = session.close() }() // what was to be stored is committed by then
	s := &Stage{backend: b, session: session, own: session.conn(ctx), later: &writer{session: session}}
	if err := s.run(work); err != nil {
		s.returnIDs()
		if s.Holds() && sqliteCode(err) == sqlite3.SQLITE_CONSTRAINT { // which the same write, made under the lock, can explain or avoid
			return errors.Join(ErrStale, err)
		}
		return err
	}
	if s.left {
		// Otherwise the next write would copy this one's pages out of the log, while others wait.
		_ = session.Exec("PRAGMA wal_checkpoint(PASSIVE)")
	}
	return nil
}

func (s *Stage) run(work func(*Conn) error) error {
	defer func() {
		_ = s.session.Exec("ROLLBACK") // fails after a commit
		if s.endTurn != nil {
			s.endTurn()
		}
	}()
	if err := s.begin(); err != nil {
		return err
	}
	c := s.session.conn(s.own.ctx)
	c.stage, c.pool = s, landingPool{s}
	err := work(c)
	if err = cmp.Or(s.failure, err, c.ctx.Err()); err != nil || !s.left {
		return err
	}
	if err := s.later.runPostponed(); err != nil {
		return err
	}
	return s.session.Commit()
}

func (s *Stage) begin() (err error) {
	if err := s.session.Exec("BEGIN"); err != nil {
		return err
	}
	if s.schemaVersion, err = schemaVersion(s.own); err != nil {
		return err
	}
	s.lastIDs, err = lastIDs(s.own)
	return err
}

func schemaVersion(c *Conn) (version int64, err error) {
	err = c.Row("PRAGMA main.schema_version").Scan(&version)
	return version, err
}

// VoidStages makes the staged writes of all processes stale. It is for a write that changes records and leaves no history.
func (c *Conn) VoidStages() (err error) {
	if c.Dialect == SQLite {
		_, err = c.Exec("CREATE VIEW new_schema_version AS SELECT 1; DROP VIEW new_schema_version")
	}
	return err
}

// check notices a migration, and VoidStages.
func (s *Stage) check(c *Conn) error {
	if s.Check == nil {
		return nil
	}
	if version, err := schemaVersion(c); err != nil || version != s.schemaVersion {
		return cmp.Or(err, ErrStale)
	}
	return s.Check(c)
}

// Stage is nil unless the write is staged and has not landed yet.
func (c *Conn) Stage() *Stage {
	if c.stage == nil || c.stage.left {
		return nil
	}
	return c.stage
}

// Snapshot is the transaction, for a read that does not land a stage. It sees the staged rows too.
// The stage's Check must see to it that the answer still holds.
func (c *Conn) Snapshot() *Conn {
	if c.Stage() == nil {
		return c
	}
	return c.stage.own
}

// Land makes a staged write an ordinary one. After a failure every statement fails, and so does the write.
func (c *Conn) Land() error {
	if c.stage == nil {
		return nil
	}
	c.writer = c.stage.later
	return c.stage.land()
}

func (s *Stage) land() error {
	if s.left {
		return s.failure
	}
	s.left = true
	for _, step := range []func(*Conn) error{s.Prepare, s.sealTables, s.lock, s.check, s.storeTables, s.Store} {
		if step != nil && s.failure == nil {
			s.failure = step(s.own)
		}
	}
	if s.failure == nil {
		s.failure = s.session.CheckReferences(true)
	}
	return s.failure
}

// lock ends the snapshot, waits for a turn among the process's writes, and then for other processes.
func (s *Stage) lock(c *Conn) error {
	if err := s.session.Exec("COMMIT; PRAGMA busy_timeout = 0; PRAGMA cache_size = -16384"); err != nil {
		return err
	}
	began, ended, refused := make(chan struct{}), make(chan struct{}), make(chan error, 1)
	deadline := time.Now().Add(s.backend.writer.lockWait)
	go func() {
		refused <- s.backend.writer.submit(&job{ctx: c.ctx, outsideTransaction: true, work: func(*Conn) error {
			close(began)
			<-ended
			return nil
		}})
	}()
	select {
	case <-began:
		s.endTurn = func() { close(ended) }
	case err := <-refused:
		return err
	}
	return retryWhileLocked(c.ctx, deadline, lockPoll, func() error { return s.session.Exec("BEGIN IMMEDIATE") })
}

// landingPool lands a stage before any statement of GORM's.
type landingPool struct{ stage *Stage }

// landed gives a context that has ended if the landing has failed. The write then reports why.
func (p landingPool) landed(ctx context.Context) context.Context {
	if p.stage.land() == nil {
		return ctx
	}
	ended, cancel := context.WithCancel(ctx)
	cancel()
	return ended
}

func (p landingPool) PrepareContext(ctx context.Context, query string) (*sql.Stmt, error) {
	return p.stage.session.PrepareContext(p.landed(ctx), query)
}

func (p landingPool) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	return p.stage.session.ExecContext(p.landed(ctx), query, args...)
}

func (p landingPool) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return p.stage.session.QueryContext(p.landed(ctx), query, args...)
}

func (p landingPool) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	return p.stage.session.QueryRowContext(p.landed(ctx), query, args...)
}
