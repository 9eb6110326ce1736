package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"gorm.io/gorm"
)

const preparedPerSession = 256

// session is one SQLite connection with its prepared statements. One goroutine uses it at a time.
type session struct {
	Conn
	raw      *sql.Conn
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
	s := &session{raw: raw, prepared: prepared}
	// Statements are short, and a context that can end costs a goroutine for each.
	s.Conn = Conn{Dialect: SQLite, ctx: context.WithoutCancel(ctx), pool: s, root: orm}
	if err := raw.Raw(keepPlans); err != nil {
		return nil, errors.Join(err, raw.Close())
	}
	for _, statement := range setup {
		if _, err := raw.ExecContext(ctx, statement); err != nil {
			return nil, errors.Join(err, raw.Close())
		}
	}
	return s, nil
}

func (s *session) PrepareContext(ctx context.Context, query string) (*sql.Stmt, error) {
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
	return statement.ExecContext(ctx, args...)
}

func (s *session) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := s.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

func (s *session) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	statement, err := s.PrepareContext(ctx, query)
	if err != nil {
		// Only database/sql can make a Row that carries the error.
		return s.raw.QueryRowContext(ctx, query, args...)
	}
	return statement.QueryRowContext(ctx, args...)
}

func (s *session) close() error {
	s.prepared.Purge()
	return s.raw.Close()
}
