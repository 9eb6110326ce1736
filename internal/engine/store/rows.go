package store

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"

	"github.com/project-apps/project-apps/internal/engine/store/lite"
)

// Cell is one value of a row, on either database.
type Cell = lite.Cell

// The kinds of a Cell. Other is a []byte, or one of PostgreSQL's types such as bool and time.Time.
const (
	Null    = lite.Null
	Integer = lite.Integer
	Real    = lite.Real
	Text    = lite.Text
	Other   = lite.Other
)

// Rows is the current row of a query.
type Rows struct {
	sqlite   *lite.Statement
	postgres *sql.Rows

	// Cells keeps these for PostgreSQL's next row.
	cells   []Cell
	targets []any
}

// Scan copies the row's values through pointers, as database/sql does.
func (r *Rows) Scan(targets ...any) error {
	if r.sqlite == nil {
		return r.postgres.Scan(targets...)
	}
	return copyCells(r.sqlite.Cells(), targets)
}

func copyCells(cells []Cell, targets []any) error {
	if len(cells) != len(targets) {
		return fmt.Errorf("the query has %d columns, and Scan was given %d places", len(cells), len(targets))
	}
	for at, target := range targets {
		if err := cells[at].CopyTo(target); err != nil {
			return fmt.Errorf("column %d: %w", at+1, err)
		}
	}
	return nil
}

// Cells is the cheapest way to read a row. The next row reuses the slice, but not the values in it.
func (r *Rows) Cells() ([]Cell, error) {
	if r.sqlite != nil {
		return r.sqlite.Cells(), nil
	}
	if r.cells == nil {
		names, err := r.postgres.Columns()
		if err != nil {
			return nil, err
		}
		r.cells = make([]Cell, len(names))
		for at := range r.cells {
			r.targets = append(r.targets, &r.cells[at].Other)
		}
	}
	err := r.postgres.Scan(r.targets...)
	for at := range r.cells {
		r.cells[at] = lite.CellOf(r.cells[at].Other)
	}
	return r.cells, err
}

// Columns names the query's columns.
func (r *Rows) Columns() ([]string, error) {
	if r.sqlite != nil {
		return r.sqlite.Columns(), nil
	}
	return r.postgres.Columns()
}

// ColumnTypes describes PostgreSQL's columns. SQLite's have no types, so each is nil there.
func (r *Rows) ColumnTypes() ([]*sql.ColumnType, error) {
	if r.sqlite != nil {
		return make([]*sql.ColumnType, len(r.sqlite.Columns())), nil
	}
	return r.postgres.ColumnTypes()
}

func (r *Rows) next() bool {
	if r.sqlite != nil {
		return r.sqlite.Next()
	}
	return r.postgres.Next()
}

// close reports what ended the rows early, if anything did.
func (r *Rows) close() error {
	if r.sqlite != nil {
		return r.sqlite.Close()
	}
	return errors.Join(r.postgres.Close(), r.postgres.Err())
}

// Row is a query for one row. It runs at Scan.
type Row struct {
	conn  *Conn
	query string
	args  []any
	// steady may have the row already.
	steady *steadyRows
}

// Scan copies the first row's values through pointers, or gives sql.ErrNoRows when there is none.
func (r *Row) Scan(targets ...any) error {
	if cells := r.steady.find(r); cells != nil {
		return cmp.Or(r.conn.ctx.Err(), copyCells(cells, targets))
	}
	rows, err := r.conn.query(r.query, r.args)
	if err != nil {
		return err
	}
	if err = sql.ErrNoRows; rows.next() {
		if err = rows.Scan(targets...); r.steady != nil {
			r.steady.keep(r, rows.sqlite.Cells())
		}
	}
	if failure := rows.close(); failure != nil {
		return failure
	}
	return err
}
