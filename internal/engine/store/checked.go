package store

// The writes in this file are for rows whose references the caller has checked. So a long write need not send each at once,
// nor hold the lock for it. The transaction reads them all the same.

// rowKeeper takes a long write's checked rows.
type rowKeeper interface {
	// nextID gives an id for a new row. No other write gets it.
	nextID(table string) (int64, error)
	insert(table string, columns []string, values []any) error
	update(table string, id int64, columns []string, values []any) error
}

// keeperOfRow is nil where a row is to be written at once.
func (c *Conn) keeperOfRow() rowKeeper {
	if stage := c.Stage(); stage != nil {
		stage.holds = true
		return stage.way
	}
	if p := c.postgresTx(); p != nil && p.drawn != nil {
		return manyRows{c}
	}
	return nil
}

// CreateChecked is Create for such a row. The id is a pointer to the model's.
func (c *Conn) CreateChecked(table string, model any, id *int64) (err error) {
	if *id > 0 { // an id of the caller's may be another write's by now
		return c.Create(model)
	}
	keeper := c.keeperOfRow()
	if keeper == nil {
		return c.Create(model)
	}
	if *id == 0 {
		if *id, err = keeper.nextID(table); err != nil {
			return err
		}
	}
	columns, values, err := c.rowOf(model)
	if err != nil {
		return err
	}
	return keeper.insert(table, append(columns, "id"), append(values, *id))
}

// InsertChecked inserts such a row. A table must always be given the same columns.
func (c *Conn) InsertChecked(table string, columns []string, values []any) error {
	if keeper := c.keeperOfRow(); keeper != nil {
		return keeper.insert(table, columns, values)
	}
	_, err := c.Exec(InsertInto(table, columns), values...)
	return err
}

// UpdateChecked stores some columns of a pointer to a GORM model in such a row. Like Create, it leaves out GORM's building.
func (c *Conn) UpdateChecked(table string, model any, id int64, columns ...string) error {
	values, err := c.valuesOf(model, columns)
	if err != nil {
		return err
	}
	if keeper := c.keeperOfRow(); keeper != nil {
		return keeper.update(table, id, columns, values)
	}
	_, err = c.Exec(updateOf(table, columns), append(values, id)...)
	return err
}
