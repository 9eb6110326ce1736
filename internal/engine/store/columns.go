package store

import (
	"fmt"
	"reflect"
	"strings"
)

// rowOf gives what Create stores of a pointer to a GORM model, but for the id.
func (c *Conn) rowOf(model any) (columns []string, values []any, err error) {
	row := reflect.ValueOf(model)
	mapped, err := c.mappingOf(row.Type(), model)
	if err != nil {
		return nil, nil, err
	}
	count := len(mapped.fields)
	columns, values = make([]string, count, count+1), make([]any, count, count+1)
	for i, field := range mapped.fields {
		columns[i] = field.DBName
		values[i], _ = field.ValueOf(c.ctx, row)
	}
	return columns, values, nil
}

// valuesOf gives what a pointer to a GORM model has for some columns.
func (c *Conn) valuesOf(model any, columns []string) ([]any, error) {
	row := reflect.ValueOf(model)
	mapped, err := c.mappingOf(row.Type(), model)
	if err != nil {
		return nil, err
	}
	values := make([]any, len(columns), len(columns)+1)
	for i, name := range columns {
		field := mapped.table.FieldsByDBName[name]
		if field == nil {
			return nil, fmt.Errorf("%T has no column %s", model, name)
		}
		values[i], _ = field.ValueOf(c.ctx, row)
	}
	return values, nil
}

// InsertInto is the statement that inserts one row.
func InsertInto(table string, columns []string) string {
	return `INSERT INTO "` + table + `" (` + quotedList(columns) + ") VALUES (?" + strings.Repeat(", ?", len(columns)-1) + ")"
}

// updateOf takes the columns' values, and then the row's id.
func updateOf(table string, columns []string) string {
	return `UPDATE "` + table + `" SET "` + strings.Join(columns, `" = ?, "`) + `" = ? WHERE id = ?`
}

func quotedList(columns []string) string { return `"` + strings.Join(columns, `", "`) + `"` }
