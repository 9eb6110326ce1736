package metrics

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/studio/figures"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// Stream is what one source says about one subject.
type Stream struct {
	Source  int64
	Subject measure.Subject
}

func (s Stream) compare(other Stream) int {
	return cmp.Or(cmp.Compare(s.Source, other.Source), s.Subject.Compare(other.Subject))
}

// key is a row's natural key.
type key struct {
	Stream
	Day measure.Day
}

// state is a stored row. One that is yet to be created has only its figures.
type state struct {
	Figures     values
	ID, Version int64
	CreatedAt   record.Time
}

// edit creates a row when Old is nil, and deletes it when New is. Undo data stores edits by their field names.
type edit struct {
	Key      key
	Old, New *state
}

// editor writes rows in bulk, past the pipeline, and keeps rollups and history itself.
type editor struct {
	tx       *operation.Tx
	outdated figures.Outdated
	journals []*journal
}

func newEditor(tx *operation.Tx) *editor { return &editor{tx: tx, outdated: figures.Outdated{}} }

// load reads the rows that a stream has on some days.
func (e *editor) load(stream Stream, days []measure.Day) (map[measure.Day]*state, error) {
	dates, err := json.Marshal(record.Map(days, measure.Day.Date))
	if err != nil {
		return nil, err
	}
	among := "IN (SELECT value FROM json_each(?))"
	if e.tx.SQL().Dialect == store.Postgres {
		among = "= ANY (ARRAY(SELECT json_array_elements_text(?::text::json)::date))"
	}
	query := fmt.Sprintf("SELECT id, version, created_at, %[1]s, %s FROM %s WHERE %s = ? AND %s = ? AND %[1]s %[6]s",
		kinds.Metric.Date, measureColumns, kinds.Metric.TableName(), stream.Subject.Column(), kinds.Metric.SourceID, among)
	stored := map[measure.Day]*state{}
	var row state
	scanner := newRowScanner(&row.ID, &row.Version, &row.CreatedAt)
	return stored, e.tx.SQL().Each(query, []any{stream.Subject.ID, stream.Source, string(dates)}, func(rows *sql.Rows) (err error) {
		var d measure.Day
		d, row.Figures, err = scanner.scan(rows)
		stored[d] = new(row)
		return err
	})
}

// apply takes edits in the order of their keys.
func (e *editor) apply(edits []edit) error {
	now := any(string(record.TimeOf(e.tx.Now)))
	table, marks := kinds.Metric.TableName(), placeholders(len(Measures))
	update := fmt.Sprintf("UPDATE %s SET (%s) = %s, version = version + 1, updated_at = ? WHERE id = ?", table, measureColumns, marks)
	var created, restored []edit
	for _, change := range edits {
		e.outdated.Add(change.Key.Subject, measure.Period{From: change.Key.Day, To: change.Key.Day})
		var err error
		switch {
		case change.Old == nil && change.New.ID == 0:
			created = append(created, change)
		case change.Old == nil:
			restored = append(restored, change)
		case change.New == nil:
			_, err = e.tx.SQL().Exec("DELETE FROM "+table+" WHERE id = ?", change.Old.ID)
		default:
			_, err = e.tx.SQL().Exec(update, append(change.New.Figures.appendColumns(nil), now, change.Old.ID)...)
		}
		if err != nil {
			return err
		}
	}
	if err := e.insert(created, now, 0); err != nil {
		return err
	}
	if err := e.restore(restored, now); err != nil {
		return err
	}
	return cmp.Or(e.record(edits), e.tx.Ctx.Err())
}

func placeholders(count int) string { return "(?" + strings.Repeat(", ?", count-1) + ")" }

var insertedColumns = fmt.Sprintf("workspace_id, %s, %s, %s, %s, version, created_at, updated_at, %s",
	kinds.Metric.ProductID, kinds.Metric.MobileAppID, kinds.Metric.SourceID, kinds.Metric.Date, measureColumns)

// restore brings deleted rows back, at versions that they have never had.
func (e *editor) restore(edits []edit, now any) error {
	if len(edits) == 0 {
		return nil
	}
	floor, err := e.tx.SQL().VersionFloor()
	if err != nil {
		return err
	}
	return e.insert(edits, now, floor)
}

// insert writes rows that all have ids of their own, or all get new ones.
func (e *editor) insert(edits []edit, now any, versionFloor int64) error {
	const rowsPerStatement = 16 // more save little, and SQLite's driver binds in quadratic time
	var args []any
	for len(edits) > 0 {
		// Two sizes keep the prepared statements few.
		size := 1
		if len(edits) >= rowsPerStatement {
			size = rowsPerStatement
		}
		columns := insertedColumns
		if edits[0].New.ID != 0 {
			columns += ", id"
		}
		args = args[:0]
		for _, change := range edits[:size] {
			k, row := change.Key, change.New
			var product, app any = k.Subject.ID, nil
			if k.Subject.IsApp {
				product, app = app, product
			}
			createdAt := now
			if row.ID != 0 {
				createdAt = string(row.CreatedAt)
			}
			args = append(args, e.tx.WorkspaceID(), product, app, k.Source, string(k.Day.Date()), max(row.Version, versionFloor)+1, createdAt, now)
			args = row.Figures.appendColumns(args)
			if row.ID != 0 {
				args = append(args, row.ID)
			}
		}
		marks := placeholders(len(args) / size)
		statement := "INSERT INTO " + kinds.Metric.TableName() + " (" + columns + ") VALUES " + marks + strings.Repeat(", "+marks, size-1)
		if _, err := e.tx.SQL().Exec(statement, args...); err != nil {
			return err
		}
		edits = edits[size:]
	}
	return nil
}

func (e *editor) finish() error {
	for _, j := range e.journals {
		if err := j.note(e.tx); err != nil {
			return err
		}
	}
	return e.outdated.Refresh(e.tx)
}
