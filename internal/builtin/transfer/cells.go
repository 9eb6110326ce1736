package transfer

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/sheet"
)

func isText(f *schema.Field) bool {
	return f.Type == schema.String || f.Type == schema.Text || f.Type == schema.Enum
}

// holdsJSON tells the fields that are neither one value nor a plain list of texts.
func holdsJSON(f *schema.Field) bool {
	return f.Type == schema.Object || f.Type == schema.JSON || f.List > 1 || f.List == 1 && !isText(f)
}

// cellOf writes a field as readCell takes it back.
func cellOf(r record.Record, f *schema.Field) string {
	value := record.Get(r, f.Name)
	if value != nil && holdsJSON(f) {
		encoded, _ := json.Marshal(value) // it was read from JSON
		return string(encoded)
	}
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return sheet.Guard(value)
	case []string:
		return sheet.Guard(sheet.JoinList(value))
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	default:
		return fmt.Sprint(value)
	}
}

// readCell turns a cell into what a request would hold. Checking it is left to package wire.
func (f *File) readCell(c column, cell string) (value any, err error) {
	switch {
	case cell == "", !isText(c.Field) && sheet.IsMissing(cell):
	case holdsJSON(c.Field):
		value = cell
	case c.List > 0:
		if value, err = sheet.SplitList(sheet.Unguard(cell)); err != nil {
			err = fault.New(fault.ValidationFailed, "The list cannot be read: "+err.Error()+".", "Put commas between the values.")
		}
	case c.Type == schema.Date:
		value, err = f.table.Date(cell)
	case c.Type == schema.Bool:
		value = sheet.Truth(cell)
	case c.Type == schema.Decimal:
		value, err = f.readAmount(c, cell)
	case c.Type == schema.Int, c.Type == schema.Float:
		value, err = f.table.Number(cell, c.quantity)
	default:
		value = sheet.Unguard(cell)
	}
	return value, err
}

func quantityOf(f *schema.Field, currencyCode string) sheet.Quantity {
	q := sheet.Quantity{Whole: f.Type == schema.Int, Small: f.Max != nil && *f.Max < 1000}
	if f.Type == schema.Decimal {
		q.Money, q.Units = true, unitsOf(currencyCode)
	} else if f.Max != nil && *f.Max == 100 {
		q.Units = []string{"%"}
	}
	return q
}

func (f *File) readAmount(c column, cell string) (string, error) {
	number, err := f.table.Number(cell, c.quantity)
	if err == nil {
		return f.round(number), nil
	}
	if other := f.foreignCurrencyIn(cell); other != "" {
		return "", f.wrongCurrency(other)
	}
	return "", err
}

const storedPlaces = 6

// round cuts a formula's result, such as 0.30000000000000004, to the places that are stored.
func (f *File) round(number string) string {
	const longest, leastExponent = 100, -400 // beyond any float, and slow to work with
	_, decimals, _ := strings.Cut(number, ".")
	if len(number) > longest || len(decimals) <= storedPlaces && !strings.ContainsAny(number, "eE") {
		return number
	}
	amount, err := decimal.NewFromString(number)
	if err != nil || amount.Exponent() >= -storedPlaces || amount.Exponent() < leastExponent {
		return number
	}
	rounded := amount.Round(storedPlaces)
	if !rounded.Equal(amount) {
		f.rounded++
	}
	return rounded.String()
}
