package table

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// The decimal marks.
const (
	Point = "point"
	Comma = "comma"
)

// Quantity is what a column's numbers can be, which settles some spellings.
type Quantity struct {
	// Whole numbers have no decimals, so 1,234 is over a thousand.
	Whole bool
	// Small numbers are under a thousand, so 4,125 has decimals.
	Small bool
	// Units may stand before or after the digits, such as % or a currency's sign.
	Units []string
}

var (
	markNames = map[byte]string{'.': Point, ',': Comma}
	// Groups have three digits, or two in India.
	spellings = map[string]*regexp.Regexp{
		Point: regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(([, ]\d{3})+|(,\d\d)+,\d{3}))(\.\d*)?([eE][+-]?\d+)?$`),
		Comma: regexp.MustCompile(`^(\d*|[1-9]\d{0,2}([. ]\d{3})+)(,\d*)?([eE][+-]?\d+)?$`),
	}
	plainForms = map[string]*strings.Replacer{
		Point: strings.NewReplacer(",", "", " ", ""),
		Comma: strings.NewReplacer(".", "", " ", "", ",", "."),
	}
)

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !isDigit(r) })
}

// splitNumber parts the digits, with their marks, from the sign and units around them.
func splitNumber(cell string) (before, digits, after string) {
	cell = strings.Map(func(r rune) rune {
		switch {
		case r == '−':
			return '-'
		case r == '\'' || r == '’' || unicode.IsSpace(r):
			return ' '
		}
		return r
	}, cell)
	start := strings.IndexAny(cell, "0123456789.,")
	end := strings.LastIndexFunc(cell, isDigit) + 1
	if start < 0 || end <= start {
		return cell, "", ""
	}
	return cell[:start], cell[start:end], cell[end:]
}

// marksOf lists the decimal marks with which the digits make a number.
func marksOf(digits string) (point, comma bool) {
	if whole, decimals, found := strings.Cut(digits, "."); found && len(decimals) != 3 && isDigits(whole) && isDigits(decimals) {
		return true, false // the usual case, without the patterns
	}
	return spellings[Point].MatchString(digits), spellings[Comma].MatchString(digits)
}

func markShownBy(cell string) string {
	if !strings.ContainsAny(cell, ".,") {
		return ""
	}
	_, digits, _ := splitNumber(cell)
	switch point, comma := marksOf(digits); {
	case point == comma:
		return ""
	case point:
		return Point
	}
	return Comma
}

// Number rewrites a cell with a decimal point and no groups. It refuses one that could be either of two numbers.
func (t *Table) Number(cell string, q Quantity) (string, error) {
	if isDigits(cell) {
		return cell, nil
	}
	before, digits, after := splitNumber(cell)
	sign, known := signOf(before, after, q.Units)
	point, comma := marksOf(digits)
	if !known || digits == "" || !point && !comma {
		hint := "Write digits only, such as 1234.5."
		if len(q.Units) > 0 {
			hint = "Write a number such as 12.5, with no unit but " + strings.Join(q.Units, " or ") + "."
		}
		return "", unreadable(cell, "is not a number", hint)
	}
	mark := t.options.DecimalMark
	switch at := strings.IndexAny(digits, ".,"); {
	case at < 0:
		mark = Point
	case mark == Point && !point, mark == Comma && !comma:
		return "", unreadable(cell, "is not a number with a decimal "+mark, "Correct it, or leave "+t.options.Spell("decimal_mark")+" out.")
	case mark != "":
	case !comma:
		mark = Point
	case !point:
		mark = Comma
	default:
		if mark = t.markFor(digits[at], q); mark == "" {
			return "", unreadable(cell, "is ambiguous: its mark may start decimals or group thousands",
				fmt.Sprintf("Say which mark starts decimals with %s (%s or %s).", t.options.Spell("decimal_mark"), Point, Comma))
		}
	}
	return sign + plainForms[mark].Replace(digits), nil
}

// markFor settles a number such as 1,234 or 1.234 that has this separator, or gives "".
func (t *Table) markFor(separator byte, q Quantity) string {
	switch {
	case q.Small:
		return markNames[separator]
	case t.marks.mixed:
		return ""
	case t.marks.shown != "":
		return t.marks.shown
	case separator == '.' && t.body.delimiter == ',':
		if !q.Whole {
			return Point // where commas part the cells, a point is what it is in any program's output
		}
	case q.Whole:
		return markNames['.'+','-separator]
	}
	return ""
}

// signOf reads what stands around the digits: a sign or an accountant's brackets, and one unit.
func signOf(before, after string, units []string) (sign string, known bool) {
	if before == "" && after == "" {
		return "", true
	}
	around := before + "#" + after
	for _, unit := range units {
		if strings.Contains(around, unit) {
			around = strings.Replace(around, unit, "", 1)
			break
		}
	}
	sign, known = map[string]string{"#": "", "+#": "", "-#": "-", "#-": "-", "(#)": "-"}[strings.ReplaceAll(around, " ", "")]
	return sign, known
}

// IsMissing reports whether a cell only says that there is no number or date.
func IsMissing(cell string) bool {
	if cell != "" && isDigit(rune(cell[0])) {
		return false
	}
	switch strings.ToLower(strings.TrimSpace(cell)) {
	case "", "-", "–", "—", "na", "n/a", "nan", "null", "none":
		return true
	}
	return false
}

var truths = map[string]string{"yes": "true", "y": "true", "да": "true", "истина": "true", "no": "false", "n": "false", "нет": "false", "ложь": "false"}

// Truth rewrites yes and no as true and false, and leaves any other cell as it is.
func Truth(cell string) string { return cmp.Or(truths[strings.ToLower(cell)], cell) }
