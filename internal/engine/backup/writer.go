package backup

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/gzip"

	"github.com/project-apps/project-apps/internal/engine/store"
)

// writer writes lines, which another core compresses.
type writer struct {
	lines *bufio.Writer
}

// write gives work a writer whose header has been written, and ends the file unless work fails.
func write(out io.Writer, h header, work func(*writer) error) error {
	const pieceBytes = 256 << 10
	zipped, err := gzip.NewWriterLevel(out, gzip.BestSpeed)
	if err != nil {
		return err
	}
	plain, toZip := io.Pipe()
	zipping := make(chan error, 1)
	go func() {
		_, err := io.CopyBuffer(zipped, plain, make([]byte, pieceBytes))
		if err == nil {
			err = zipped.Close()
		}
		_ = plain.CloseWithError(err) // which never fails
		zipping <- err
	}()
	w := &writer{bufio.NewWriterSize(toZip, pieceBytes)}
	if err = w.object(h); err == nil {
		err = work(w)
	}
	if err == nil {
		err = w.lines.Flush()
	}
	_ = toZip.CloseWithError(err) // nor does this
	return cmp.Or(err, <-zipping)
}

func (w *writer) object(value any) error {
	line, err := json.Marshal(value)
	if err == nil {
		_, err = w.lines.Write(append(line, '\n'))
	}
	return err
}

func (w *writer) row(cells []store.Cell) (err error) {
	line := append(w.lines.AvailableBuffer(), '[')
	for at := range cells {
		if line, err = appendValue(line, &cells[at]); err != nil {
			return err
		}
		line = append(line, ',')
	}
	_, err = w.lines.Write(append(line[:len(line)-1], "]\n"...))
	return err
}

func appendValue(line []byte, cell *store.Cell) ([]byte, error) {
	switch cell.Kind {
	case store.Null:
		return append(line, "null"...), nil
	case store.Integer:
		return strconv.AppendInt(line, cell.Int, 10), nil
	case store.Real:
		if math.IsNaN(cell.Real) || math.IsInf(cell.Real, 0) {
			return jsontext.AppendQuote(line, jsontext.Float(cell.Real).String())
		}
		return jsontext.AppendFloat(line, cell.Real, 64), nil
	case store.Text:
		if quoted, err := jsontext.AppendQuote(line, cell.Text); err == nil {
			return quoted, nil
		}
		return appendBinary(line, binary{Base64: []byte(cell.Text), Text: true})
	}
	if blob, isBlob := cell.Other.([]byte); isBlob {
		return appendBinary(line, binary{Base64: blob})
	}
	return nil, fmt.Errorf("a backup cannot hold a value of the type %T", cell.Other)
}

func appendBinary(line []byte, value binary) ([]byte, error) {
	encoded, err := json.Marshal(value)
	return append(line, encoded...), err
}
