package transfer

import (
	"bufio"
	"cmp"
	"io"

	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/sheet"
)

// Export writes every record of a kind as CSV that Import takes back unchanged, after a byte-order mark if
// withMark is set. Progress hears of each row.
func (formats Formats) Export(tx *operation.Tx, r *schema.Resource, out io.Writer, withMark bool, progress func()) error {
	names := exportedFields(tx.Engine.Schema, r)
	fields, cells := record.Map(names, r.Record.Field), make([]string, len(names))
	buffered := bufio.NewWriterSize(out, 64<<10)
	if withMark {
		_, _ = buffered.WriteString("\ufeff") // Flush reports errors
	}
	writeLine := func(cells []string) error {
		_, err := buffered.Write(append(sheet.AppendLine(buffered.AvailableBuffer(), cells), '\n'))
		return cmp.Or(err, tx.Ctx.Err())
	}
	writeRow := func(cells []string) error {
		progress()
		return writeLine(cells)
	}
	writeRecord := func(stored record.Record) error {
		for at, f := range fields {
			cells[at] = CellOf(stored, f)
		}
		return writeRow(cells)
	}
	err := writeLine(names)
	if list := formats.Listers[r.Name]; err == nil && list != nil {
		err = list(tx, fields, writeRow)
	} else if err == nil {
		err = tx.Records(r.Name).Each(operation.Condition{}, writeRecord)
	}
	if err != nil {
		return err
	}
	return buffered.Flush()
}

// exportedFields names links by slug where they have one, and gives the identity unless a natural key stands for it.
func exportedFields(s *schema.Schema, r *schema.Resource) (names []string) {
	if len(r.NaturalKeys) == 0 {
		names = append(names, idField)
	}
	for _, f := range writable(s, r) {
		if ref := r.RefOf(r.Record.Field(f.Name)); ref == nil || ref.JoinTable != "" || f.Name == shownField(ref) {
			names = append(names, f.Name)
		}
	}
	if len(r.NaturalKeys) == 0 {
		names = append(names, createdAt, schema.Version)
	}
	return names
}
