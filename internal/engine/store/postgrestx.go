package store

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"strings"
)

// longRun is how many rows a table takes one by one, with nothing else asked of it, before the rest wait to go together.
const longRun = 20

// postgresTx is a transaction that sends a table's waiting rows before any statement that names the table. So its
// statements see every row, and ids keep their order.
type postgresTx struct {
	tx   *sql.Tx
	conn *sql.Conn
	runs map[string]*run
	// drawn is nil until ExpectMany.
	drawn map[string]*drawnIDs
	// failure is why rows could not be sent. PostgreSQL then refuses every statement, without saying why again.
	failure error
	// copies are under way in the background, oldest first.
	copies []*backgroundCopy
}

// run is the rows that a table has had from InsertLater since another statement named it.
type run struct {
	rows    int
	waiting *Bulk
	updates *waitingUpdates
}

// postgresTx is nil on SQLite.
func (c *Conn) postgresTx() *postgresTx {
	if c.stage != nil {
		c = c.stage.own
	}
	p, _ := c.pool.(*postgresTx)
	return p
}

// InsertLater inserts a row by calling now or, amid many rows for one table of PostgreSQL, by sending its values with
// the others' in one round trip. Nothing but the speed tells the two apart, and when an error is heard of.
// A table must always be given the same columns.
func (c *Conn) InsertLater(table string, now func() error, values func() (columns []string, row []any, err error)) error {
	p := c.postgresTx()
	if p == nil {
		return now()
	}
	if err := c.Land(); err != nil {
		return err
	}
	r := p.runOf(table)
	if r.rows++; r.rows <= longRun {
		err := now() // which ends the run, as any statement on the table does
		p.runs[table] = r
		return err
	}
	columns, row, err := values()
	if err != nil {
		return err
	}
	if r.waiting == nil {
		r.waiting = c.Bulk(table, columns)
	}
	return r.waiting.Add(row)
}

func (p *postgresTx) runOf(table string) *run {
	if p.runs == nil {
		p.runs = map[string]*run{}
	}
	if p.runs[table] == nil {
		p.runs[table] = &run{}
	}
	return p.runs[table]
}

// before ends the runs of the tables that a statement may touch, and frees the connection for it.
func (p *postgresTx) before(query string) {
	for table := range p.runs {
		if strings.Contains(query, table) {
			p.endRun(table)
		}
	}
	_ = p.awaitCopies() // the statement then fails too
}

func (p *postgresTx) endRun(table string) {
	p.send(p.runs[table])
	delete(p.runs, table)
}

// flush sends all that waits.
func (p *postgresTx) flush() error {
	for _, table := range slices.Collect(maps.Keys(p.runs)) {
		p.endRun(table)
	}
	return p.awaitCopies()
}

func (p *postgresTx) commit() error {
	if err := p.flush(); err != nil {
		return err
	}
	return p.tx.Commit()
}

func (p *postgresTx) PrepareContext(ctx context.Context, query string) (*sql.Stmt, error) {
	p.before(query)
	return p.tx.PrepareContext(ctx, query)
}

func (p *postgresTx) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	p.before(query)
	return p.tx.ExecContext(ctx, query, args...)
}

func (p *postgresTx) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	p.before(query)
	return p.tx.QueryContext(ctx, query, args...) //nolint:sqlclosecheck // the caller closes them
}

func (p *postgresTx) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	p.before(query)
	return p.tx.QueryRowContext(ctx, query, args...)
}
