package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"

	"github.com/project-apps/project-apps/internal/engine/fault"
)

const (
	postgresConnections = 16
	// Workspace ids are positive, so no workspace's advisory lock is one of these.
	migrationLock = -1
	stagesLock    = -2
)

type postgresBackend struct {
	pool     *sql.DB
	orm      *gorm.DB
	shares   *shares
	lockWait time.Duration
	pooled   bool
}

func openPostgres(ctx context.Context, config Config, shares *shares) (backend, error) {
	settings, err := pgx.ParseConfig(config.URL)
	if err != nil {
		// The parser's error can quote the URL, password included.
		return nil, errors.New("the database URL is not valid; write it as postgres://user:password@host:5432/database")
	}
	settings.ConnectTimeout = cmp.Or(settings.ConnectTimeout, 15*time.Second)
	settings.RuntimeParams["client_encoding"] = "UTF8"
	server, err := inspectPostgres(ctx, settings)
	switch {
	case err != nil:
		return nil, fmt.Errorf("connect to PostgreSQL: %w", err)
	case server.encoding != "UTF8":
		return nil, fault.New(fault.InvalidOperation,
			fmt.Sprintf("The PostgreSQL database %q has the encoding %s, which would garble text; it must be UTF8.", server.database, server.encoding),
			"Make one with: CREATE DATABASE name ENCODING 'UTF8' TEMPLATE template0")
	case config.MustExist && !server.migrated:
		return nil, noDatabase(fmt.Sprintf("There is no database of this program in the PostgreSQL database %q.", server.database))
	case server.pooled && settings.DefaultQueryExecMode == pgx.QueryExecModeCacheStatement:
		// A pooler may give each transaction another connection, which lacks the statements prepared on the last.
		settings.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	if !server.pooled { // a pooler refuses a connection that brings this setting
		settings.RuntimeParams["lock_timeout"] = cmp.Or(settings.RuntimeParams["lock_timeout"], asTimeout(config.LockWait))
	}
	pool := stdlib.OpenDB(*settings)
	pool.SetMaxOpenConns(postgresConnections)
	pool.SetMaxIdleConns(postgresConnections)
	pool.SetConnMaxIdleTime(5 * time.Minute)
	orm, err := openORM(postgres.New(postgres.Config{Conn: pool}))
	return &postgresBackend{pool, orm, shares, config.LockWait, server.pooled}, err
}

// asTimeout spells a wait as PostgreSQL's settings do, where 0 would mean no limit.
func asTimeout(wait time.Duration) string { return strconv.FormatInt(max(1, wait.Milliseconds()), 10) }

type postgresServer struct {
	database, encoding string
	migrated           bool
	// pooled is true behind a pooler such as PgBouncer, which greets a client with a process id of its own making.
	pooled bool
}

func inspectPostgres(ctx context.Context, settings *pgx.ConnConfig) (server postgresServer, err error) {
	conn, err := pgx.ConnectConfig(ctx, settings)
	if err != nil {
		return server, err
	}
	var process uint32
	err = conn.QueryRow(ctx, "SELECT current_database(), current_setting('server_encoding'), to_regclass($1) IS NOT NULL, pg_backend_pid()",
		pgx.QueryExecModeExec, goose.DefaultTablename).Scan(&server.database, &server.encoding, &server.migrated, &process)
	server.pooled = process != conn.PgConn().PID()
	return server, errors.Join(err, conn.Close(ctx))
}

func (b *postgresBackend) read(ctx context.Context, snapshot bool, work func(*Conn) error) error {
	if !snapshot && !b.pooled {
		return work(&Conn{Dialect: Postgres, ctx: ctx, pool: b.pool, root: b.orm})
	}
	return b.transact(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}, func(c *Conn) error {
		if b.pooled { // a pooler keeps a setting only for the length of a transaction
			if _, err := c.Exec("SET LOCAL lock_timeout = " + asTimeout(b.lockWait)); err != nil {
				return err
			}
		}
		return work(c)
	})
}

func (b *postgresBackend) write(ctx context.Context, workspaceID int64, work func(*Conn) error) error {
	deadline := time.Now().Add(b.lockWait)
	queueing, cancel := context.WithDeadlineCause(ctx, deadline, errLocked)
	defer cancel()
	release, err := b.shares.takeForWrite(queueing, workspaceID)
	if err != nil {
		return err
	}
	defer release()
	// Read committed, so that statements after the lock see what its last holder wrote.
	return b.transact(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted}, func(c *Conn) error {
		if err := lockWorkspace(c, workspaceID, time.Until(deadline)); err != nil {
			return err
		}
		return work(c)
	})
}

func lockWorkspace(c *Conn, workspaceID int64, wait time.Duration) error {
	_, err := c.Exec("SELECT set_config('lock_timeout', ?, true), pg_advisory_xact_lock(?)", asTimeout(wait), workspaceID)
	return err
}

func (b *postgresBackend) transact(ctx context.Context, options *sql.TxOptions, work func(*Conn) error) error {
	conn, err := b.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }() // only gives it back
	tx, err := conn.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	p := &postgresTx{tx: tx, conn: conn}
	defer func() { _ = p.awaitCopies() }() // a write that has failed may have left some
	if err := work(&Conn{Dialect: Postgres, ctx: ctx, pool: p, root: b.orm}); err != nil {
		return cmp.Or(p.failure, err)
	}
	return p.commit()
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

func (b *postgresBackend) scrub(context.Context) error { return nil }

func (b *postgresBackend) close() error { return b.pool.Close() }
