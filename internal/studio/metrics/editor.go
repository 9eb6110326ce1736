package metrics

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/studio/figures"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// state is a stored row. One that is yet to be created has only its currency and values.
type state struct {
	currency    string
	values      values
	id, version int64
	createdAt   record.Time
}

// edit creates a row when old is nil, and deletes it when now is.
type edit struct {
	key      key
	old, now *state
}

func (e edit) currency() string { return cmp.Or(e.old, e.now).currency }

// report puts the edit among what the write also changed.
func (e edit) report(tx *operation.Tx) {
	switch {
	case e.old == nil:
		kinds.Metric.Report(tx, e.now.id, history.Create)
	case e.now == nil:
		kinds.Metric.Report(tx, e.old.id, history.Delete)
	default:
		kinds.Metric.Report(tx, e.old.id, history.Update, e.old.values.differing(e.now.values).names()...)
	}
}

// editor writes rows in bulk, past the pipeline, and keeps rollups and history itself.
type editor struct {
	tx       *operation.Tx
	added    figures.Added
	outdated figures.Outdated
	journals []*journal
	// undoesByShares is set where a revert withdraws shares, and so needs no copy of the edits.
	undoesByShares bool
	// dates has days as the database takes them, since most streams have the same ones.
	dates map[measure.Day]any
}

func newEditor(tx *operation.Tx) *editor {
	return &editor{tx: tx, outdated: figures.Outdated{}, dates: map[measure.Day]any{}}
}

// among gives a test of a date, and its arguments. Days that lie close together are one search, which takes in those between them.
func (e *editor) among(days []measure.Day) (test string, args []any) {
	if len(days) > 0 {
		if first, last := slices.Min(days), slices.Max(days); int(last-first) < 2*len(days) {
			return "BETWEEN ? AND ?", []any{e.dateOf(first), e.dateOf(last)}
		}
	}
	dates, _ := json.Marshal(record.Map(days, measure.Day.Date)) // texts always encode
	if e.tx.SQL().Dialect == store.Postgres {
		return "= ANY (ARRAY(SELECT json_array_elements_text(?::text::json)::date))", []any{string(dates)}
	}
	return "IN (SELECT value FROM json_each(?))", []any{string(dates)}
}

func (e *editor) dateOf(day measure.Day) any {
	date, known := e.dates[day]
	if !known {
		date = string(day.Date())
		e.dates[day] = date
	}
	return date
}

// load reads the rows that a stream has on some days, and maybe on others.
func (e *editor) load(stream Stream, days []measure.Day) (map[measure.Day]dayRows, error) {
	among, dates := e.among(days)
	query := fmt.Sprintf("SELECT id, version, created_at, %[1]s, %[2]s, %[3]s FROM %[4]s WHERE %[5]s = ? AND %[6]s = ? AND %[1]s %[7]s ORDER BY %[1]s, %[2]s",
		kinds.Metric.Date, kinds.Metric.Currency, measureColumns, kinds.Metric.TableName(), stream.Subject.Column(), kinds.Metric.SourceID, among)
	var row state
	var date record.Date
	var cells [measure.Count]any
	targets := []any{&row.id, &row.version, &row.createdAt, &date, &row.currency}
	for m := range cells {
		targets = append(targets, &cells[m])
	}
	stored := map[measure.Day]dayRows{}
	return stored, e.tx.SQL().Each(query, append([]any{stream.Subject.ID, stream.Source}, dates...), func(rows *store.Rows) error {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		row.values = values{}
		for m := range allMeasures.all() {
			row.values.set(m, cells[m])
		}
		day := measure.DayOf(date)
		stored[day] = append(stored[day], row)
		return nil
	})
}

// apply takes edits in the order of their keys, and all of a day's at once.
func (e *editor) apply(edits []edit) error {
	now := any(string(record.TimeOf(e.tx.Now)))
	table := kinds.Metric.TableName()
	update := fmt.Sprintf("UPDATE %s SET (%s) = %s, version = version + 1, updated_at = ? WHERE id = ?", table, measureColumns, placeholders(measure.Count))
	var restored []edit
	created := make([]edit, 0, len(edits))
	for _, change := range edits {
		e.noteForRollups(change)
		var err error
		switch {
		case change.old == nil && change.now.id == 0:
			created = append(created, change)
		case change.old == nil:
			restored = append(restored, change)
		case change.now == nil:
			_, err = e.tx.SQL().Exec("DELETE FROM "+table+" WHERE id = ?", change.old.id)
		default:
			_, err = e.tx.SQL().Exec(update, append(change.now.values.appendColumns(nil), now, change.old.id)...)
		}
		if err != nil {
			return err
		}
	}
	if e.added.Full() {
		if err := e.added.Store(e.tx, nil); err != nil {
			return err
		}
	}
	if err := e.record(edits); err != nil {
		return err
	}
	if err := e.restore(restored, now); err != nil {
		return err
	}
	// This comes last, so that PostgreSQL stores the rows while the next ones are worked out.
	return cmp.Or(e.create(created, now), e.tx.Ctx.Err())
}

func (e *editor) noteForRollups(change edit) {
	k, row := change.key, change.now
	if change.old != nil {
		e.outdated.Add(k.Subject, measure.DaysEnding(k.Day, 1))
		return
	}
	e.added.AddRow(k.Source, k.Subject, k.Day, row.currency, figures.Shape(row.values.has))
	for m := range row.values.has.all() {
		value := row.values.held[m]
		if isFloat(m) {
			value = figures.StoredFraction(math.Float64frombits(uint64(value)))
		}
		e.added.Add(k.Source, k.Subject, k.Day, row.currency, m, value)
	}
}

func placeholders(count int) string { return "(?" + strings.Repeat(", ?", count-1) + ")" }

func (e *editor) finish() error {
	for _, j := range e.journals {
		if err := j.note(e.tx); err != nil {
			return err
		}
	}
	return e.added.Store(e.tx, e.outdated)
}
