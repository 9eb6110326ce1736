package store

import (
	"reflect"
	"strings"
	"sync"

	"gorm.io/gorm"
	"gorm.io/gorm/schema"
)

// Inserter inserts new rows of one model. GORM would build the same statement for each, which costs a
// fifth of a write, so here it builds it once and then only supplies the values.
type Inserter struct {
	once   sync.Once
	query  string
	fields []*schema.Field
	err    error
}

// Insert stores a model that has no id yet, and returns the id.
func (i *Inserter) Insert(c *Conn, model any) (int64, error) {
	if i.once.Do(func() { i.build(c, model) }); i.err != nil {
		return 0, i.err
	}
	row, args := reflect.ValueOf(model), make([]any, len(i.fields))
	for at, field := range i.fields {
		args[at], _ = field.ValueOf(c.ctx, row)
	}
	return c.Insert(i.query, args...)
}

func (i *Inserter) build(c *Conn, model any) {
	statement := &gorm.Statement{DB: c.ORM()}
	if i.err = statement.Parse(model); i.err != nil {
		return
	}
	var columns []string
	for _, name := range statement.Schema.DBNames {
		if field := statement.Schema.FieldsByDBName[name]; !field.PrimaryKey {
			i.fields, columns = append(i.fields, field), append(columns, statement.Quote(name))
		}
	}
	i.query = "INSERT INTO " + statement.Quote(statement.Table) + " (" + strings.Join(columns, ", ") + ") VALUES (?" + strings.Repeat(", ?", len(columns)-1) + ")"
}
