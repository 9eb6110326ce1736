package transfer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/sheet"
)

// money is what a file has shown of its amounts' currencies. An amount's currency is stated by its row's currency
// column, its header or its own cell. One with none is in the workspace's, unless the file casts doubt on that.
type money struct {
	own, ownSign string
	// field holds the currency of a record's amounts. It is nil if there is none.
	field *schema.Field
	// mention refuses a foreign currency in a part of the file that is not stored, once an amount does not state its own.
	mention *fault.Error
	// foreign is a currency that some amount stated by itself, and bare the first place of one that stated none.
	foreign string
	bare    struct{ row, column int }
	// doubted is set once the file has been refused for either.
	doubted bool
}

// currencyColumnNames can mean nothing but the currency of the row. "Buyer currency" could.
var currencyColumnNames = []string{"currency code", "ccy", "валюта", "währung", "devise", "divisa", "moneda", "moeda", "valuta", "waluta"}

func isAmount(f *schema.Field) bool { return f != nil && f.Type == schema.Decimal }

// mapAmounts lets a header name an amount with its currency, and the currency column go by other names.
func (f *File) mapAmounts() {
	f.money.own = f.Tx.Caller.Workspace.Currency
	_, f.money.ownSign = signsOf(f.money.own)
	fields := f.createInput.Fields
	at := slices.IndexFunc(fields, func(field *schema.Field) bool { return field.Format == schema.Currency })
	if at >= 0 && slices.ContainsFunc(fields, isAmount) {
		f.money.field = fields[at]
		f.Map(fields[at], slices.DeleteFunc(slices.Clone(currencyColumnNames), f.names.knows)...)
	}
	for _, name := range f.Header {
		if rest, unit := splitHeader(name); unit != "" && !f.names.knows(name) && isAmount(f.Field(rest)) {
			f.Map(f.Field(rest), name)
		}
	}
}

// currencyCell is what a row has in the currency column, or "".
func (f *File) currencyCell(row *Row) string {
	if f.money.field == nil {
		return ""
	}
	if at := f.placeOf(f.money.field.Name); at >= 0 && !sheet.IsMissing(row.Cell(at)) {
		return strings.TrimSpace(row.Cell(at))
	}
	return ""
}

// readAmount gives a cell's number, and notes its currency in the row.
func (f *File) readAmount(row *Row, c column, cell string) (string, error) {
	unit, quantity := sheet.UnitOf(cell), c.quantity
	if unit != "" && f.money.candidates(unit) != nil {
		quantity.Units, quantity.Foreign = []string{unit}, !f.money.mayBeOwn(unit)
	}
	number, err := f.table.Number(cell, quantity)
	if err != nil {
		return "", err
	}
	ofRow := f.currencyCell(row)
	words := slices.DeleteFunc([]string{ofRow, c.unit, c.unitBelow, unit}, func(word string) bool { return word == "" })
	code, certain := "", false
	if len(words) > 0 {
		if code, certain, err = f.money.identify(words...); err != nil {
			return "", err
		}
		row.Currencies[c.Name] = code
	}
	if !f.KeepsCurrencies && ofRow == "" && cmp.Or(code, f.money.own) != f.money.own {
		return "", fault.New(fault.ValidationFailed, lang.M("The amount is in %s, but %s is kept in %s.", code, c.Name, f.money.own), "Convert it first.")
	}
	f.weighDoubt(row.Number, c.index, code, certain)
	return f.round(number), nil
}

// weighDoubt refuses the file, once, when an amount would be taken for the workspace's currency and may not be in it.
func (f *File) weighDoubt(row, column int, code string, certain bool) {
	m := &f.money
	switch {
	case code == "" && m.bare.row == 0 && (m.field == nil || !f.Gives(m.field.Name)):
		m.bare.row, m.bare.column = row, column
	case code != "" && code != m.own:
		m.foreign = cmp.Or(m.foreign, code)
	}
	switch {
	case m.doubted:
	case m.mention != nil && !certain:
		m.doubted = true
		f.problems.Add(m.mention)
	case m.foreign != "" && m.bare.row != 0:
		m.doubted = true
		f.problems.Add(f.table.Locate(m.bare.row, m.bare.column, fault.New(fault.ValidationFailed,
			lang.M("This amount names no currency, while others in the file are in %s.", m.foreign), f.howToStateCurrency())))
	}
}

func (f *File) howToStateCurrency() lang.Message {
	if !f.KeepsCurrencies {
		return lang.M("Amounts are kept in %s. Convert any others first.", f.money.own)
	}
	example := f.createInput.Fields[slices.IndexFunc(f.createInput.Fields, isAmount)].Name
	return lang.M("Give each amount's currency in a column named currency, or after its field's name in the header, as in %s.", fault.Quoted(example+" (EUR)"))
}

// round cuts a formula's result, such as 0.30000000000000004, to the places that are stored.
func (f *File) round(number string) string {
	const longest, leastExponent = 100, -400 // beyond any float, and slow to work with
	_, decimals, _ := strings.Cut(number, ".")
	if len(number) > longest || len(decimals) <= record.DecimalPlaces && !strings.ContainsAny(number, "eE") {
		return number
	}
	amount, err := decimal.NewFromString(number)
	if err != nil || amount.Exponent() >= -record.DecimalPlaces || amount.Exponent() < leastExponent {
		return number
	}
	rounded := amount.Round(record.DecimalPlaces)
	if !rounded.Equal(amount) {
		f.rounded++
	}
	return rounded.String()
}
