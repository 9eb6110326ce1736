package figures

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// census counts and finds the metric rows that pass a list's filters, from the rollups of their days.
type census struct {
	tx   *operation.Tx
	runs []rowRun
}

// rowRun is a row on each of some days.
type rowRun struct {
	track trackKey
	days  period
}

func takeCensus(tx *operation.Tx, filters []operation.Filter) (operation.Census, error) {
	wanted := rowFilter{days: measure.AllTime}
	for _, f := range filters {
		if !wanted.add(f) {
			return nil, nil //nolint:nilnil // the list then reads rows
		}
	}
	query := "SELECT measure, entries FROM metric_rollups WHERE workspace_id = ? AND measure BETWEEN ? AND ?"
	args := []any{tx.WorkspaceID(), Shape(0).name(), Shape(math.MaxUint64).name()}
	if wanted.subject.ID != 0 {
		query, args = query+" AND block = ? AND shard = ?", append(args, indexBlock, shardOf(wanted.subject))
	}
	c := &census{tx: tx}
	var name string
	var entries []byte
	return c, tx.SQL().Each(query, args, func(rows *store.Rows) error {
		err := rows.Scan(&name, &entries)
		if err != nil || shapeNamed(name)&wanted.lacks != 0 {
			return err
		}
		for track, content := range decodeEntries(entries) {
			if !wanted.passes(track) {
				continue
			}
			for run := range runsIn(content) {
				if run = common(run, wanted.days); run.Length() > 0 {
					c.runs = append(c.runs, rowRun{track, run})
				}
			}
		}
		return nil
	})
}

// rowFilter is a list's filters together.
type rowFilter struct {
	tests []func(trackKey) bool
	days  period
	lacks Shape
	// subject is set if only one's rows can pass.
	subject measure.Subject
}

func (w *rowFilter) passes(track trackKey) bool {
	return !slices.ContainsFunc(w.tests, func(test func(trackKey) bool) bool { return !test(track) })
}

// add reports whether it knows the filter.
func (w *rowFilter) add(f operation.Filter) bool {
	k := kinds.Metric
	m, isMeasure := measure.Find(f.Column)
	date, isDate := f.Value.(record.Date)
	id, _ := f.Value.(int64)
	var test func(trackKey) bool
	switch isEmpty := f.Compare == ""; {
	case isMeasure && isEmpty:
		w.lacks = w.lacks.With(m)
	case f.Column == k.Date.String() && isDate && f.Compare == ">=":
		w.days.From = max(w.days.From, measure.DayOf(date))
	case f.Column == k.Date.String() && isDate && f.Compare == "<=":
		w.days.To = min(w.days.To, measure.DayOf(date))
	case !isEmpty && f.Compare != "=":
		return false
	case f.Column == k.Currency.String():
		code, _ := f.Value.(string)
		wanted := currencyOf(code)
		test = func(t trackKey) bool { return t.currency == wanted }
	case f.Column == k.SourceID.String():
		test = func(t trackKey) bool { return t.source == id }
	case f.Column == k.ProductID.String() || f.Column == k.MobileAppID.String():
		subject := measure.Subject{IsApp: f.Column == k.MobileAppID.String(), ID: id}
		if test = func(t trackKey) bool { return t.subject.IsApp != subject.IsApp }; !isEmpty {
			w.subject, test = subject, func(t trackKey) bool { return t.subject == subject }
		}
	default:
		return false
	}
	if test != nil {
		w.tests = append(w.tests, test)
	}
	return true
}

func (c *census) Count() (count int64) {
	for _, run := range c.runs {
		count += int64(run.days.Length())
	}
	return count
}

func (c *census) CountBy(column string) map[any]int64 {
	var keyOf func(trackKey) any
	switch k := kinds.Metric; column {
	case k.Date.String():
		return c.countByDate()
	case k.SourceID.String():
		keyOf = func(t trackKey) any { return t.source }
	case k.Currency.String():
		keyOf = func(t trackKey) any { return keyIf(t.currency != noCurrency, t.currency.String()) }
	case k.ProductID.String(), k.MobileAppID.String():
		keyOf = func(t trackKey) any { return keyIf(t.subject.Column() == column, t.subject.ID) }
	default:
		return nil
	}
	counts := map[any]int64{}
	for _, run := range c.runs {
		counts[keyOf(run.track)] += int64(run.days.Length())
	}
	return counts
}

func keyIf(has bool, key any) any {
	if has {
		return key
	}
	return nil
}

func (c *census) countByDate() map[any]int64 {
	counts := map[any]int64{}
	if len(c.runs) == 0 {
		return counts
	}
	all := c.span()
	steps := make([]int64, all.Length()+1)
	for _, run := range c.runs {
		steps[run.days.From-all.From]++
		steps[run.days.To+1-all.From]--
	}
	var count int64
	for at, step := range steps {
		if count += step; count > 0 {
			counts[string((all.From + day(at)).Date())] = count
		}
	}
	return counts
}

func (c *census) span() period {
	all := c.runs[0].days
	for _, run := range c.runs {
		all = hull(all, run.days)
	}
	return all
}

func (c *census) Bounds() []operation.Filter {
	if len(c.runs) == 0 {
		return nil
	}
	k, all, source := kinds.Metric, c.span(), c.runs[0].track.source
	bounds := []operation.Filter{{Column: k.Date.String(), Compare: ">=", Value: all.From.Date()}, {Column: k.Date.String(), Compare: "<=", Value: all.To.Date()}}
	if !slices.ContainsFunc(c.runs, func(run rowRun) bool { return run.track.source != source }) {
		bounds = append(bounds, operation.Filter{Column: k.SourceID.String(), Compare: "=", Value: source})
	}
	return bounds
}

// IDs looks each run up by the rows' natural keys.
func (c *census) IDs() (ids []int64, err error) {
	k := kinds.Metric
	const ofRun = `%[1]q t WHERE %[2]q = CAST(run.value ->> 0 AS BIGINT) AND %[3]s = CAST(run.value ->> 1 AS BIGINT)
		AND coalesce(%[4]s, '') = run.value ->> 2 AND %[5]s BETWEEN `
	query := "SELECT t.id FROM json_each(?) run CROSS JOIN " + ofRun + "run.value ->> 3 AND run.value ->> 4"
	if c.tx.SQL().Dialect == store.Postgres { // OFFSET keeps it to one look-up for each run
		query = "SELECT found.id FROM jsonb_array_elements(?::text::jsonb) run, LATERAL (SELECT t.id FROM " + ofRun +
			"(run.value ->> 3)::date AND (run.value ->> 4)::date OFFSET 0) found"
	}
	for column, runs := range groupBy(c.runs, func(run rowRun) string { return run.track.subject.Column() }) {
		keys, _ := json.Marshal(record.Map(runs, func(run rowRun) []any { // plain values always encode
			return []any{run.track.subject.ID, run.track.source, run.track.currency.String(), run.days.From.Date(), run.days.To.Date()}
		}))
		found, err := store.Column[int64](c.tx.SQL(), fmt.Sprintf(query, k.TableName(), column, k.SourceID.Column(), k.Currency.Column(), k.Date.Column()), string(keys))
		if err != nil {
			return nil, err
		}
		ids = append(ids, found...)
	}
	return ids, nil
}
