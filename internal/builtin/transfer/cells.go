package transfer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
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

// CellOf writes a field as readCell takes it back.
func CellOf(r record.Record, f *schema.Field) string {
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
	case int64:
		return strconv.FormatInt(value, 10)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case fmt.Stringer:
		return value.String()
	default:
		return fmt.Sprint(value)
	}
}

// readCell turns a cell into what a request would hold. Checking it is left to package wire.
func (f *File) readCell(row *Row, c column, cell string) (value any, err error) {
	switch {
	case cell == "", (!isText(c.Field) || c.Format == schema.Currency) && sheet.IsMissing(cell):
	case holdsJSON(c.Field):
		value = cell
	case c.List > 0:
		if value, err = sheet.SplitList(sheet.Unguard(cell)); err != nil {
			err = fault.New(fault.ValidationFailed, lang.M("The list cannot be read: %s.", err.Error()), "Put commas between the values.")
		}
	case c.Type == schema.Date:
		value, err = f.table.Date(cell)
	case c.Type == schema.Time:
		var at time.Time
		at, err = f.table.Time(cell, f.Tx.Zone())
		value = string(record.TimeOf(at))
	case c.Ref != "" && c.Type == schema.String:
		value, err = f.slugOf(c, sheet.Unguard(cell))
	case c.Type == schema.Enum && !slices.Contains(c.Enum, cell):
		value = cmp.Or(c.otherValues[Fold(cell)], sheet.Unguard(cell))
	case c.Type == schema.Bool:
		value = sheet.Truth(cell)
	case c.Type == schema.Decimal:
		value, err = f.readAmount(row, c, cell)
	case c.Format == schema.Currency:
		value, _, err = f.money.identify(strings.TrimSpace(cell))
	case c.Type == schema.Int, c.Type == schema.Float:
		value, err = f.table.Number(cell, c.quantity)
	default:
		value = sheet.Unguard(cell)
	}
	return value, err
}

// quantityOf goes by the field's max in the spec. Below 1000, a comma cannot group thousands. At exactly 100, the field is
// taken for a percentage, whose cells may have the sign %.
func quantityOf(f *schema.Field) sheet.Quantity {
	q := sheet.Quantity{Whole: f.Type == schema.Int, Money: isAmount(f), Small: f.Max != nil && *f.Max < 1000}
	if !q.Money && f.Max != nil && *f.Max == 100 {
		q.Units = []string{"%"}
	}
	return q
}
