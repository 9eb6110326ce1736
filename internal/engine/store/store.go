// Package store opens SQLite or PostgreSQL and runs transactions on either in the same way.
package store

import (
	"context"
	"database/sql"
	"fmt"

	"gorm.io/gorm"
	"gorm.io/gorm/logger"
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
}

// DB is an open database. Other processes may be using it too.
type DB struct {
	Dialect Dialect
	backend backend
}

type backend interface {
	read(ctx context.Context, snapshot bool, work func(*Conn) error) error
	write(ctx context.Context, workspaceID int64, work func(*Conn) error) error
	// exclusively runs a migration while no other process does.
	exclusively(ctx context.Context, work func(*sql.DB) error) error
	close() error
}

// Open connects. Call Migrate before anything else.
func Open(ctx context.Context, config Config) (*DB, error) {
	if config.URL != "" {
		opened, err := openPostgres(ctx, config.URL)
		return &DB{Postgres, opened}, err
	}
	opened, err := openSQLite(ctx, config.DataDir)
	return &DB{SQLite, opened}, err
}

// Read runs work on one consistent snapshot. Work must not start another transaction.
func (db *DB) Read(ctx context.Context, work func(*Conn) error) error {
	return explain(db.backend.read(ctx, true, work))
}

// ReadOnce is Read without the snapshot, which is cheaper when work is a single query.
func (db *DB) ReadOnce(ctx context.Context, work func(*Conn) error) error {
	return explain(db.backend.read(ctx, false, work))
}

// Write runs work in a transaction and returns once it is on disk. An error from work undoes it all.
// The writes of one workspace run one after another, across processes; 0 stands for no workspace.
// Work must not start another transaction, and should do nothing slow.
func (db *DB) Write(ctx context.Context, workspaceID int64, work func(*Conn) error) error {
	return explain(db.backend.write(ctx, workspaceID, work))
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
