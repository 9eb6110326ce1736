package store

import (
	"reflect"
	"strings"
	"sync"

	"gorm.io/gorm"
	"gorm.io/gorm/schema"
)

// Create inserts a pointer to any GORM model. If the model's column id is zero, the database chooses the id and
// Create sets it. Every other column is stored as it is: GORM's defaults and hooks do not apply.
//
// GORM's own Create builds the statement anew for each row, which costs a fifth of a write.
func (c *Conn) Create(model any) error {
	row := reflect.ValueOf(model)
	insert, err := c.mappingOf(row.Type(), model)
	if err != nil {
		return err
	}
	args := make([]any, len(insert.fields), len(insert.fields)+1)
	for i, field := range insert.fields {
		args[i], _ = field.ValueOf(c.ctx, row)
	}
	if insert.id == nil {
		_, err := c.Exec(insert.withoutID, args...)
		return err
	}
	if id, zero := insert.id.ValueOf(c.ctx, row); !zero {
		_, err := c.Exec(insert.withID, append(args, id)...)
		return err
	}
	id, err := c.insertForID(insert.withoutID, args...)
	if err != nil {
		return err
	}
	return insert.id.Set(c.ctx, row, id)
}

// CreateLater is Create by way of InsertLater, for a model whose id the database chooses and nobody needs.
func (c *Conn) CreateLater(table string, model any) error {
	return c.InsertLater(table, func() error { return c.Create(model) }, func() ([]string, []any, error) { return c.rowOf(model) })
}

func (c *Conn) insertForID(query string, args ...any) (id int64, err error) {
	if c.Dialect == Postgres {
		err = c.Row(query+" RETURNING id", args...).Scan(&id)
		return id, err
	}
	_, err = c.Exec(query, args...)
	return c.sqlite.LastID(), err
}

// mapping has one type of model's columns and the statements that insert it, on either database.
type mapping struct {
	table             *schema.Schema
	id                *schema.Field // nil if the table has none
	fields            []*schema.Field
	withID, withoutID string
}

var mappings sync.Map // by reflect.Type

func (c *Conn) mappingOf(modelType reflect.Type, model any) (*mapping, error) {
	if known, ok := mappings.Load(modelType); ok {
		return known.(*mapping), nil
	}
	parsed := &gorm.Statement{DB: c.ORM()}
	if err := parsed.Parse(model); err != nil {
		return nil, err
	}
	insert := &mapping{table: parsed.Schema}
	var columns []string
	for _, name := range parsed.Schema.DBNames {
		if field := parsed.Schema.FieldsByDBName[name]; name == "id" && field.AutoIncrement {
			insert.id = field
		} else if field.Creatable {
			insert.fields, columns = append(insert.fields, field), append(columns, parsed.Quote(name))
		}
	}
	into := func(columns []string) string {
		return "INSERT INTO " + parsed.Quote(parsed.Table) + " (" + strings.Join(columns, ", ") + ") VALUES (?" + strings.Repeat(", ?", len(columns)-1) + ")"
	}
	insert.withoutID, insert.withID = into(columns), into(append(columns, "id"))
	mappings.Store(modelType, insert)
	return insert, nil
}
