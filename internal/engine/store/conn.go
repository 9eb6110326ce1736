package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"github.com/project-apps/project-apps/internal/engine/store/lite"
)

// Conn is one transaction. Queries mark their arguments with ?, on either database, and are kept
// prepared, so values belong in arguments and never in the text.
type Conn struct {
	Dialect Dialect

	ctx     context.Context
	pool    gorm.ConnPool
	sqlite  *lite.Conn // nil on PostgreSQL
	root    *gorm.DB
	session *gorm.DB
	writer  *writer
	stage   *Stage
	// steady is set in a snapshot on SQLite.
	steady *steadyRows
}

// ORM is GORM on this transaction.
func (c *Conn) ORM() *gorm.DB {
	if c.session == nil {
		c.session = c.root.Session(&gorm.Session{NewDB: true, Context: c.ctx})
		c.session.Statement.ConnPool = c.pool
	}
	return c.session
}

// Exec runs a statement and returns how many rows it changed.
func (c *Conn) Exec(query string, args ...any) (int64, error) {
	if c.sqlite != nil {
		if err := cmp.Or(c.ctx.Err(), c.Land()); err != nil {
			return 0, err
		}
		if err := c.sqlite.Exec(query, args...); err != nil {
			return 0, err
		}
		return c.sqlite.Changed(), nil
	}
	result, err := c.pool.ExecContext(c.ctx, c.bind(query), args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// Hold makes a write take its turn among another workspace's writes too. Hold workspaces in ascending order.
func (c *Conn) Hold(workspaceID int64) (err error) {
	if c.Dialect == Postgres { // SQLite has one writer for all
		_, err = c.Exec("SELECT pg_advisory_xact_lock(?)", workspaceID)
	}
	return err
}

// Row runs a query for one row. Its Scan gives sql.ErrNoRows when there is none.
func (c *Conn) Row(query string, args ...any) *Row { return &Row{conn: c, query: query, args: args} }

func (c *Conn) query(query string, args []any) (rows Rows, err error) {
	if c.sqlite == nil {
		rows.postgres, err = c.pool.QueryContext(c.ctx, c.bind(query), args...) //nolint:rowserrcheck // Rows.close checks
	} else if err = cmp.Or(c.ctx.Err(), c.Land()); err == nil {
		rows.sqlite, err = c.sqlite.Query(query, args...)
	}
	return rows, err
}

// Each runs a query and calls scan for every row. Scan must not use the transaction.
func (c *Conn) Each(query string, args []any, scan func(*Rows) error) (err error) {
	rows, err := c.query(query, args)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.close()) }()
	for rows.next() {
		if err := c.ctx.Err(); err != nil {
			return err
		}
		if err := scan(&rows); err != nil {
			return err
		}
	}
	return nil
}

// Column runs a query of one column and returns its values.
func Column[T any](c *Conn, query string, args ...any) ([]T, error) {
	var values []T
	err := c.Each(query, args, func(rows *Rows) error {
		var value T
		err := rows.Scan(&value)
		values = append(values, value)
		return err
	})
	return values, err
}

// In gives a condition that a column is one of the ids, and its single argument. The text is the same
// for any number of ids, so one prepared statement serves them all.
func (c *Conn) In(column string, ids []int64) (condition string, arg any) {
	if c.Dialect == Postgres {
		return column + " = ANY(?)", ids
	}
	encoded, _ := json.Marshal(append([]int64{}, ids...)) // integers always encode
	return column + " IN (SELECT value FROM json_each(?))", string(encoded)
}

func (c *Conn) bind(query string) string {
	if c.Dialect != Postgres {
		return query
	}
	var bound strings.Builder
	for n := 1; ; n++ {
		before, after, found := strings.Cut(query, "?")
		bound.WriteString(before)
		if !found {
			return bound.String()
		}
		bound.WriteString("$" + strconv.Itoa(n))
		query = after
	}
}
