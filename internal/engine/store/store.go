// Package store opens SQLite or PostgreSQL and runs transactions on either in the same way.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"os"
	"runtime"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/memory"
)

// Dialect names a database. It is also the name of that database's folder of migrations.
type Dialect string

// The databases.
const (
	SQLite   Dialect = "sqlite"
	Postgres Dialect = "postgres"
)

// Config says where the data is. A URL selects PostgreSQL; otherwise SQLite keeps a file in DataDir.
type Config struct {
	DataDir string
	URL     string
	// MustExist makes Open fail with NotFound, and create nothing, where there is no database yet.
	MustExist bool
	// LockWait is how long a write waits for another's lock. It is 15 seconds unless a test sets it.
	LockWait time.Duration
}

// DB is an open database. Other processes may be using it too.
type DB struct {
	Dialect Dialect
	backend backend
	shares  *shares
	tempDir string
}

type backend interface {
	read(ctx context.Context, snapshot bool, work func(*Conn) error) error
	write(ctx context.Context, workspaceID int64, work func(*Conn) error) error
	writeStaged(ctx context.Context, workspaceID int64, work func(*Conn) error) error
	writeUnsynced(ctx context.Context, work func(*Conn) error) error
	// exclusively runs a migration while no other process does.
	exclusively(ctx context.Context, work func(*sql.DB) error) error
	scrub(ctx context.Context) error
	close() error
}

// Open connects. Call Migrate before anything else.
func Open(ctx context.Context, config Config) (*DB, error) {
	config.LockWait = cmp.Or(config.LockWait, 15*time.Second)
	if config.URL != "" {
		shares := newShares(postgresConnections)
		opened, err := openPostgres(ctx, config, shares)
		return &DB{Postgres, opened, shares, os.TempDir()}, err
	}
	readers := min(max(8, 2*runtime.GOMAXPROCS(0)), 16) // each takes memory
	opened, err := openSQLite(ctx, config, readers)
	return &DB{SQLite, opened, newShares(readers), config.DataDir}, err
}

// Read runs work on one consistent snapshot. Work must not start another transaction.
// In every kind of transaction, statements fail once ctx has ended.
func (db *DB) Read(ctx context.Context, work func(*Conn) error) error {
	return explain(db.backend.read(ctx, true, work))
}

// ReadFor is Read for work whose length a caller decides. It waits while that caller, or their workspace,
// is using its whole share of the connections, and while memory is short.
func (db *DB) ReadFor(ctx context.Context, workspaceID int64, caller string, work func(*Conn) error) error {
	release, err := db.shares.takeForRead(ctx, workspaceID, caller)
	if err != nil {
		return err
	}
	defer release()
	if err := memory.Wait(ctx); err != nil {
		return err
	}
	return db.Read(ctx, work)
}

// ReadOnce is Read without the snapshot, which is cheaper when work is a single query.
func (db *DB) ReadOnce(ctx context.Context, work func(*Conn) error) error {
	return explain(db.backend.read(ctx, false, work))
}

// ReadBriefly is the cheapest way to run a few queries that need not share a snapshot. A snapshot saves SQLite
// locking its file for each, and costs PostgreSQL two more round trips.
func (db *DB) ReadBriefly(ctx context.Context, work func(*Conn) error) error {
	return explain(db.backend.read(ctx, db.Dialect == SQLite, work))
}

// Write runs work in a transaction and returns once it is on disk. An error from work undoes it all.
// The writes of one workspace run one after another, across processes; 0 stands for no workspace.
// Work must not start another transaction, and should do nothing slow.
func (db *DB) Write(ctx context.Context, workspaceID int64, work func(*Conn) error) error {
	return explain(db.backend.write(ctx, workspaceID, work))
}

// Scrub clears what has been deleted out of SQLite's files, by rewriting the database. Writes wait meanwhile.
// If it fails, it says so and may be called again. PostgreSQL's files are that server's own, and are left to it.
func (db *DB) Scrub(ctx context.Context) error {
	// What was deleted is gone for good, so a caller who leaves must not keep it on the disk.
	if err := db.backend.scrub(context.WithoutCancel(ctx)); err != nil {
		return unavailable(err, lang.M("The data is erased, but copies of it could not yet be cleared out of the database's files."),
			lang.M("Let any backup or import finish, see that the disk has room for two more copies of the database, then erase again."))
	}
	return nil
}

// Close waits for the writes under way and disconnects.
func (db *DB) Close() error { return db.backend.close() }

func openORM(dialector gorm.Dialector) (*gorm.DB, error) {
	orm, err := gorm.Open(dialector, &gorm.Config{
		SkipDefaultTransaction: true, DisableAutomaticPing: true, DisableNestedTransaction: true, Logger: logger.Discard,
	})
	if err != nil {
		return nil, fmt.Errorf("start GORM: %w", err)
	}
	return orm, nil
}
