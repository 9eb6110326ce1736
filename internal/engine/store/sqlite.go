package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"modernc.org/sqlite"

	"github.com/project-apps/project-apps/internal/engine/store/lite"
)

// FileName is the SQLite database's name inside the data folder.
const FileName = "data.db"

// sqliteBackend has one writer beside a pool of readers, so that neither waits for the other.
type sqliteBackend struct {
	path string
	// pool is only for migrations.
	pool *sql.DB
	// settings are the statements that every connection starts with.
	settings []string
	orm      *gorm.DB
	writer   *writer

	// staging holds a token while there is a Stage.
	staging chan struct{}
	// reading holds a token for each read under way.
	reading chan struct{}
	// idle is a stack, so that no more readers are opened, each with its cache, than are needed at once.
	idle      []*session
	closed    bool
	idleMutex sync.Mutex
}

// sqliteDialector is GORM's PostgreSQL dialect, whose DML SQLite shares, with SQLite's placeholders.
type sqliteDialector struct{ gorm.Dialector }

func (sqliteDialector) Name() string { return string(SQLite) }

func (sqliteDialector) BindVarTo(w clause.Writer, _ *gorm.Statement, _ any) { _ = w.WriteByte('?') }

func openSQLite(ctx context.Context, config Config, readers int) (backend, error) {
	path, err := filepath.Abs(filepath.Join(config.DataDir, FileName))
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); config.MustExist && (errors.Is(err, os.ErrNotExist) || err == nil && info.Size() == 0) {
		return nil, noDatabase("There is no database in " + filepath.Dir(path) + ".")
	}
	if err := createFile(path); err != nil {
		return nil, fmt.Errorf("open the data folder: %w", err)
	}
	if err := lite.Tune(); err != nil {
		slog.WarnContext(ctx, "the database will be slower, because SQLite has not taken its settings", "cause", err)
	}
	// As durable as fsync, and what SQLite's own builds use. Systems without it keep fsync.
	_, _ = sqlite.Fdatasync(true)
	pragmas := []string{
		fmt.Sprintf("busy_timeout(%d)", config.LockWait.Milliseconds()), "foreign_keys(ON)", "journal_size_limit(83886080)",
		// On macOS, only fullfsync flushes the drive.
		"synchronous(FULL)", "fullfsync(ON)",
		// Large sorts and savepoint journals go to files. In memory they have no bound, and SQLite walks the
		// whole journal after each statement, which makes a large write quadratic.
		"temp_store(FILE)",
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: url.Values{"_pragma": pragmas}.Encode()}
	pool, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	b := &sqliteBackend{path: path, pool: pool, staging: make(chan struct{}, 1), reading: make(chan struct{}, readers)}
	for _, pragma := range pragmas {
		b.settings = append(b.settings, "PRAGMA "+pragma)
	}
	// RETURNING would make SQLite journal every insert by itself.
	if b.orm, err = openORM(sqliteDialector{postgres.New(postgres.Config{Conn: pool, WithoutReturning: true})}); err == nil {
		err = b.startWriter(ctx, config.LockWait)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), pool.Close())
	}
	return b, nil
}

// createFile makes the database file itself, because SQLite would let other users read it.
func createFile(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// Closing a descriptor drops this process's locks on the file, so an existing one is never opened.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

func (b *sqliteBackend) connect(setup ...string) (*session, error) {
	return newSession(b.path, b.orm, slices.Concat(b.settings, setup)...)
}

func (b *sqliteBackend) startWriter(ctx context.Context, lockWait time.Duration) error {
	s, err := b.connect(
		// The checkpointer acts well before the log has this many pages, unless one write brings them.
		"PRAGMA cache_size = -24576", "PRAGMA wal_autocheckpoint = 24000",
		// This holds for the whole process. The system's own folder may be read-only, or kept in memory.
		"PRAGMA temp_store_directory = '"+strings.ReplaceAll(filepath.Dir(b.path), "'", "''")+"'")
	if err != nil {
		return err
	}
	var mode string
	if err = s.conn(ctx).Row("PRAGMA journal_mode").Scan(&mode); err != nil || mode != "wal" {
		// Two processes that switch a new file to WAL at once fail instead of waiting.
		err = b.exclusively(ctx, func(*sql.DB) error { return s.conn(ctx).Row("PRAGMA journal_mode = WAL").Scan(&mode) })
	}
	if err == nil {
		err = s.Exec("PRAGMA busy_timeout = 0") // the writer does its own waiting
	}
	if err != nil {
		return errors.Join(err, s.close())
	}
	b.writer = startWriter(s, checkpointer{connect: func() (*session, error) { return b.connect() }}, lockWait)
	return nil
}

func (b *sqliteBackend) read(ctx context.Context, snapshot bool, work func(*Conn) error) error {
	if !takePlace(ctx, b.reading) {
		return ctx.Err()
	}
	defer func() { <-b.reading }()
	s, err := b.takeReader()
	if err != nil {
		return err
	}
	defer b.returnReader(s)
	c := s.conn(ctx)
	if snapshot {
		held, err := s.Snapshot()
		if err != nil {
			return err
		}
		defer held.End()
		s.steady.moveTo(held.Version)
		c.steady = &s.steady
	}
	return work(c)
}

func (b *sqliteBackend) takeReader() (*session, error) {
	b.idleMutex.Lock()
	if last := len(b.idle) - 1; last >= 0 {
		defer b.idleMutex.Unlock()
		s := b.idle[last]
		b.idle = b.idle[:last]
		return s, nil
	}
	closed := b.closed
	b.idleMutex.Unlock()
	if closed {
		return nil, errClosed
	}
	return b.connect("PRAGMA query_only = ON", "PRAGMA cache_size = -4096")
}

func (b *sqliteBackend) returnReader(s *session) {
	b.idleMutex.Lock()
	defer b.idleMutex.Unlock()
	b.idle = append(b.idle, s)
}

func (b *sqliteBackend) write(ctx context.Context, _ int64, work func(*Conn) error) error {
	return b.writer.submit(&job{ctx: ctx, work: work})
}

// scrub uses VACUUM, since zeroing what is deleted would slow every write, and miss what was deleted before.
func (b *sqliteBackend) scrub(ctx context.Context) error {
	vacuum := func(c *Conn) error {
		_, err := c.Exec("VACUUM")
		return err
	}
	// The old pages stay in the file, and in the log, until a checkpoint that no reader holds back.
	checkpoint := func(c *Conn) error {
		var blocked bool
		var logged, copied int
		if err := c.Row("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&blocked, &logged, &copied); err != nil || !blocked {
			return err
		}
		return errLocked
	}
	for _, step := range []func(*Conn) error{vacuum, checkpoint} {
		// A try holds up the writes for only a moment, and they go on between tries.
		err := retryWhileLocked(ctx, time.Now().Add(b.writer.lockWait), 50*time.Millisecond, func() error {
			return b.writer.submit(&job{ctx: ctx, outsideTransaction: true, work: func(c *Conn) error {
				return retryWhileLocked(ctx, time.Now().Add(100*time.Millisecond), lockPoll, func() error { return step(c) })
			}})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *sqliteBackend) exclusively(ctx context.Context, work func(*sql.DB) error) error {
	lock := flock.New(b.path + ".lock")
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	return errors.Join(work(b.pool), lock.Close())
}

func (b *sqliteBackend) close() error {
	for range cap(b.reading) {
		b.reading <- struct{}{}
	}
	var problems []error
	for _, s := range b.idle {
		problems = append(problems, s.close())
	}
	b.idle, b.closed = nil, true
	problems = append(problems, b.writer.stop(), b.pool.Close())
	<-b.reading // so that a late reader finds the database closed, instead of waiting for ever
	return errors.Join(problems...)
}
