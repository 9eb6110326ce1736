package store

import (
	"database/sql/driver"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	rowsPerInsert = 64
	// mostBulkBytes bounds the memory that waiting rows hold.
	mostBulkBytes = 1 << 20
	// mostCopyBytes is small enough that PostgreSQL starts on some rows while the others are still being written out.
	mostCopyBytes = 256 << 10
)

// Bulk inserts many rows into one table: on SQLite several to a statement, and on PostgreSQL by COPY.
// The transaction sees them, and may hear of their errors, only after Flush or Send.
type Bulk struct {
	conn    *Conn
	table   string
	columns []string
	// target names the table and its columns in SQL.
	target string
	// shared has the values of the last columns, which are the same in every row.
	shared []any

	// values wait for SQLite, with bytes of text among them.
	values    []any
	bytes     int
	one, many string

	// lines wait for PostgreSQL. Its blobs are the columns of the type bytea, once a value has made that matter.
	lines []byte
	blobs []string
	// lineEnd is the shared values as text.
	lineEnd []byte
}

// Bulk starts to insert rows. Any shared values are those of the last columns in every row, which Add is then not given.
func (c *Conn) Bulk(table string, columns []string, shared ...any) *Bulk {
	quote := func(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
	quoted := make([]string, len(columns))
	for at, column := range columns {
		quoted[at] = quote(column)
	}
	b := &Bulk{conn: c, table: table, columns: columns, shared: shared, target: quote(table) + " (" + strings.Join(quoted, ", ") + ")"}
	b.one, b.many = b.insertOf(1), b.insertOf(rowsPerInsert)
	return b
}

func (b *Bulk) ownColumns() int { return len(b.columns) - len(b.shared) }

// insertOf gives SQLite's statement for some rows. Its arguments are their values, and then the shared ones.
func (b *Bulk) insertOf(rows int) string {
	marks := "(?" + strings.Repeat(", ?", b.ownColumns()-1) + ")"
	source := "VALUES " + marks + strings.Repeat(", "+marks, rows-1)
	if len(b.shared) > 0 {
		source = "WITH given AS (" + source + ") SELECT *" + strings.Repeat(", ?", len(b.shared)) + " FROM given"
	}
	// OR FAIL leaves undoing a failed statement to the write, which undoes all.
	return "INSERT OR FAIL INTO " + b.target + " " + source
}

// Add takes a row. The slice may be reused.
func (b *Bulk) Add(row []any) error {
	if b.conn.Dialect == Postgres {
		if err := b.addLine(row); err != nil || len(b.lines) < mostCopyBytes {
			return err
		}
		return b.Send()
	}
	for _, value := range row {
		switch value := value.(type) {
		case string:
			b.bytes += len(value)
		case []byte:
			b.bytes += len(value)
		}
	}
	if b.values = append(b.values, row...); len(b.values) < rowsPerInsert*len(row) && b.bytes < mostBulkBytes {
		return nil
	}
	return b.Flush()
}

// Flush inserts the rows that wait.
func (b *Bulk) Flush() error {
	if err := b.Send(); err != nil || b.conn.Dialect != Postgres {
		return err
	}
	return b.conn.postgresTx().awaitCopies()
}

// Send is Flush that does not wait for PostgreSQL. The transaction's next statement does, and fails if the rows have.
func (b *Bulk) Send() error {
	values, lines := b.values, b.lines
	if b.values, b.bytes = values[:0], 0; len(lines) > 0 {
		b.lines = nil
		if err := b.conn.Land(); err != nil {
			return err
		}
		return b.conn.postgresTx().copyLater(b.conn.ctx, "COPY "+b.target+" FROM STDIN", lines)
	}
	// Two sizes keep the prepared statements few.
	if len(values) == rowsPerInsert*b.ownColumns() {
		values = append(values, b.shared...)
		b.values = values[:0]
		_, err := b.conn.Exec(b.many, values...)
		return err
	}
	for row := range slices.Chunk(values, b.ownColumns()) {
		if _, err := b.conn.Exec(b.one, append(row, b.shared...)...); err != nil {
			return err
		}
	}
	return nil
}

// addLine writes a row in COPY's text format, which PostgreSQL reads by the columns' types.
func (b *Bulk) addLine(row []any) (err error) {
	if b.lineEnd == nil {
		if b.lineEnd, err = b.appendValues(nil, b.columns[len(row):], b.shared); err != nil {
			return err
		}
	}
	line, err := b.appendValues(b.lines, b.columns, row)
	if err != nil {
		return err
	}
	line = append(line, b.lineEnd...)
	line[len(line)-1] = '\n'
	b.lines = line
	return nil
}

// appendValues puts a tab after each.
func (b *Bulk) appendValues(line []byte, columns []string, values []any) ([]byte, error) {
	for at, value := range values {
		value, err := driver.DefaultParameterConverter.ConvertValue(value)
		if err != nil {
			return nil, err
		}
		switch value := value.(type) {
		case bool:
			line = strconv.AppendBool(line, value)
		case nil:
			line = append(line, `\N`...)
		case int64:
			line = strconv.AppendInt(line, value, 10)
		case float64:
			line = strconv.AppendFloat(line, value, 'g', -1, 64)
		case string:
			line = appendEscaped(line, value)
		case []byte:
			// SQLite may hold bytes in a column of text.
			if isBlob, err := b.isBlob(columns[at]); err != nil {
				return nil, err
			} else if isBlob {
				line = hex.AppendEncode(append(line, `\\x`...), value)
			} else {
				line = appendEscaped(line, string(value))
			}
		default:
			return nil, fmt.Errorf("a value of the type %T cannot be inserted in bulk", value)
		}
		line = append(line, '\t')
	}
	return line, nil
}

func (b *Bulk) isBlob(column string) (_ bool, err error) {
	if b.blobs == nil {
		const query = "SELECT attname::text FROM pg_attribute WHERE attrelid = quote_ident(?)::regclass AND atttypid = 'bytea'::regtype"
		b.blobs, err = Column[string](b.conn, query, b.table)
	}
	return slices.Contains(b.blobs, column), err
}

func appendEscaped(line []byte, text string) []byte {
	for i := range len(text) {
		switch c := text[i]; c {
		case '\\':
			line = append(line, `\\`...)
		case '\t':
			line = append(line, `\t`...)
		case '\n':
			line = append(line, `\n`...)
		case '\r':
			line = append(line, `\r`...)
		default:
			line = append(line, c)
		}
	}
	return line
}
