package store

import (
	"context"
	"database/sql"
	"errors"
)

// ErrStale says that a staged write stored nothing, because another write has changed what it rests on.
var ErrStale = errors.New("another write came between a staged write's start and its turn")

// Stage lets a long write do its work before it takes the write lock. Then it lands: it takes the lock, checks that what it read
// still holds, and stores what had to wait. From there on it is a write like any other, with one commit.
//
// Any statement on the write's Conn lands it first, so code that knows nothing of stages stays right.
type Stage struct {
	// Prepare runs just before the lock is taken. Check is the first thing to run under it, and may give ErrStale.
	// Store runs once the checked rows are in their tables.
	Prepare, Check, Store func(*Conn) error

	way stageWay
	// own is the connection without the stage.
	own *Conn
	// later keeps the statements of ExecLater on SQLite, once the write has landed.
	later *writer

	// holds is set by the first checked row.
	holds bool
	// left is set once the landing has begun, and failure if that went wrong.
	left    bool
	failure error
}

// stageWay is what the databases' stages differ in.
type stageWay interface {
	rowKeeper
	lastID(table string) (int64, error)
	indexRows(table string) error
	// landing gives the steps of the landing, with the stage's Prepare, Check and Store among them.
	landing() []func(*Conn) error
}

// WriteStaged is Write by way of a Stage. Work must land it if it has staged anything that is to be stored.
// Where the database allows no stage, work finds it landed.
func (db *DB) WriteStaged(ctx context.Context, workspaceID int64, work func(*Conn) error) error {
	return explain(db.backend.writeStaged(ctx, workspaceID, work))
}

// VoidStages makes the staged writes of all processes stale. It is for a write that changes records and leaves no history.
func (c *Conn) VoidStages() (err error) {
	if c.Dialect == Postgres {
		return c.Hold(stagesLock)
	}
	_, err = c.Exec("CREATE VIEW new_schema_version AS SELECT 1; DROP VIEW new_schema_version")
	return err
}

// conn is the connection that lands the stage before any statement.
func (s *Stage) conn() *Conn {
	return &Conn{Dialect: s.own.Dialect, ctx: s.own.ctx, pool: landingPool{s}, sqlite: s.own.sqlite, root: s.own.root, stage: s}
}

// Holds reports whether any rows are staged.
func (s *Stage) Holds() bool { return s.holds }

// LastID is the highest id that a table had given out when the stage began or, on PostgreSQL, when it was first asked.
func (s *Stage) LastID(table string) (int64, error) { return s.way.lastID(table) }

// Index makes it faster to find a table's staged rows by a value, and may make staging them slower.
func (s *Stage) Index(table string) error { return s.way.indexRows(table) }

// Stage is nil unless the write is staged and has not landed yet.
func (c *Conn) Stage() *Stage {
	if c.stage == nil || c.stage.left {
		return nil
	}
	return c.stage
}

// Snapshot is the transaction, for a read that does not land a stage. It sees the staged rows too and, on PostgreSQL, what others
// have committed since. The stage's Check must see to it that the answer still holds.
func (c *Conn) Snapshot() *Conn {
	if c.Stage() == nil {
		return c
	}
	return c.stage.own
}

// Land makes a staged write an ordinary one. After a failure every statement fails, and so does the write.
func (c *Conn) Land() error {
	if c.stage == nil {
		return nil
	}
	c.writer = c.stage.later
	return c.stage.land()
}

func (s *Stage) land() error {
	if s.left {
		return s.failure
	}
	s.left = true
	for _, step := range s.way.landing() {
		if step != nil && s.failure == nil {
			s.failure = step(s.own)
		}
	}
	return s.failure
}

// landingPool lands a stage before any statement that goes through database/sql.
type landingPool struct{ stage *Stage }

// landed gives a context that has ended if the landing has failed. The write then reports why.
func (p landingPool) landed(ctx context.Context) context.Context {
	if p.stage.land() == nil {
		return ctx
	}
	ended, cancel := context.WithCancel(ctx)
	cancel()
	return ended
}

func (p landingPool) PrepareContext(ctx context.Context, query string) (*sql.Stmt, error) {
	return p.stage.own.pool.PrepareContext(p.landed(ctx), query)
}

func (p landingPool) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	return p.stage.own.pool.ExecContext(p.landed(ctx), query, args...)
}

func (p landingPool) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return p.stage.own.pool.QueryContext(p.landed(ctx), query, args...)
}

func (p landingPool) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	return p.stage.own.pool.QueryRowContext(p.landed(ctx), query, args...)
}
