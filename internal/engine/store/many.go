package store

import (
	"database/sql/driver"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// mostWaiting bounds the ids that are drawn ahead, and the updates that wait.
const mostWaiting = 1000

// drawnIDs are those that a transaction has taken from a table's sequence.
type drawnIDs struct {
	left []int64
	used int
}

// ExpectMany makes a write on PostgreSQL send its checked rows together from here on.
func (c *Conn) ExpectMany() error {
	p := c.postgresTx()
	if p == nil || p.drawn != nil {
		return nil
	}
	p.drawn = map[string]*drawnIDs{}
	// A row may then arrive before the one that it refers to.
	_, err := c.Exec("SET CONSTRAINTS ALL DEFERRED")
	return err
}

// manyRows is the rowKeeper of a write on PostgreSQL, after ExpectMany.
type manyRows struct{ conn *Conn }

// nextID draws an eighth as many ids as it has used, since those left over are a gap for good.
func (m manyRows) nextID(table string) (id int64, err error) {
	p := m.conn.postgresTx()
	if p.drawn[table] == nil {
		p.drawn[table] = &drawnIDs{}
	}
	ids := p.drawn[table]
	if len(ids.left) == 0 {
		const draw = "SELECT nextval((SELECT pg_get_serial_sequence(quote_ident(?), 'id')::regclass)) FROM generate_series(1, ?::int) ORDER BY 1"
		if ids.left, err = Column[int64](m.conn, draw, table, min(1+ids.used/8, mostWaiting)); err != nil {
			return 0, err
		}
	}
	id, ids.left, ids.used = ids.left[0], ids.left[1:], ids.used+1
	return id, nil
}

func (m manyRows) insert(table string, columns []string, values []any) error {
	now := func() error {
		_, err := m.conn.Exec(InsertInto(table, columns), values...)
		return err
	}
	return m.conn.InsertLater(table, now, func() ([]string, []any, error) { return columns, values, nil })
}

// update waits in the table's run, whose inserts go first.
func (m manyRows) update(table string, id int64, columns []string, values []any) (err error) {
	p, args := m.conn.postgresTx(), slices.Concat(values, []any{id})
	for i := range args {
		if args[i], err = driver.DefaultParameterConverter.ConvertValue(args[i]); err != nil {
			return err
		}
	}
	r := p.runOf(table)
	if r.updates == nil {
		r.updates = &waitingUpdates{conn: m.conn}
	}
	r.updates.add(m.conn.bind(updateOf(table, columns)), args)
	if r.updates.batch.Len() >= mostWaiting || r.updates.bytes >= mostBulkBytes {
		p.send(r)
	}
	return p.failure
}

type waitingUpdates struct {
	conn  *Conn
	batch pgx.Batch
	bytes int
}

func (u *waitingUpdates) add(query string, args []any) {
	u.batch.Queue(query, args...)
	for _, arg := range args {
		if text, isText := arg.(string); isText {
			u.bytes += len(text)
		}
	}
}

// send empties a run, which goes on.
func (p *postgresTx) send(r *run) {
	if r.waiting != nil && p.failure == nil {
		p.failure = r.waiting.Flush()
	}
	if u := r.updates; u != nil && p.awaitCopies() == nil {
		p.failure = p.conn.Raw(func(driverConn any) error {
			return driverConn.(*stdlib.Conn).Conn().SendBatch(u.conn.ctx, &u.batch).Close()
		})
	}
	r.updates = nil
}
