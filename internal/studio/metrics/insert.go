package metrics

import (
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
)

// create writes new rows.
func (e *editor) create(edits []edit, now any) error {
	return e.insert(edits, []string{"version", "created_at", "updated_at"}, func(args []any, _ *state) []any { return args }, int64(1), now, now)
}

// restore brings deleted rows back, at versions that they have never had.
func (e *editor) restore(edits []edit, now any) error {
	if len(edits) == 0 {
		return nil
	}
	floor, err := e.tx.SQL().VersionFloor()
	if err != nil {
		return err
	}
	return e.insert(edits, []string{"id", "version", "created_at", "updated_at"}, func(args []any, row *state) []any {
		return append(args, row.id, max(row.version, floor)+1, string(row.createdAt))
	}, now)
}

// insert writes rows with their keys and figures, and then some more columns: those that appendOwn fills, and those that all share.
// Binding a value takes much of the time, so it leaves out the measures that none of the rows has.
func (e *editor) insert(edits []edit, more []string, appendOwn func([]any, *state) []any, shared ...any) error {
	if len(edits) == 0 {
		return nil
	}
	var used measureSet
	for _, change := range edits {
		used |= change.now.values.has
	}
	m := kinds.Metric
	keyColumns := []string{m.ProductID.String(), m.MobileAppID.String(), m.SourceID.String(), m.Date.String(), m.Currency.String()}
	columns := slices.Concat(keyColumns, used.names(), more, []string{"workspace_id"})
	bulk := e.tx.SQL().Bulk(m.TableName(), columns, append(shared, e.tx.WorkspaceID())...)
	var args []any
	for stream, ofStream := range runs(edits, func(change edit) Stream { return change.key.Stream }) {
		var source, product, app, currency any = stream.Source, stream.Subject.ID, nil, nil
		if stream.Subject.IsApp {
			product, app = app, product
		}
		for _, change := range ofStream {
			row := change.now
			if currency != row.currency { // making an argument of a text allocates
				currency = row.currency
			}
			args = append(args[:0], product, app, source, e.dateOf(change.key.Day), currency)
			for m := range used.all() {
				args = append(args, row.values.column(m))
			}
			args = appendOwn(args, row)
			if err := bulk.Add(args); err != nil {
				return err
			}
		}
	}
	return bulk.Send()
}
