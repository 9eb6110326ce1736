package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"modernc.org/sqlite"
)

// FileName is the SQLite database's name inside the data folder.
const FileName = "data.db"

// lockWait is how long a write waits for another process to finish its own.
const lockWait = 15 * time.Second

// sqliteBackend has one writer beside a pool of readers, so that neither waits for the other.
type sqliteBackend struct {
	path    string
	pool    *sql.DB
	orm     *gorm.DB
	readers chan *session // a nil entry is a connection not yet opened
	writer  *writer
}

// sqliteDialector is GORM's PostgreSQL dialect, whose DML SQLite shares, with SQLite's placeholders.
type sqliteDialector struct{ gorm.Dialector }

func (sqliteDialector) Name() string { return string(SQLite) }

func (sqliteDialector) BindVarTo(w clause.Writer, _ *gorm.Statement, _ any) { _ = w.WriteByte('?') }

func openSQLite(ctx context.Context, dir string) (backend, error) {
	path, err := createFile(dir)
	if err != nil {
		return nil, fmt.Errorf("open the data folder: %w", err)
	}
	// As durable as fsync, and what SQLite's own builds use. Systems without it keep fsync.
	_, _ = sqlite.Fdatasync(true)
	settings := url.Values{"_pragma": {
		fmt.Sprintf("busy_timeout(%d)", lockWait.Milliseconds()), "synchronous(FULL)", "foreign_keys(ON)",
		"journal_size_limit(67108864)", "temp_store(MEMORY)",
	}}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: settings.Encode()}
	pool, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	b := &sqliteBackend{path: path, pool: pool, readers: make(chan *session, max(4, runtime.GOMAXPROCS(0)))}
	for range cap(b.readers) {
		b.readers <- nil
	}
	// RETURNING would make SQLite journal every insert by itself.
	if b.orm, err = openORM(sqliteDialector{postgres.New(postgres.Config{Conn: pool, WithoutReturning: true})}); err == nil {
		err = b.startWriter(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), pool.Close())
	}
	return b, nil
}

// createFile makes the database file itself, because SQLite would let other users read it.
func createFile(dir string) (string, error) {
	path, err := filepath.Abs(filepath.Join(dir, FileName))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	// Closing a descriptor drops this process's locks on the file, so an existing one is never opened.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return path, nil
	} else if err != nil {
		return "", err
	}
	return path, file.Close()
}

func (b *sqliteBackend) startWriter(ctx context.Context) error {
	// Indexes' hot pages are written again and again, so fewer checkpoints copy far fewer pages.
	s, err := newSession(ctx, b.pool, b.orm, "PRAGMA cache_size = -16384", "PRAGMA wal_autocheckpoint = 8000")
	if err != nil {
		return err
	}
	var mode string
	if err := s.Row("PRAGMA journal_mode").Scan(&mode); err != nil || mode != "wal" {
		// Two processes that switch a new file to WAL at once fail instead of waiting.
		err = b.exclusively(ctx, func(*sql.DB) error { return s.Row("PRAGMA journal_mode = WAL").Scan(&mode) })
		if err != nil {
			return errors.Join(err, s.close())
		}
	}
	b.writer = startWriter(s)
	return nil
}

func (b *sqliteBackend) read(ctx context.Context, snapshot bool, work func(*Conn) error) (err error) {
	var s *session
	select {
	case s = <-b.readers:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { b.readers <- s }()
	if s == nil {
		if s, err = newSession(ctx, b.pool, b.orm, "PRAGMA query_only = ON", "PRAGMA cache_size = -8192"); err != nil {
			return err
		}
	}
	if snapshot {
		if _, err := s.Exec("BEGIN"); err != nil {
			return err
		}
		defer func() { _, _ = s.Exec("ROLLBACK") }() // only releases the snapshot
	}
	return work(&s.Conn)
}

func (b *sqliteBackend) write(ctx context.Context, _ int64, work func(*Conn) error) error {
	return b.writer.submit(ctx, work)
}

func (b *sqliteBackend) exclusively(ctx context.Context, work func(*sql.DB) error) error {
	lock := flock.New(b.path + ".lock")
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	return errors.Join(work(b.pool), lock.Close())
}

func (b *sqliteBackend) close() error {
	var problems []error
	for range cap(b.readers) {
		if s := <-b.readers; s != nil {
			problems = append(problems, s.close())
		}
	}
	problems = append(problems, b.writer.stop(), b.pool.Close())
	// A late reader finds the pool closed, instead of waiting for ever.
	b.readers <- nil
	return errors.Join(problems...)
}
