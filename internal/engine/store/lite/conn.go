// Package lite calls SQLite's own functions, as modernc.org/sqlite translates them to Go. Going through that module's driver
// and database/sql doubles the cost of a row, and hides settings that the server needs.
package lite

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"modernc.org/libc"
	_ "modernc.org/sqlite" // adapts the library to the system's page size
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	mostPrepared = 256
	pointerBytes = 8
)

// Error is a failure that SQLite reports.
type Error struct {
	code    int32
	message string
}

func (e *Error) Error() string { return e.message }

// Code is SQLite's extended result code.
func (e *Error) Code() int { return int(e.code) }

var errNoMemory = errors.New("SQLite is out of memory")

// Conn is one connection with its prepared statements. One goroutine uses it at a time.
type Conn struct {
	tls      *libc.TLS
	handle   uintptr
	prepared *simplelru.LRU[string, *Statement]
	// log is the address of Commit's logBuffer, once it has one.
	log uintptr
	// versioning is Snapshot's statement, once it has one.
	versioning *Statement
}

// Open connects to a database file that exists.
func Open(path string) (*Conn, error) {
	prepared, err := simplelru.NewLRU(mostPrepared, func(_ string, evicted *Statement) { evicted.evict() })
	if err != nil {
		return nil, err
	}
	name, err := libc.CString(path)
	if err != nil {
		return nil, err
	}
	c := &Conn{tls: libc.NewTLS(), prepared: prepared}
	out := c.tls.Alloc(pointerBytes)
	code := sqlite3.Xsqlite3_open_v2(c.tls, name, out, sqlite3.SQLITE_OPEN_READWRITE|sqlite3.SQLITE_OPEN_NOMUTEX|sqlite3.SQLITE_OPEN_EXRESCODE, 0)
	c.handle = *view[uintptr](out)
	c.tls.Free(pointerBytes)
	libc.Xfree(c.tls, name)
	if err = c.check(code); err == nil {
		err = c.keepPlans()
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// keepPlans turns on the query planner stability guarantee. Without it, any statement that compares an index with a parameter,
// the full-text index's own included, is parsed and planned again on every run, and reads take three times as long.
func (c *Conn) keepPlans() error {
	args := libc.NewVaList(int32(1), uintptr(0))
	defer libc.Xfree(c.tls, args)
	return c.check(sqlite3.Xsqlite3_db_config(c.tls, c.handle, sqlite3.SQLITE_DBCONFIG_ENABLE_QPSG, args))
}

// Close disconnects, and undoes a transaction that is open.
func (c *Conn) Close() error {
	c.prepared.Purge()
	if c.versioning != nil {
		c.versioning.evict()
	}
	err := c.check(sqlite3.Xsqlite3_close_v2(c.tls, c.handle))
	libc.Xfree(c.tls, c.log)
	c.tls.Close()
	return err
}

// Exec runs a statement, or several that each take their arguments from the start of args.
func (c *Conn) Exec(query string, args ...any) error {
	for query != "" {
		s, err := c.Query(query, args...)
		if err != nil {
			return err
		}
		for s.Next() {
		}
		if err := s.Close(); err != nil {
			return err
		}
		query = s.rest
	}
	return nil
}

// Changed counts the rows that the last insert, update or delete changed.
func (c *Conn) Changed() int64 { return sqlite3.Xsqlite3_changes64(c.tls, c.handle) }

// LastID is the id of the row that was inserted last.
func (c *Conn) LastID() int64 { return sqlite3.Xsqlite3_last_insert_rowid(c.tls, c.handle) }

// Query starts one statement, which the caller must close.
func (c *Conn) Query(query string, args ...any) (s *Statement, err error) {
	s, known := c.prepared.Get(query)
	if !known || s.running {
		if s, err = c.prepare(query); err != nil {
			return nil, err
		}
		// Some pragmas act when they are prepared.
		if s.kept = !known && !strings.HasPrefix(query, "PRAGMA"); s.kept {
			c.prepared.Add(query, s)
		}
	}
	s.running, s.err = true, nil
	if s.err = s.bind(args); s.err != nil {
		return nil, s.Close()
	}
	return s, nil
}

func (c *Conn) prepare(query string) (*Statement, error) {
	text, err := libc.CString(query)
	if err != nil {
		return nil, err
	}
	defer libc.Xfree(c.tls, text)
	out := c.tls.Alloc(2 * pointerBytes)
	defer c.tls.Free(2 * pointerBytes)
	if err := c.check(sqlite3.Xsqlite3_prepare_v3(c.tls, c.handle, text, -1, sqlite3.SQLITE_PREPARE_PERSISTENT, out, out+pointerBytes)); err != nil {
		return nil, err
	}
	handle, end := *view[uintptr](out), *view[uintptr](out + pointerBytes)
	if end == text && query != "" {
		return nil, errors.New("a statement holds a zero byte")
	}
	parameters := sqlite3.Xsqlite3_bind_parameter_count(c.tls, handle)
	return &Statement{conn: c, handle: handle, parameters: int(parameters), rest: strings.TrimSpace(query[end-text:])}, nil
}

func (c *Conn) check(code int32) error {
	if code == sqlite3.SQLITE_OK {
		return nil
	}
	message := libc.GoString(sqlite3.Xsqlite3_errstr(c.tls, code))
	if detail := libc.GoString(sqlite3.Xsqlite3_errmsg(c.tls, c.handle)); detail != message {
		message += ": " + detail
	}
	return &Error{code, fmt.Sprintf("%s (%d)", message, code)}
}
