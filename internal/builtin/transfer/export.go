package transfer

import (
	"bufio"
	"database/sql"
	"fmt"
	"io"
	"strconv"

	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/sheet"
)

// Export writes every record of a kind as CSV that Import takes back unchanged. Progress, if set, hears
// how many rows have been added.
func Export(tx *operation.Tx, r *schema.Resource, out io.Writer, progress func(rows int)) error {
	fields := exportedFields(tx.Engine.Schema, r)
	buffered := bufio.NewWriter(out)
	write := func(cells []string) error {
		_, err := buffered.WriteString(sheet.Line(cells) + "\n")
		return err
	}
	writeAll := func(batch []record.Record) error {
		for _, stored := range batch {
			if err := write(record.Map(fields, func(name string) string { return cellOf(stored, r.Record.Field(name)) })); err != nil {
				return err
			}
		}
		if progress != nil {
			progress(len(batch))
		}
		return tx.Ctx.Err()
	}
	err := write(fields)
	if err == nil && r.Name == metricKind {
		err = eachStream(tx, writeAll)
	} else if err == nil {
		err = tx.Records(r.Name).Each(operation.Condition{}, func(stored record.Record) error { return writeAll([]record.Record{stored}) })
	}
	if err != nil {
		return err
	}
	return buffered.Flush()
}

// exportedFields names links by slug where they have one, and gives the identity unless a natural key stands for it.
func exportedFields(s *schema.Schema, r *schema.Resource) (names []string) {
	if len(r.NaturalKeys) == 0 {
		names = append(names, "id")
	}
	for _, f := range writable(s, r) {
		if ref := r.RefOf(r.Record.Field(f.Name)); ref == nil || ref.JoinTable != "" || f.Name == shownField(ref) {
			names = append(names, f.Name)
		}
	}
	if len(r.NaturalKeys) == 0 {
		names = append(names, createdAt)
	}
	return names
}

func cellOf(r record.Record, f *schema.Field) string {
	switch value := record.Get(r, f.Name).(type) {
	case nil:
		return ""
	case string:
		return sheet.Guard(value)
	case []string:
		return sheet.Guard(sheet.JoinList(value))
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	default:
		return fmt.Sprint(value)
	}
}

// eachStream passes on metric rows by subject, source and date, so that equal figures give equal files.
func eachStream(tx *operation.Tx, visit func([]record.Record) error) error {
	for _, subject := range [][2]string{{"products", "product_id"}, {"apps", "mobile_app_id"}} {
		var streams [][]any
		query := fmt.Sprintf(`SELECT x.id, s.id FROM %s x JOIN sources s ON s.workspace_id = x.workspace_id
			WHERE x.workspace_id = ? AND EXISTS (SELECT 1 FROM metrics m WHERE m.%s = x.id AND m.source_id = s.id) ORDER BY x.slug, s.slug`, subject[0], subject[1])
		err := tx.SQL().Each(query, []any{tx.WorkspaceID()}, func(rows *sql.Rows) error {
			var id, source int64
			err := rows.Scan(&id, &source)
			streams = append(streams, []any{id, source})
			return err
		})
		if err != nil {
			return err
		}
		for _, stream := range streams {
			rows, err := tx.Records(metricKind).Select(operation.Where("t."+subject[1]+" = ? AND t.source_id = ?", stream...), operation.NoLimit, "t.date")
			if err == nil {
				err = visit(rows)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
