package operation

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// table is a resource with the SQL that reads it.
type table struct {
	*schema.Resource
	// kind is the resource's number in the search index.
	kind      int
	newRecord func() record.Record
	inserter  store.Inserter
	rules     []Rules

	whole, compact, searchable selection
	// asTarget reads only as much of a record as a reference to it needs: its id, slug and links.
	asTarget *table
	// content is what history records: every stored field but those that the pipeline keeps itself.
	content  []*schema.Field
	defaults map[string]any
}

// selection is a set of fields and the start of the query that reads them. The table is called t.
type selection struct {
	fields []*schema.Field
	sql    string
}

func newTable(r *schema.Resource, dialect store.Dialect, kind int, newRecord func(string) record.Record) *table {
	t := &table{Resource: r, kind: kind, newRecord: func() record.Record { return newRecord(r.Name) }}
	choose := func(wanted func(*schema.Field) bool) selection {
		var chosen selection
		var columns []string
		from := []string{fmt.Sprintf("%q t", r.Table)}
		for _, f := range r.Record.Fields {
			if f.Storage != schema.Children && f.Storage != schema.Computed && wanted(f) {
				expression, join := t.expression(f, dialect)
				chosen.fields, columns, from = append(chosen.fields, f), append(columns, expression), append(from, join)
			}
		}
		chosen.sql = "SELECT " + strings.Join(columns, ", ") + " FROM " + strings.Join(from, "") + " WHERE "
		return chosen
	}
	t.whole = choose(func(*schema.Field) bool { return true })
	t.compact = choose(func(f *schema.Field) bool { return r.Row.Field(f.Name) != nil })
	t.searchable = choose(func(f *schema.Field) bool {
		ref := r.RefOf(f)
		return f.Search || f.Name == "id" || f.Name == r.TitleField || f.Storage == schema.Column && ref != nil && ref.Owner
	})
	t.asTarget = &table{Resource: r, newRecord: t.newRecord, whole: choose(func(f *schema.Field) bool {
		return f.Name == "id" || f.Name == schema.Slug || f.Ref != "" && f.Storage != schema.Names
	})}
	t.content = slices.DeleteFunc(slices.Clone(t.whole.fields), func(f *schema.Field) bool {
		return (&record.Meta{}).Field(f.Name) != nil
	})
	t.defaults = map[string]any{}
	for _, f := range t.content {
		if f.Default != nil && f.List == 0 {
			t.defaults[f.Name] = wire.Default(f)
		}
	}
	return t
}

// expression is the SQL that reads a field, and the join that it needs, if any. SQLite opens a subquery's
// tables anew for every row, so they are avoided.
func (t *table) expression(f *schema.Field, dialect store.Dialect) (expression, join string) {
	switch ref := t.RefOf(f); f.Storage {
	case schema.RefSlug:
		// The joined columns are renamed, so that conditions may name the record's own without a prefix.
		return f.Name, fmt.Sprintf(" LEFT JOIN (SELECT id AS %[1]s_key, slug AS %[1]s FROM %[2]q) AS %[1]s_source ON %[1]s_key = t.%[3]q", f.Name, ref.Target.Table, ref.IDField())
	case schema.Names:
		names := fmt.Sprintf("FROM %q j JOIN %q n ON n.id = j.target_id WHERE j.record_id = t.id", ref.JoinTable, ref.Target.Table)
		if dialect == store.Postgres {
			return fmt.Sprintf("(SELECT json_agg(n.%q)::text %s)", ref.Target.TitleField, names), ""
		}
		return fmt.Sprintf("CASE WHEN t.id IN (SELECT record_id FROM %q) THEN (SELECT json_group_array(n.%q) %s) END", ref.JoinTable, ref.Target.TitleField, names), ""
	default:
		return column(f.Name), ""
	}
}

func (t *table) readsInOneQuery() bool {
	return len(t.Children) == 0 && !slices.ContainsFunc(t.rules, func(r Rules) bool { return r.Decorate != nil })
}

// load reads the records of the caller's workspace that meet a condition, which may end in ORDER BY and LIMIT.
func (tx *Tx) load(t *table, fields selection, condition string, args ...any) (records []record.Record, err error) {
	values := make([]any, len(fields.fields))
	targets := make([]any, len(values))
	for i := range values {
		targets[i] = &values[i]
	}
	err = tx.SQL().Each(fields.sql+"t.workspace_id = ? AND "+condition, append([]any{tx.WorkspaceID()}, args...), func(rows *sql.Rows) error {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		r := t.newRecord()
		r.Base().WorkspaceID = tx.WorkspaceID()
		for i, f := range fields.fields {
			if values[i] == nil {
				continue
			}
			if err := record.Set(r, f.Name, values[i]); err != nil {
				return err
			}
			if f.Storage == schema.Names {
				names, _ := record.Get(r, f.Name).([]string)
				slices.Sort(names)
			}
		}
		records = append(records, r)
		return nil
	})
	return records, err
}

// loadOne returns nil when no record meets the condition.
func (tx *Tx) loadOne(t *table, condition string, args ...any) (found record.Record, err error) {
	records, err := tx.load(t, t.whole, condition, args...)
	if len(records) > 0 {
		found = records[0]
	}
	return found, err
}

// eachBatch goes through the records that meet a condition in bounded memory. Visit may write.
func (tx *Tx) eachBatch(t *table, condition string, args []any, visit func([]record.Record) error) error {
	const size = 500
	// A dry run's new records have negative ids.
	for after := int64(-1 << 62); ; {
		batch, err := tx.load(t, t.whole, condition+" AND t.id > ? ORDER BY t.id LIMIT ?", append(slices.Clone(args), after, size)...)
		if err == nil {
			err = tx.Ctx.Err()
		}
		if err != nil || len(batch) == 0 {
			return err
		}
		after = batch[len(batch)-1].Base().ID
		if err := visit(batch); err != nil || len(batch) < size {
			return err
		}
	}
}

// referringTo is the condition that a record's reference points at the one argument. Where SQLite would
// otherwise read the whole workspace's rows to test it (in a sorted list, or when the reference has no
// index of its own), the matching ids are gathered first.
func referringTo(ref *schema.Ref, sorted bool) string {
	switch {
	case ref.JoinTable != "":
		return fmt.Sprintf("t.id IN (SELECT record_id FROM %q WHERE target_id = ?)", ref.JoinTable)
	case sorted || ref.LeadsANaturalKey():
		return fmt.Sprintf("t.id IN (SELECT id FROM %q WHERE %q = ?)", ref.Source.Table, ref.IDField())
	}
	return column(ref.IDField()) + " = ?"
}

func column(name string) string { return `t."` + name + `"` }
