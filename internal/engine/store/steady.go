package store

import "slices"

// steadyRows are the rows that one SQLite reader has read since the last commit to the database.
type steadyRows struct {
	version int64
	rows    map[steadyKey][]Cell
}

type steadyKey struct {
	query string
	arg   any
}

// SteadyRow is Row for a small row that request after request reads. In a snapshot on SQLite, the query runs again only
// once something has been committed, so it must depend on nothing but the data. Its argument is a text or a number.
func (c *Conn) SteadyRow(query string, arg any) *Row {
	return &Row{conn: c, query: query, args: []any{arg}, steady: c.steady}
}

// moveTo forgets the rows unless they are of a version of the database.
func (s *steadyRows) moveTo(version int64) {
	if s.version != version {
		s.version = version
		clear(s.rows)
	}
}

func (s *steadyRows) find(r *Row) []Cell {
	if s == nil {
		return nil
	}
	return s.rows[steadyKey{r.query, r.args[0]}]
}

func (s *steadyRows) keep(r *Row, cells []Cell) {
	const most = 256
	if s.rows == nil || len(s.rows) == most {
		s.rows = map[steadyKey][]Cell{}
	}
	s.rows[steadyKey{r.query, r.args[0]}] = slices.Clone(cells)
}
