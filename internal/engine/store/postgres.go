package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
)

const (
	postgresConnections = 16
	// Workspace ids are positive, so no workspace's advisory lock is this one.
	migrationLock = -1
)

type postgresBackend struct {
	pool *sql.DB
	orm  *gorm.DB
}

func openPostgres(ctx context.Context, url string) (backend, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		// The parser's error can quote the URL, password included.
		return nil, errors.New("the database URL is not valid; write it as postgres://user:password@host:5432/database")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = lockWait
	}
	if _, chosen := config.RuntimeParams["lock_timeout"]; !chosen {
		config.RuntimeParams["lock_timeout"] = fmt.Sprint(lockWait.Milliseconds())
	}
	pool := stdlib.OpenDB(*config)
	pool.SetMaxOpenConns(postgresConnections)
	pool.SetMaxIdleConns(postgresConnections)
	pool.SetConnMaxIdleTime(5 * time.Minute)
	if err := pool.PingContext(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("connect to PostgreSQL: %w", err), pool.Close())
	}
	orm, err := openORM(postgres.New(postgres.Config{Conn: pool}))
	return &postgresBackend{pool, orm}, err
}

func (b *postgresBackend) read(ctx context.Context, snapshot bool, work func(*Conn) error) error {
	if !snapshot {
		return work(&Conn{Dialect: Postgres, ctx: ctx, pool: b.pool, root: b.orm})
	}
	return b.transact(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}, work)
}

func (b *postgresBackend) write(ctx context.Context, workspaceID int64, work func(*Conn) error) error {
	// Read committed, so that statements after the lock see what its last holder wrote.
	return b.transact(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted}, func(c *Conn) error {
		if err := c.Hold(workspaceID); err != nil {
			return err
		}
		return work(c)
	})
}

func (b *postgresBackend) transact(ctx context.Context, options *sql.TxOptions, work func(*Conn) error) error {
	tx, err := b.pool.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if err := work(&Conn{Dialect: Postgres, ctx: ctx, pool: tx, root: b.orm}); err != nil {
		return err
	}
	return tx.Commit()
}

func (b *postgresBackend) exclusively(ctx context.Context, work func(*sql.DB) error) error {
	return b.transact(ctx, nil, func(c *Conn) error {
		if _, err := c.Exec("SET LOCAL lock_timeout = 0"); err != nil {
			return err
		}
		if err := c.Hold(migrationLock); err != nil {
			return err
		}
		return work(b.pool)
	})
}

func (b *postgresBackend) close() error { return b.pool.Close() }
