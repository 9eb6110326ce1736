package lite

import (
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// Statement is a prepared statement, from Conn.Query until its Close.
type Statement struct {
	conn       *Conn
	handle     uintptr // 0 when the text is only a comment
	parameters int
	// rest is the text after this statement.
	rest string

	running, finished bool
	// kept is true while the connection's cache holds the statement.
	kept  bool
	err   error
	texts arena

	cells []Cell
	// joined gathers a row's short texts. The cell of each has its length in Int meanwhile.
	joined []byte
}

// Next moves to the next row. After a failure it is false, and Close returns the error.
func (s *Statement) Next() bool {
	if s.handle == 0 || s.finished {
		return false
	}
	code := sqlite3.Xsqlite3_step(s.conn.tls, s.handle)
	if s.finished = code != sqlite3.SQLITE_ROW; s.finished && code != sqlite3.SQLITE_DONE {
		s.err = s.conn.check(code)
	}
	return !s.finished
}

// Err is the failure that ended the rows, if any did.
func (s *Statement) Err() error { return s.err }

// Close ends the run, and reports any failure of it.
func (s *Statement) Close() error {
	if code := sqlite3.Xsqlite3_reset(s.conn.tls, s.handle); s.err == nil {
		s.err = s.conn.check(code)
	}
	s.running, s.finished = false, false
	s.texts.reset(s.conn.tls)
	clear(s.cells)
	if !s.kept {
		s.evict()
	}
	return s.err
}

// evict frees the statement now or, if it is running, at its Close.
func (s *Statement) evict() {
	if s.kept = false; !s.running {
		sqlite3.Xsqlite3_finalize(s.conn.tls, s.handle) // only repeats the last run's error
		s.texts.free(s.conn.tls)
		s.handle = 0
	}
}

// Columns names the columns. Call it after Next, which prepares the statement again if its tables have changed.
func (s *Statement) Columns() []string {
	names := make([]string, sqlite3.Xsqlite3_column_count(s.conn.tls, s.handle))
	for at := range names {
		names[at] = libc.GoString(sqlite3.Xsqlite3_column_name(s.conn.tls, s.handle, int32(at)))
	}
	return names
}

// longestJoined is the longest text that shares its memory with the rest of its row. Keeping one such text keeps them all.
const longestJoined = 256

// Cells reads the current row. The next call reuses the slice, but not the texts.
func (s *Statement) Cells() []Cell {
	// Asking SQLite for each value, its type and its length would cost a third as much as finding the row.
	tls, machine := s.conn.tls, view[sqlite3.TVdbe](s.handle)
	values := unsafe.Slice(view[sqlite3.TMem](machine.FpResultRow), machine.FnResColumn)
	if len(values) != len(s.cells) {
		s.cells = make([]Cell, len(values))
	}
	clear(s.cells)
	joined := s.joined[:0]
	for at := range values {
		cell, value := &s.cells[at], addressOf(&values[at])
		switch sqlite3.Xsqlite3_value_type(tls, value) {
		case sqlite3.SQLITE_INTEGER:
			cell.Kind, cell.Int = Integer, sqlite3.Xsqlite3_value_int64(tls, value)
		case sqlite3.SQLITE_FLOAT:
			cell.Kind, cell.Real = Real, sqlite3.Xsqlite3_value_double(tls, value)
		case sqlite3.SQLITE_BLOB:
			cell.Kind, cell.Other = Other, append([]byte{}, bytesOf(tls, value)...)
		case sqlite3.SQLITE_TEXT:
			cell.Kind = Text
			if text := unsafe.Slice(view[byte](values[at].Fz), values[at].Fn); len(text) > longestJoined {
				cell.Text = string(text)
			} else {
				joined, cell.Int = append(joined, text...), int64(len(text))
			}
		}
	}
	s.joined = joined
	texts := string(joined)
	for at := 0; texts != ""; at++ {
		if cell := &s.cells[at]; cell.Kind == Text && cell.Int > 0 {
			cell.Text, texts, cell.Int = texts[:cell.Int], texts[cell.Int:], 0
		}
	}
	return s.cells
}

// bytesOf is SQLite's own memory, which lasts until the next row.
func bytesOf(tls *libc.TLS, value uintptr) []byte {
	address := sqlite3.Xsqlite3_value_blob(tls, value)
	if address == 0 {
		return nil
	}
	return libc.GoBytes(address, int(sqlite3.Xsqlite3_value_bytes(tls, value)))
}
