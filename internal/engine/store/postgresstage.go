package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"strings"
	"sync"
	"time"
)

// postgresStage writes its rows to their tables, where nobody sees them before the commit. Another write may come to wait for
// such a row while it holds the lock that the stage needs. The stage then gives way, and is stale.
type postgresStage struct {
	*Stage
	manyRows
	backend     *postgresBackend
	workspaceID int64
	lastIDs     map[string]int64
	// stopWatching returns once the stage can no longer be made to give way.
	stopWatching func()
}

// watchEvery is well under the second after which PostgreSQL would end one of two waiting writes itself.
const watchEvery = 100 * time.Millisecond

// errNotLanded rolls back a stage that has nothing to store.
var errNotLanded = errors.New("the stage has not landed")

func (b *postgresBackend) writeStaged(ctx context.Context, workspaceID int64, work func(*Conn) error) error {
	queueing, cancel := context.WithTimeoutCause(ctx, b.lockWait, errLocked)
	defer cancel()
	release, err := b.shares.takeForStage(queueing, workspaceID)
	if err != nil {
		return err
	}
	defer release()
	ctx, giveWay := context.WithCancelCause(ctx)
	defer giveWay(nil)
	s := &postgresStage{backend: b, workspaceID: workspaceID, lastIDs: map[string]int64{}}
	s.Stage = &Stage{way: s}
	err = b.transact(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted}, func(c *Conn) error {
		s.own, s.manyRows = c, manyRows{c}
		return s.run(work, func() { giveWay(ErrStale) })
	})
	if errors.Is(err, errNotLanded) {
		return nil
	}
	// The same write, made under the lock, can explain or avoid a broken constraint.
	collided := s.holds && (strings.HasPrefix(postgresCode(err), "23") || postgresCode(err) == deadlock)
	if err != nil && (collided || errors.Is(context.Cause(ctx), ErrStale)) {
		return errors.Join(ErrStale, err)
	}
	return err
}

func (s *postgresStage) run(work func(*Conn) error, giveWay func()) error {
	const begin = `SELECT pg_backend_pid(), has_database_privilege(current_database(), 'TEMP')
		FROM set_config('lock_timeout', ?, true), pg_advisory_xact_lock_shared(?)`
	var process int64
	var mayStage bool
	if err := s.own.Row(begin, asTimeout(s.backend.lockWait), stagesLock).Scan(&process, &mayStage); err != nil {
		return err
	}
	s.stopWatching = s.backend.watch(s.own.ctx, process, giveWay)
	defer s.stopWatching()
	if err := s.own.ExpectMany(); err != nil {
		return err
	}
	if !mayStage && s.land() != nil {
		return s.failure
	}
	err := work(s.Stage.conn())
	if s.left {
		return cmp.Or(s.failure, err)
	}
	// A refusal, or the answer that nothing changes, may rest on reads from before and after another write.
	var checked error
	if s.Check != nil {
		checked = s.Check(s.own)
	}
	if errors.Is(checked, ErrStale) {
		return checked
	}
	return cmp.Or(err, checked, errNotLanded)
}

// watch calls giveWay once anyone waits for a process's rows or tables, or for all stages to end.
func (b *postgresBackend) watch(ctx context.Context, process int64, giveWay func()) (stop func()) {
	const isInTheWay = `SELECT EXISTS (SELECT 1 FROM pg_locks WHERE NOT granted AND $1 = ANY(pg_blocking_pids(pid))
		AND (locktype IN ('transactionid', 'relation') OR locktype = 'advisory' AND classid::bigint << 32 | objid::bigint = $2))`
	ctx, cancel := context.WithCancel(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		for inTheWay := false; !inTheWay; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(watchEvery):
			}
			// While this fails, PostgreSQL's own limits end the wait.
			_ = b.pool.QueryRowContext(ctx, isInTheWay, process, stagesLock).Scan(&inTheWay)
		}
		giveWay()
	})
	return func() {
		cancel()
		watching.Wait()
	}
}

func (s *postgresStage) landing() []func(*Conn) error {
	return []func(*Conn) error{s.Prepare, s.checkReferences, s.lock, s.Check, s.Store}
}

// checkReferences does now what the commit otherwise would, under the lock.
func (s *postgresStage) checkReferences(c *Conn) error {
	if err := c.postgresTx().flush(); err != nil {
		return err
	}
	_, err := c.Exec("SET CONSTRAINTS ALL IMMEDIATE; SET CONSTRAINTS ALL DEFERRED")
	return err
}

func (s *postgresStage) lock(c *Conn) error {
	err := lockWorkspace(c, s.workspaceID, s.backend.lockWait)
	s.stopWatching()
	return err
}

func (s *postgresStage) lastID(table string) (last int64, err error) {
	last, known := s.lastIDs[table]
	if !known {
		// The sequence has no last value straight after a restore.
		highest := `SELECT coalesce(greatest(max(id), pg_sequence_last_value(pg_get_serial_sequence(quote_ident(?), 'id'))), 0) FROM "` + table + `"`
		err = s.own.Row(highest, table).Scan(&last)
		s.lastIDs[table] = last
	}
	return last, err
}

// indexRows has nothing to do, since the rows are in their table's indexes.
func (*postgresStage) indexRows(string) error { return nil }
