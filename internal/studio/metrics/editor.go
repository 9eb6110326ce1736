package metrics

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// Stream is what one source says about one subject.
type Stream struct {
	Source  int64
	Subject Subject
}

// key is a row's natural key.
type key struct {
	Stream
	Day day
}

func (k key) compare(other key) int {
	if k.Stream == other.Stream {
		return cmp.Compare(k.Day, other.Day)
	}
	return cmp.Or(cmp.Compare(k.Source, other.Source), k.Subject.compare(other.Subject))
}

// state is a stored row. One that is yet to be created has only its figures.
type state struct {
	Figures     figures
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
	outdated outdated
	journals []*journal
}

func newEditor(tx *operation.Tx) *editor { return &editor{tx: tx, outdated: outdated{}} }

// load reads the rows that a stream has on some days.
func (e *editor) load(stream Stream, days []day) (map[day]*state, error) {
	dates, err := json.Marshal(record.Map(days, day.date))
	if err != nil {
		return nil, err
	}
	among := "IN (SELECT value FROM json_each(?))"
	if e.tx.SQL().Dialect == store.Postgres {
		among = "= ANY (ARRAY(SELECT json_array_elements_text(?::text::json)::date))"
	}
	query := "SELECT id, version, created_at, date, " + measureColumns + " FROM metrics WHERE " + stream.Subject.column() + " = ? AND source_id = ? AND date " + among
	stored := map[day]*state{}
	var row state
	scanner := newRowScanner(&row.ID, &row.Version, &row.CreatedAt)
	return stored, e.tx.SQL().Each(query, []any{stream.Subject.ID, stream.Source, string(dates)}, func(rows *sql.Rows) (err error) {
		var d day
		d, row.Figures, err = scanner.scan(rows)
		stored[d] = new(row)
		return err
	})
}

// apply takes edits in the order of their keys.
func (e *editor) apply(edits []edit) error {
	now := any(string(record.TimeOf(e.tx.Now)))
	var created, restored []edit
	for _, change := range edits {
		e.outdated.add(change.Key.Subject, period{change.Key.Day, change.Key.Day})
		var err error
		switch {
		case change.Old == nil && change.New.ID == 0:
			created = append(created, change)
		case change.Old == nil:
			restored = append(restored, change)
		case change.New == nil:
			_, err = e.tx.SQL().Exec("DELETE FROM metrics WHERE id = ?", change.Old.ID)
		default:
			_, err = e.tx.SQL().Exec("UPDATE metrics SET ("+measureColumns+") = (?, ?, ?, ?, ?), version = version + 1, updated_at = ? WHERE id = ?",
				append(change.New.Figures.appendColumns(nil), now, change.Old.ID)...)
		}
		if err != nil {
			return err
		}
	}
	if err := e.insert(created, now); err != nil {
		return err
	}
	if err := e.insert(restored, now); err != nil {
		return err
	}
	return cmp.Or(e.record(edits), e.tx.Ctx.Err())
}

// insert writes rows that all have ids of their own, or all get new ones.
func (e *editor) insert(edits []edit, now any) error {
	const rowsPerStatement = 16 // more save little, and SQLite's driver binds in quadratic time
	var args []any
	for len(edits) > 0 {
		// Two sizes keep the prepared statements few.
		size := 1
		if len(edits) >= rowsPerStatement {
			size = rowsPerStatement
		}
		columns := "workspace_id, product_id, mobile_app_id, source_id, date, version, created_at, updated_at, " + measureColumns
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
			args = row.Figures.appendColumns(append(args, e.tx.WorkspaceID(), product, app, k.Source, string(k.Day.date()), row.Version+1, createdAt, now))
			if row.ID != 0 {
				args = append(args, row.ID)
			}
		}
		marks := "(?" + strings.Repeat(", ?", len(args)/size-1) + ")"
		if _, err := e.tx.SQL().Exec("INSERT INTO metrics ("+columns+") VALUES "+marks+strings.Repeat(", "+marks, size-1), args...); err != nil {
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
	return e.outdated.refresh(e.tx)
}
