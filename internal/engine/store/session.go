package store

import (
	"context"
	"database/sql"
	"errors"

	"gorm.io/gorm"

	"github.com/project-apps/project-apps/internal/engine/store/lite"
)

// session is one SQLite connection. One goroutine uses it at a time.
//
// Statements are short, so a context is looked at before each, and never interrupts one.
type session struct {
	*lite.Conn
	orm *gorm.DB
	// pool is the same connection, for GORM.
	pool   *sql.DB
	steady steadyRows
}

func newSession(path string, orm *gorm.DB, setup ...string) (*session, error) {
	conn, err := lite.Open(path)
	if err != nil {
		return nil, err
	}
	for _, statement := range setup {
		if err := conn.Exec(statement); err != nil {
			return nil, errors.Join(err, conn.Close())
		}
	}
	return &session{Conn: conn, orm: orm, pool: conn.Pool()}, nil
}

// conn lends the session to work that stops when ctx ends.
func (s *session) conn(ctx context.Context) *Conn {
	return &Conn{Dialect: SQLite, ctx: ctx, pool: s, sqlite: s.Conn, root: s.orm}
}

// unending keeps database/sql from closing rows in a goroutine of its own when ctx ends. One that has ended makes it refuse the statement.
func unending(ctx context.Context) context.Context {
	if ctx.Err() != nil {
		return ctx
	}
	return context.Background()
}

func (s *session) PrepareContext(ctx context.Context, query string) (*sql.Stmt, error) {
	return s.pool.PrepareContext(unending(ctx), query)
}

func (s *session) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	return s.pool.ExecContext(unending(ctx), query, args...)
}

func (s *session) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return s.pool.QueryContext(unending(ctx), query, args...)
}

func (s *session) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	return s.pool.QueryRowContext(unending(ctx), query, args...)
}

func (s *session) close() error { return errors.Join(s.pool.Close(), s.Close()) }
