package store

// The writes in this file are for rows whose references the caller has checked. So a long write need not send each at once:
// SQLite stages them, and PostgreSQL gets many in one round trip. The transaction reads them all the same.

// CreateChecked is Create for such a row. The id is a pointer to the model's.
func (c *Conn) CreateChecked(table string, model any, id *int64) (err error) {
	stage, many := c.Stage(), c.sendingMany()
	switch {
	case stage == nil && many == nil, *id > 0: // an id of the caller's may be another write's by now
		return c.Create(model)
	case *id == 0 && stage != nil:
		*id, err = stage.nextID(table)
	case *id == 0:
		*id, err = many.nextID(c, table)
	}
	if err != nil {
		return err
	}
	columns, values, err := c.rowOf(model)
	if err != nil {
		return err
	}
	return c.InsertChecked(table, append(columns, "id"), append(values, *id))
}

// InsertChecked inserts such a row. A table must always be given the same columns.
func (c *Conn) InsertChecked(table string, columns []string, values []any) error {
	if stage := c.Stage(); stage != nil {
		return stage.insert(table, columns, values)
	}
	if many := c.sendingMany(); many != nil {
		return many.insert(c, table, columns, values)
	}
	_, err := c.Exec(InsertInto(table, columns), values...)
	return err
}

// UpdateChecked is Update for such a row.
func (c *Conn) UpdateChecked(table string, model any, id int64, columns ...string) error {
	stage, many := c.Stage(), c.sendingMany()
	if stage == nil && many == nil {
		return c.Update(model, columns...)
	}
	values, err := c.valuesOf(model, columns)
	if err != nil {
		return err
	}
	if stage != nil {
		return stage.update(table, id, columns, values)
	}
	return many.update(c, table, updateOf(table, columns), append(values, id))
}
