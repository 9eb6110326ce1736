package store

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"gorm.io/gorm"
)

const preparedPerSession = 256

// session is one SQLite connection with its prepared statements. One goroutine uses it at a time.
//
// It looks at a context before each statement, and does not hand it to the driver: statements are short,
// and a context that can end costs the driver a goroutine for each.
type session struct {
	raw      *sql.Conn
	orm      *gorm.DB
	prepared *simplelru.LRU[string, *sql.Stmt]
}

func newSession(ctx context.Context, pool *sql.DB, orm *gorm.DB, setup ...string) (*session, error) {
	prepared, err := simplelru.NewLRU(preparedPerSession, func(_ string, evicted *sql.Stmt) { _ = evicted.Close() })
	if err != nil {
		return nil, err
	}
	raw, err := pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	if err := raw.Raw(keepPlans); err != nil {
		slog.WarnContext(ctx, "reads will be slower, because SQLite plans each query anew", "cause", err)
	}
	for _, statement := range setup {
		if _, err := raw.ExecContext(ctx, statement); err != nil {
			return nil, errors.Join(err, raw.Close())
		}
	}
	return &session{raw, orm, prepared}, nil
}

// conn lends the session to work that stops when ctx ends.
func (s *session) conn(ctx context.Context) *Conn {
	return &Conn{Dialect: SQLite, ctx: ctx, pool: s, root: s.orm}
}

// exec runs a statement that must run even if the caller has gone, such as ROLLBACK.
func (s *session) exec(query string, args ...any) error {
	_, err := s.ExecContext(context.Background(), query, args...)
	return err
}

func (s *session) PrepareContext(ctx context.Context, query string) (*sql.Stmt, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if statement, ok := s.prepared.Get(query); ok {
		return statement, nil
	}
	statement, err := s.raw.PrepareContext(ctx, query)
	if err == nil {
		s.prepared.Add(query, statement)
	}
	return statement, err
}

func (s *session) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	statement, err := s.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(context.WithoutCancel(ctx), args...)
}

func (s *session) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := s.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(context.WithoutCancel(ctx), args...)
}

func (s *session) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	statement, err := s.PrepareContext(ctx, query)
	if err != nil {
		// Only database/sql can make a Row that carries the error.
		return s.raw.QueryRowContext(ctx, query, args...)
	}
	return statement.QueryRowContext(context.WithoutCancel(ctx), args...)
}

func (s *session) close() error {
	s.prepared.Purge()
	return s.raw.Close()
}
