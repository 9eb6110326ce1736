package backup

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/gzip"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/record"
)

// A backup is gzip over lines of JSON: the header and then, for each of its tables in turn, one array
// for each row and a tableEnd. The checksum and length in gzip's trailer show damage.
const (
	formatName    = "backup"
	formatVersion = 1
)

type header struct {
	Format    string      `json:"format"`
	Version   int         `json:"version"`
	Product   string      `json:"product"`
	Release   string      `json:"release"`
	Schema    int64       `json:"schema"`
	CreatedAt record.Time `json:"created_at"`
	// Tables come after those that they refer to.
	Tables []table `json:"tables"`
}

type tableEnd struct {
	Table string `json:"table"`
	Rows  int64  `json:"rows"`
}

// binary is a value that a JSON string cannot hold: a blob, or text that is not UTF-8.
type binary struct {
	Base64 []byte `json:"base64"`
	Text   bool   `json:"text,omitzero"`
}

type reader struct {
	header
	path  string
	lines *jsontext.Decoder
}

// read opens a backup, and hands it to work with its header read.
func read(path string, work func(*reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	r := &reader{path: path}
	zipped, err := gzip.NewReader(file)
	if err == nil {
		r.lines = jsontext.NewDecoder(zipped)
		err = json.UnmarshalDecode(r.lines, &r.header)
	}
	switch {
	case r.Format == formatName && r.Version > formatVersion:
		return fault.New(fault.InvalidOperation, path+" is from a newer release, in a format that this one cannot read.", "Restore it with the newer release.")
	case err != nil || r.Format != formatName:
		return fault.New(fault.InvalidArgument, path+" is not a backup, or its start is damaged.", "Give a file that the backup command wrote.")
	}
	return work(r)
}

// table calls readRow for each row of the next table.
func (r *reader) table(t table, readRow func() error) (count int64, err error) {
	for ; r.lines.PeekKind() == '['; count++ {
		if err := readRow(); err != nil {
			return 0, r.damaged(err)
		}
	}
	var end tableEnd
	if err := json.UnmarshalDecode(r.lines, &end); err != nil {
		return 0, r.damaged(err)
	}
	if end != (tableEnd{t.Name, count}) {
		return 0, r.damaged(fmt.Errorf("rows of %s are missing", t.Name))
	}
	return count, nil
}

// lastValue is what a column had in the row before. Most values repeat it, which spares decoding and allocating them.
type lastValue struct {
	raw   []byte
	value any
}

func (r *reader) appendRow(values []any, columns []lastValue) ([]any, error) {
	_, err := r.lines.ReadToken()
	for at := 0; at < len(columns) && err == nil; at++ {
		var raw jsontext.Value
		last := &columns[at]
		if raw, err = r.lines.ReadValue(); err == nil && !bytes.Equal(raw, last.raw) {
			last.raw = append(last.raw[:0], raw...)
			last.value, err = decodeValue(raw)
		}
		values = append(values, last.value)
	}
	if err != nil {
		return nil, err
	}
	if token, err := r.lines.ReadToken(); err != nil || token.Kind() != ']' {
		return nil, errors.Join(err, errors.New("a row does not end where it should"))
	}
	return values, nil
}

func decodeValue(raw jsontext.Value) (any, error) {
	switch {
	case raw[0] == 'n':
		return nil, nil //nolint:nilnil // null is a value
	case raw[0] == '{':
		var b binary
		err := json.Unmarshal(raw, &b)
		if b.Text {
			return string(b.Base64), err
		}
		return b.Base64, err
	case raw[0] == '"' && bytes.IndexByte(raw, '\\') < 0:
		return string(raw[1 : len(raw)-1]), nil
	case raw[0] == '"':
		text, err := jsontext.AppendUnquote(make([]byte, 0, len(raw)), raw)
		return string(text), err
	}
	if bytes.IndexByte(raw, '.') < 0 {
		if whole, err := strconv.ParseInt(string(raw), 10, 64); err == nil {
			return whole, nil
		}
	}
	return strconv.ParseFloat(string(raw), 64)
}

// finish reads to the end, which is where gzip checks its checksum.
func (r *reader) finish() error {
	_, err := r.lines.ReadToken()
	if errors.Is(err, io.EOF) {
		return nil
	}
	if err == nil {
		err = errors.New("more follows the last table")
	}
	return r.damaged(err)
}

// verify reads the rest of the backup without storing it.
func (r *reader) verify() error {
	for _, t := range r.Tables {
		if _, err := r.table(t, func() error { _, err := r.lines.ReadValue(); return err }); err != nil {
			return err
		}
	}
	return r.finish()
}

func (r *reader) damaged(cause error) error {
	return fault.New(fault.InvalidArgument, r.path+" is damaged or cut short, so nothing was restored.", "Use another copy, or another backup.").Because(cause)
}
