package transfer

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/currency"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/sheet"
)

// Amounts are stored in the workspace's currency and nothing here converts another, so a file that shows
// another anywhere is refused.

// spellings are what people write for a currency, beside its code and its signs. One that holds another comes before it.
var spellings = map[string][]string{
	"RUB": {"roubles", "rubles", "рублях", "рублей", "рубли", "руб.", "руб", "р.", "р"}, "BYN": {"рублях", "рублей", "рубли", "руб.", "руб"},
	"UAH": {"грн.", "грн"}, "KZT": {"тенге", "тг.", "тг"}, "EUR": {"euros", "euro", "евро"}, "PLN": {"zł"},
}

// everydayWords are codes that a title or a cell is more likely to use as words.
var everydayWords = []string{"all", "top", "try", "cup", "pen", "mad", "gel", "mop", "bob", "sos", "ron", "р"}

var (
	currencyHeader = regexp.MustCompile(`(?i)currenc|валют|währung|devise|divisa|moneda|moeda|valuta|waluta|(^|[^a-z])(ccy|curr?)($|[^a-z])`)
	wordOrSign     = regexp.MustCompile(`\pL*\p{Sc}|\pL+`)
)

// unitsOf lists the ways to write a currency, its code first.
func unitsOf(code string) []string {
	units := []string{code}
	if unit, err := currency.ParseISO(code); err == nil {
		units = append(units, fmt.Sprint(currency.Symbol(unit)), fmt.Sprint(currency.NarrowSymbol(unit)))
	}
	return append(slices.Compact(units), spellings[code]...)
}

// currencyWords has the codes of today's currencies and the spellings, in lower case.
var currencyWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for inUse := currency.Query(); inUse.Next(); {
		words[strings.ToLower(inUse.Unit().String())] = true
	}
	for _, word := range slices.Concat(slices.Collect(maps.Values(spellings))...) {
		words[word] = true
	}
	return words
})

func isCurrency(word string) bool {
	const longestSign = len("CN¥¥")
	isSign := len(word) <= longestSign && !strings.ContainsFunc(word, unicode.IsDigit) &&
		strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
	return isSign || currencyWords()[strings.ToLower(word)]
}

func (f *File) isOwnCurrency(word string) bool {
	return slices.ContainsFunc(f.currency, func(unit string) bool { return strings.EqualFold(unit, word) })
}

// foreignCurrencyIn finds a word or sign that names another currency than the workspace's, or gives "".
func (f *File) foreignCurrencyIn(text string) string {
	for _, word := range wordOrSign.FindAllString(text, -1) {
		isEveryday := slices.Contains(everydayWords, strings.ToLower(word)) && !standsAsUnit(word, text)
		if isCurrency(word) && !isEveryday && !f.isOwnCurrency(word) {
			return word
		}
	}
	return ""
}

// standsAsUnit tells the code in "Amounts in TRY" from the word in "TOP apps in all stores".
func standsAsUnit(word, text string) bool {
	return word == strings.ToUpper(word) && (strings.Contains(text, "in "+word) || strings.Contains(text, "("+word) ||
		strings.Contains(text, ", "+word) || currencyHeader.MatchString(text))
}

func (f *File) wrongCurrency(named string) *fault.Error {
	own := f.Tx.Caller.Workspace.Currency
	return fault.New(fault.ValidationFailed, fmt.Sprintf("The currency is %s, but this workspace keeps amounts in %s.", fault.Quote(named), own),
		fmt.Sprintf("An import converts nothing. Convert the amounts to %s first, or get the report in %s.", own, own))
}

// checkCurrency looks at all that is not stored, ignored columns too: their names, their cells and the titles above them.
// It returns the columns that only repeat the workspace's own currency.
func (f *File) checkCurrency() (currencyColumns []int, err error) {
	if !slices.ContainsFunc(f.createInput.Fields, func(field *schema.Field) bool { return field.Type == schema.Decimal }) {
		return nil, nil
	}
	f.currency = unitsOf(f.Tx.Caller.Workspace.Currency)
	amounts := f.placesOf(schema.Decimal)
	var unstored []int
	for i, name := range f.Header {
		// An ignored column may hold the original amounts, unless its name is all about the currency.
		other := f.foreignCurrencyIn(name)
		if other != "" && (!f.names.knows(name) || len(amounts) > 0 && (name == other || currencyHeader.MatchString(name))) {
			return nil, f.table.Locate(f.table.HeaderRow, i, f.wrongCurrency(other))
		}
		if name != "" && f.Field(name) == nil {
			unstored = append(unstored, i)
		}
	}
	if len(amounts) == 0 && !slices.ContainsFunc(unstored, func(i int) bool { return !f.names.knows(f.Header[i]) }) {
		return nil, nil // no amount is stored, and no column is left that could be renamed to one
	}
	for _, title := range f.table.Skipped {
		if other := f.foreignCurrencyIn(title.Text); other != "" && len(amounts) > 0 {
			return nil, f.table.Locate(title.Row, -1, f.wrongCurrency(other))
		}
	}
	return f.checkCurrencyColumns(unstored, amounts)
}

// unitColumn is what a column's cells show of the amounts' currency.
type unitColumn struct {
	index int
	// isNamed is set when its header speaks of currency.
	isNamed bool
	// hasCurrencies and hasOthers say what its filled cells are.
	hasCurrencies, hasOthers bool
	// foreign refuses the first cell that is not the workspace's currency.
	foreign *fault.Error
}

func (f *File) checkCurrencyColumns(unstored, amounts []int) (currencyColumns []int, err error) {
	if len(unstored) == 0 {
		return nil, nil
	}
	var columns []*unitColumn
	for _, i := range unstored {
		columns = append(columns, &unitColumn{index: i, isNamed: currencyHeader.MatchString(f.Header[i])})
	}
	err = f.table.Skim(func(row sheet.Row) error {
		hasAmount := len(amounts) == 0 || slices.ContainsFunc(amounts, func(i int) bool { return !sheet.IsMissing(row.Cell(i)) })
		for _, c := range columns {
			f.noteUnit(c, row, hasAmount)
		}
		return f.Tx.Ctx.Err()
	})
	for _, c := range columns {
		switch {
		case err != nil:
		case c.foreign != nil && len(amounts) > 0:
			err = c.foreign
		case c.foreign == nil && !c.hasOthers && (c.isNamed || c.hasCurrencies):
			currencyColumns = append(currencyColumns, c.index)
		}
	}
	return currencyColumns, err
}

func (f *File) noteUnit(c *unitColumn, row sheet.Row, hasAmount bool) {
	cell := strings.TrimSpace(row.Cell(c.index))
	switch {
	case c.foreign != nil, !hasAmount, sheet.IsMissing(cell):
	case f.isOwnCurrency(cell):
		c.hasCurrencies = true
	case c.isNamed && (isCurrency(cell) || strings.ContainsFunc(cell, unicode.IsLetter)),
		isCurrency(cell) && !slices.Contains(everydayWords, strings.ToLower(cell)):
		c.foreign = f.table.Locate(row.Number, c.index, f.wrongCurrency(cell))
	default:
		c.hasOthers = true
	}
}
