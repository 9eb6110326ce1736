package transfer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/text/currency"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/sheet"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// fieldTable is a table whose columns are fields. It gathers the problems of all rows.
type fieldTable struct {
	*sheet.Table
	tx      *operation.Tx
	options Options
	columns []column
	// ignored names the columns that are not stored.
	ignored  []string
	problems fault.List
	// rounded counts the amounts that had more decimals than are stored.
	rounded int
}

type column struct {
	*schema.Field
	index    int
	quantity sheet.Quantity
}

// newFieldTable refuses a column that it does not know, since its values would be lost without a word.
func newFieldTable(tx *operation.Tx, t *sheet.Table, names vocabulary, options Options) (*fieldTable, error) {
	s := &fieldTable{Table: t, tx: tx, options: options}
	if !slices.ContainsFunc(t.Header, func(name string) bool { return names[fold(name)] != nil }) {
		return nil, t.Locate(t.HeaderRow, -1, fault.New(fault.ValidationFailed,
			"No header was found: the row starts with "+fault.Quote(t.Header[0])+", and names no field.",
			"Start the file with a row of column names. The fields are: "+strings.Join(names.fieldNames(), ", ")+"."))
	}
	names.add(nil, options.Ignored...)
	var dates, numbers, counts []int
	for i, name := range t.Header {
		switch f, known := names[fold(name)]; {
		case name == "" || s.problems.Full():
		case !known:
			s.problems.Add(t.Locate(t.HeaderRow, i, unknownColumn(name, names, options)))
		case f == nil:
			s.ignored = append(s.ignored, name)
		case s.indexOf(f.Name) >= 0:
			s.problems.Add(t.Locate(t.HeaderRow, i, fault.New(fault.ValidationFailed, "Two columns give "+f.Name+".", "Delete one of them.")))
		default:
			s.columns = append(s.columns, column{f, i, quantityOf(f, tx.Caller.Workspace.Currency)})
			if f.Type == schema.Date {
				dates = append(dates, i)
			} else if isNumber(f) {
				numbers = append(numbers, i)
			}
			if f.Type == schema.Int {
				counts = append(counts, i)
			}
		}
	}
	if err := s.problems.Err(); err != nil {
		return nil, err
	}
	t.Survey(dates, numbers, counts)
	return s, nil
}

func unknownColumn(name string, names vocabulary, options Options) *fault.Error {
	message := "There is no such field."
	if nearest := naming.Nearest(name, names.fieldNames(), 2); len(nearest) > 0 {
		message += " Did you mean " + strings.Join(nearest, " or ") + "?"
	}
	hint := "Rename or delete the column."
	if options.Flags {
		hint = "Rename the column, or leave it out with --ignore-column."
	}
	return fault.New(fault.ValidationFailed, message, hint+" The fields are: "+strings.Join(names.fieldNames(), ", ")+".")
}

func isNumber(f *schema.Field) bool {
	return f.Type == schema.Int || f.Type == schema.Float || f.Type == schema.Decimal
}

// abbreviations are what spreadsheets write for a currency, beside its code and its signs.
var abbreviations = map[string][]string{"RUB": {"руб.", "руб", "р.", "р"}, "BYN": {"руб.", "руб"}, "UAH": {"грн.", "грн"}, "KZT": {"тг.", "тг"}}

// quantityOf takes only the workspace's own currency, because nothing here converts another.
func quantityOf(f *schema.Field, currencyCode string) sheet.Quantity {
	q := sheet.Quantity{Whole: f.Type == schema.Int, Small: f.Max != nil && *f.Max < 1000}
	if unit, err := currency.ParseISO(currencyCode); err == nil && f.Type == schema.Decimal {
		q.Units = slices.Compact([]string{currencyCode, fmt.Sprint(currency.Symbol(unit)), fmt.Sprint(currency.NarrowSymbol(unit))})
		q.Money, q.Units = true, append(q.Units, abbreviations[currencyCode]...)
	} else if f.Max != nil && *f.Max == 100 {
		q.Units = []string{"%"}
	}
	return q
}

// indexOf is a field's place in the header, or -1.
func (s *fieldTable) indexOf(field string) int {
	for _, c := range s.columns {
		if c.Name == field {
			return c.index
		}
	}
	return -1
}

// require refuses a header that has none of the fields.
func (s *fieldTable) require(hint string, fields ...string) {
	if !slices.ContainsFunc(fields, func(field string) bool { return s.indexOf(field) >= 0 }) {
		s.problems.Add(s.Locate(s.HeaderRow, -1, fault.New(fault.ValidationFailed, "The header has no column "+strings.Join(fields, " or ")+".", hint)))
	}
}

// each passes on the values of every row that can be read, with nil for an empty cell. A refusal from
// visit is noted at its row, and the work goes on until the list of problems is full.
func (s *fieldTable) each(visit func(row int, values wire.Members) error) error {
	var values wire.Members
	for row, problem := range s.Rows() {
		if err := s.tx.Ctx.Err(); err != nil || s.problems.Full() {
			return err
		}
		if problem != nil {
			s.problems.Add(problem)
			continue
		}
		if s.options.Progress != nil {
			s.options.Progress(row.Progress)
		}
		values = values[:0]
		var unread fault.List
		for _, c := range s.columns {
			if c.index >= len(row.Cells) {
				break
			}
			value, err := s.read(c, row.Cells[c.index])
			if err != nil {
				unread.Add(fault.From(err).At("$." + c.Name))
			}
			values = append(values, wire.Member{Name: c.Name, Value: value})
		}
		err := unread.Err()
		if err == nil {
			err = visit(row.Number, values)
		}
		if err := s.refuse(row.Number, err); err != nil {
			return err
		}
	}
	return nil
}

// read turns a cell into what a request would hold. Checking it is left to package wire.
func (s *fieldTable) read(c column, cell string) (value any, err error) {
	switch text := c.Type == schema.String || c.Type == schema.Text; {
	case cell == "", !text && c.Type != schema.Enum && sheet.IsMissing(cell):
	case c.List > 0:
		items, err := sheet.SplitList(sheet.Unguard(cell))
		if err != nil {
			return nil, fault.New(fault.ValidationFailed, "The list cannot be read: "+err.Error()+".", "Put commas between the values.")
		}
		list := make([]any, len(items))
		for i, item := range items {
			list[i] = item
		}
		value = list
	case c.Type == schema.Date:
		value, err = s.Date(cell)
	case c.Type == schema.Bool:
		value = sheet.Truth(cell)
	case c.Type == schema.Decimal:
		number, err := s.Number(cell, c.quantity)
		return s.round(number), err
	case isNumber(c.Field):
		value, err = s.Number(cell, c.quantity)
	default:
		value = sheet.Unguard(cell)
	}
	return value, err
}

const storedPlaces = 6

// round cuts a formula's result, such as 0.30000000000000004, to the places that are stored.
func (s *fieldTable) round(number string) string {
	const longest, leastExponent = 100, -400 // beyond any float, and slow to work with
	if _, decimals, _ := strings.Cut(number, "."); len(number) > longest || len(decimals) <= storedPlaces && !strings.ContainsAny(number, "eE") {
		return number
	}
	amount, err := decimal.NewFromString(number)
	if err != nil || amount.Exponent() >= -storedPlaces || amount.Exponent() < leastExponent {
		return number
	}
	rounded := amount.Round(storedPlaces)
	if !rounded.Equal(amount) {
		s.rounded++
	}
	return rounded.String()
}

// report adds to the counts whatever was not stored as the file has it.
func (s *fieldTable) report(counts *model.ImportCounts) *model.ImportCounts {
	notes := []string{counts.Note}
	if len(s.Skipped) > 0 {
		notes = append(notes, "Skipped above the header: "+strings.Join(s.Skipped, ", ")+".")
	}
	if s.rounded > 0 {
		notes = append(notes, fmt.Sprintf("Amounts rounded to %d decimal places: %d.", storedPlaces, s.rounded))
	}
	counts.IgnoredColumns, counts.Note = s.ignored, strings.TrimSpace(strings.Join(notes, " "))
	return counts
}

// refuse notes a refusal at its row and columns. It returns any other error, which ends the work.
func (s *fieldTable) refuse(row int, err error) error {
	refusal, ok := errors.AsType[*fault.Error](err)
	if !ok || refusal.Code == fault.InternalError || refusal.Code == fault.Forbidden {
		return err
	}
	for _, d := range append([]fault.Detail{{JSONPath: refusal.JSONPath, Message: refusal.Message, ValidEnumValues: refusal.ValidEnumValues}}, refusal.Details...) {
		field, _, _ := strings.Cut(strings.TrimPrefix(d.JSONPath, "$."), "[")
		if len(d.ValidEnumValues) > 0 {
			d.Message += " Use one of: " + strings.Join(d.ValidEnumValues, ", ") + "."
		}
		index := s.indexOf(field)
		if reference, byID := strings.CutSuffix(field, "_id"); byID && index < 0 {
			index = s.indexOf(reference + "_slug")
		}
		s.problems.Add(s.Locate(row, index, fault.New(refusal.Code, d.Message, refusal.Hint).OneOf(d.ValidEnumValues)))
	}
	return nil
}

// result is the first error that ended the work, or else the problems.
func (s *fieldTable) result(err error) error { return cmp.Or(err, s.problems.Err()) }

// take removes a value from a row.
func take(values wire.Members, name string) (any, wire.Members) {
	value, _ := values.Get(name)
	return value, slices.DeleteFunc(values, func(m wire.Member) bool { return m.Name == name })
}

func isEmpty(m wire.Member) bool { return m.Value == nil }
