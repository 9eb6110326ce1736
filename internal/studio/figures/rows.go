package figures

import (
	"fmt"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

type draftKey struct {
	measure measure.Measure
	block   int64
	track   trackKey
}

func draftKeyOf(source int64, subject measure.Subject, on day, code string, m measure.Measure, value int64) draftKey {
	key := draftKey{m, blockOf(on), trackKey{subject: subject, source: source}}
	if m.IsMoney() && value != 0 {
		key.track.currency = currencyOf(code)
	}
	return key
}

// Starting from the sources lets the natural key's index find the dates; CROSS JOIN holds SQLite to that.
func rowsQuery(subject measure.Subject) string {
	k := kinds.Metric
	measures := record.Map(measure.All[:], func(f *schema.Field) string { return fmt.Sprintf("m.%q", f.Name) })
	return fmt.Sprintf("SELECT s.id, m.%s, m.%s, %s FROM %s s CROSS JOIN %s m",
		k.Date, k.Currency, strings.Join(measures, ", "), kinds.Source.TableName(), k.TableName()) +
		fmt.Sprintf(" WHERE s.workspace_id = ? AND m.%s = s.id AND m.%s = ? AND m.%s BETWEEN ? AND ?", k.SourceID, subject.Column(), k.Date)
}

// readDrafts reads a subject's rows, and notes their days.
func readDrafts(tx *operation.Tx, subject measure.Subject, p period, found *rowDays) (map[draftKey]*draft, error) {
	var (
		source int64
		date   record.Date
		code   string
		values [measure.Count]any
		// The next row is usually for the same drafts, which spares a look-up.
		lastKeys   [measure.Count]draftKey
		lastDrafts [measure.Count]*draft
	)
	targets := []any{&source, &date, &code}
	for m := range values {
		targets = append(targets, &values[m])
	}
	drafts := map[draftKey]*draft{}
	args := []any{tx.WorkspaceID(), subject.ID, string(p.From.Date()), string(p.To.Date())}
	return drafts, tx.SQL().Each(rowsQuery(subject), args, func(rows *store.Rows) error {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		on, shape := measure.DayOf(date), Shape(0)
		for m := range measure.Measure(measure.Count) {
			value, present := storedValue(values[m])
			if !present {
				continue
			}
			key := draftKeyOf(source, subject, on, code, m, value)
			if key != lastKeys[m] {
				if drafts[key] == nil {
					drafts[key] = &draft{}
				}
				lastKeys[m], lastDrafts[m] = key, drafts[key]
			}
			lastDrafts[m].set(on, value)
			shape = shape.With(m)
		}
		found.add(source, subject, on, code, shape)
		return nil
	})
}

// storedValue takes a column's value, in which money is in millionths already.
func storedValue(column any) (value int64, present bool) {
	if fraction, isFloat := column.(float64); isFloat {
		return StoredFraction(fraction), true
	}
	value, present = column.(int64)
	return value, present
}

// StoredFraction is a figure that is neither a count nor money, as rollups hold it.
func StoredFraction(fraction float64) int64 { return wholeUnits(fraction * million) }
