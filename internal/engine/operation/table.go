package operation

import (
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
	hooks     hooks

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
		const join = " LEFT JOIN (SELECT id AS %[1]s_key, slug AS %[1]s FROM %[2]q) AS %[1]s_source ON %[1]s_key = t.%[3]q"
		return f.Name, fmt.Sprintf(join, f.Name, ref.Target.Table, ref.IDField())
	case schema.Names:
		names := fmt.Sprintf("FROM %q j JOIN %q n ON n.id = j.target_id WHERE j.record_id = t.id", ref.JoinTable, ref.Target.Table)
		if dialect == store.Postgres {
			return fmt.Sprintf("(SELECT json_agg(n.%q)::text %s)", ref.Target.TitleField, names), ""
		}
		const ifAny = "CASE WHEN t.id IN (SELECT record_id FROM %q) THEN (SELECT json_group_array(n.%q) %s) END"
		return fmt.Sprintf(ifAny, ref.JoinTable, ref.Target.TitleField, names), ""
	default:
		return column(f.Name), ""
	}
}

func (t *table) readsInOneQuery() bool { return len(t.Children) == 0 && len(t.hooks.decorate) == 0 }

func (t *table) inTree() bool { return t.Parent != nil || len(t.Children) > 0 }

// differing lists the content fields that differ. With no old record, it lists those that have a value.
func (t *table) differing(old, now record.Record) (fields []*schema.Field) {
	for _, f := range t.content {
		var before any
		if old != nil {
			before = record.Get(old, f.Name)
		}
		if !record.Equal(before, record.Get(now, f.Name)) {
			fields = append(fields, f)
		}
	}
	return fields
}
