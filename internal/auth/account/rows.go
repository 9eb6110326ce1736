package account

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"strings"

	"gorm.io/gorm"
)

// Words is a list that is stored as one text, with spaces between its items.
type Words []string

func (w Words) String() string { return strings.Join(w, " ") }

// Value joins the words.
func (w Words) Value() (driver.Value, error) { return w.String(), nil }

// Scan splits the stored text.
func (w *Words) Scan(value any) error {
	var text sql.NullString
	err := text.Scan(value)
	*w = strings.Fields(text.String)
	return err
}

// One gives a query's first row or, when it has none, the error missing, which may be nil.
func One[Row any](query *gorm.DB, missing error) (row Row, err error) {
	if err = query.Take(&row).Error; errors.Is(err, gorm.ErrRecordNotFound) {
		err = missing
	}
	return row, err
}

// All gives a query's rows.
func All[Row any](query *gorm.DB) (rows []Row, err error) {
	err = query.Find(&rows).Error
	return rows, err
}
