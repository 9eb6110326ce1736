package store

import (
	"cmp"
	"context"
	"errors"
	"time"

	sqlite3 "modernc.org/sqlite/lib"
)

// sqliteStage reads a snapshot, keeps its rows in temporary tables, and copies them in under the lock.
type sqliteStage struct {
	*Stage
	backend *sqliteBackend
	session *session
	tables  []*stagedTable
	// schemaVersion and lastIDs, by table, are the snapshot's.
	schemaVersion int64
	lastIDs       map[string]int64
	// endTurn lets the process's other writes go on.
	endTurn func()
}

// stageSettings keep the caches small, since staged rows are mostly written and read in order.
// A stage that fails is thrown away, so it needs no journal.
var stageSettings = []string{
	"PRAGMA foreign_keys = OFF", "PRAGMA cache_size = -4096", "PRAGMA wal_autocheckpoint = 0",
	"PRAGMA temp.cache_size = -4096", "PRAGMA temp.journal_mode = OFF",
}

// writeStaged lets a process have one stage at a time, since each takes memory.
func (b *sqliteBackend) writeStaged(ctx context.Context, _ int64, work func(*Conn) error) error {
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
	s := &sqliteStage{backend: b, session: session}
	s.Stage = &Stage{way: s, own: session.conn(ctx), later: &writer{session: session}}
	if err := s.run(work); err != nil {
		s.returnIDs()
		if s.holds && sqliteCode(err) == sqlite3.SQLITE_CONSTRAINT { // which the same write, made under the lock, can explain or avoid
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

func (s *sqliteStage) run(work func(*Conn) error) error {
	defer func() {
		_ = s.session.Exec("ROLLBACK") // fails after a commit
		if s.endTurn != nil {
			s.endTurn()
		}
	}()
	if err := s.begin(); err != nil {
		return err
	}
	err := work(s.conn())
	if err = cmp.Or(s.failure, err, s.own.ctx.Err()); err != nil || !s.left {
		return err
	}
	if err := s.later.runPostponed(); err != nil {
		return err
	}
	return s.session.Commit()
}

func (s *sqliteStage) begin() (err error) {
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

func (s *sqliteStage) landing() []func(*Conn) error {
	checkReferences := func(*Conn) error { return s.session.CheckReferences(true) }
	return []func(*Conn) error{s.Prepare, s.sealTables, s.lock, s.Check, s.storeTables, s.Store, checkReferences}
}

// lock also notices a migration, and VoidStages.
func (s *sqliteStage) lock(c *Conn) error {
	if err := s.takeTurn(c.ctx); err != nil || s.Check == nil {
		return err
	}
	if version, err := schemaVersion(c); err != nil || version != s.schemaVersion {
		return cmp.Or(err, ErrStale)
	}
	return nil
}

// takeTurn ends the snapshot, waits for a turn among the process's writes, and then for other processes.
func (s *sqliteStage) takeTurn(ctx context.Context) error {
	if err := s.session.Exec("COMMIT; PRAGMA busy_timeout = 0; PRAGMA cache_size = -16384"); err != nil {
		return err
	}
	began, ended, refused := make(chan struct{}), make(chan struct{}), make(chan error, 1)
	deadline := time.Now().Add(s.backend.writer.lockWait)
	go func() {
		refused <- s.backend.writer.submit(&job{ctx: ctx, outsideTransaction: true, work: func(*Conn) error {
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
	return retryWhileLocked(ctx, deadline, lockPoll, func() error { return s.session.Exec("BEGIN IMMEDIATE") })
}
