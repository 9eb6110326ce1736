package codegen

import (
	"cmp"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/project-apps/project-apps/internal/engine/fieldtype"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
	"github.com/project-apps/project-apps/internal/generator/spec"
)

// Dialects are the databases that a migration is drafted for.
var Dialects = []string{"sqlite", "postgres"}

// Plan is the difference between the tables of the last migration and those that the spec asks for.
type Plan struct {
	DropIndexes []string
	Alter       []alteration
	Create      []Table
	AddIndexes  []tableIndex
	DropTables  []string
}

type alteration struct {
	Table  string
	Action string // rename table, rename, add, drop, set not null or drop not null
	From   string
	Column Column
}

type tableIndex struct {
	Table string
	Index
}

// Empty reports that the migrations already match the spec.
func (p *Plan) Empty() bool {
	return len(p.DropIndexes)+len(p.Alter)+len(p.Create)+len(p.AddIndexes)+len(p.DropTables) == 0
}

// PlanMigration compares a snapshot with the spec. It refuses any step that would lose data unasked.
func PlanMigration(snapshot []Table, s *schema.Schema) (*Plan, error) {
	plan := &Plan{}
	var problems []error
	remaining := slices.Clone(snapshot)
	tables := Tables(s)
	for _, table := range tables {
		old, existed := take(&remaining, func(t Table) string { return t.Name }, table.Name, table.renamedFrom)
		if existed {
			problems = append(problems, plan.alter(s, old, table)...)
		} else {
			plan.Create = append(plan.Create, table)
		}
		plan.reindex(old, table)
	}
	for _, old := range slices.Backward(remaining) {
		if !slices.Contains(s.Dropped, old.Name) {
			problems = append(problems, spec.Blame(s,
				fmt.Errorf("the table %s is gone from the spec: give its new resource renamed_from, or list it under dropped", old.Name)))
		}
		plan.DropTables = append(plan.DropTables, old.Name)
	}
	return plan, errors.Join(problems...)
}

// take removes and returns the item that has the name, or else the former name.
func take[T any](items *[]T, nameOf func(T) string, names ...string) (taken T, found bool) {
	for _, name := range names {
		if at := slices.IndexFunc(*items, func(item T) bool { return nameOf(item) == name }); at >= 0 {
			taken = (*items)[at]
			*items = slices.Delete(*items, at, at+1)
			return taken, true
		}
	}
	return taken, false
}

func (p *Plan) alter(s *schema.Schema, old, table Table) (problems []error) {
	step := func(action, from string, column Column) {
		p.Alter = append(p.Alter, alteration{table.Name, action, from, column})
	}
	refuse := func(column Column, format string, args ...any) {
		cause := fmt.Errorf("%s.%s %s", table.Name, column.Name, fmt.Sprintf(format, args...))
		problems = append(problems, spec.Blame(partBehind(s, table.Name, column.Name), cause))
	}
	if old.Name != table.Name {
		step("rename table", old.Name, Column{})
	}
	remaining := slices.Clone(old.Columns)
	for _, column := range table.Columns {
		before, existed := take(&remaining, func(c Column) string { return c.Name }, column.Name, column.renamedFrom)
		if existed && before.Name != column.Name {
			step("rename", before.Name, column)
		}
		switch {
		case column.NotNull && !before.NotNull && column.fill == "":
			refuse(column, "is now required, so the rows that exist need a value: give it a default, or leave it optional")
		case !existed:
			step("add", "", column)
		case before.Type != column.Type:
			refuse(column, "changes from %s to %s: add a field of the new type and drop this one", before.Type, column.Type)
		case !sameTable(s, before.References, column.References):
			refuse(column, "would keep its ids, which are not those of what it now refers to: add a field of another name and drop this one")
		case before.NotNull && !column.NotNull:
			step("drop not null", "", column)
		case !before.NotNull && column.NotNull:
			step("set not null", "", column)
		}
	}
	for _, column := range remaining {
		if !column.Derived && !slices.Contains(table.dropped, column.Name) && !slices.Contains(table.dropped, strings.TrimSuffix(column.Name, "_id")) {
			refuse(column, "is gone from the spec: give its new field renamed_from, or list it under the resource's dropped")
		}
		step("drop", "", column)
	}
	return problems
}

func sameTable(s *schema.Schema, before, now string) bool {
	return before == now || slices.ContainsFunc(s.Resources, func(r *schema.Resource) bool { return before != "" && r.RenamedFrom == before && r.Table == now })
}

// StrandedValues gives an SQL statement to complete for each enum value that a schema has lost since it was last generated.
func StrandedValues(s *schema.Schema, lastGenerated []byte) (statements []string) {
	var earlier schema.Schema
	if json.Unmarshal(lastGenerated, &earlier) != nil {
		return nil // it is missing, or broken by a merge, and about to be made anew
	}
	earlier.Link()
	for _, r := range s.Resources {
		at := slices.IndexFunc(earlier.Resources, func(old *schema.Resource) bool { return old.Table == r.Table || old.Table == r.RenamedFrom })
		if at < 0 {
			continue
		}
		for _, f := range r.Record.Fields {
			old := cmp.Or(earlier.Resources[at].Record.Field(f.Name), earlier.Resources[at].Record.Field(f.RenamedFrom), f)
			for _, value := range old.Enum {
				if f.Storage == schema.Column && f.Type == schema.Enum && !slices.Contains(f.Enum, value) {
					statements = append(statements, fmt.Sprintf(`UPDATE %q SET %q = '...' WHERE %[2]q = '%s';`, r.Table, f.Name, value))
				}
			}
		}
	}
	return statements
}

// partBehind finds the field that asks for a column, or else the resource that asks for the table.
func partBehind(s *schema.Schema, table, column string) any {
	for _, r := range s.Resources {
		switch {
		case r.Table != table:
		case r.Record.Field(column) != nil:
			return r.Record.Field(column)
		default:
			return r
		}
	}
	return s
}

func (p *Plan) reindex(old, table Table) {
	for _, index := range old.Indexes {
		if !slices.Contains(table.Indexes, index) {
			p.DropIndexes = append(p.DropIndexes, index.Name)
		}
	}
	for _, index := range table.Indexes {
		if !slices.Contains(old.Indexes, index) {
			p.AddIndexes = append(p.AddIndexes, tableIndex{table.Name, index})
		}
	}
}

// SQL writes the plan as a goose migration.
func (p *Plan) SQL(dialect string) ([]byte, error) {
	data := struct {
		*Plan
		SQLite bool
	}{p, dialect == "sqlite"}
	return render("sql/migration.sql.tmpl", data, template.FuncMap{
		"sqlType": func(c Column) string {
			if data.SQLite {
				return fieldtype.Of(c.Type).SQLite
			}
			return fieldtype.Of(c.Type).Postgres
		},
		"fill": func(c Column) string { return c.fill },
	})
}

func defaultInSQL(f *schema.Field) string {
	value, _ := driver.DefaultParameterConverter.ConvertValue(wire.Default(f)) // every stored type has a column value
	if text, isText := value.(string); isText {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return fmt.Sprint(value)
}
