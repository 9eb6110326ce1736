package record

import (
	"bytes"
	"database/sql/driver"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

// Date is a calendar day, as YYYY-MM-DD. Dates compare as strings.
type Date string

// DateOf is the day that t falls on in its own zone.
func DateOf(t time.Time) Date { return Date(t.Format(time.DateOnly)) }

// Midnight is the start of the day in UTC, for arithmetic on days.
func (d Date) Midnight() time.Time {
	t, _ := time.Parse(time.DateOnly, string(d)) // a Date is checked where it is made
	return t
}

// AddDays moves the date forward, or back when days is negative.
func (d Date) AddDays(days int) Date { return DateOf(d.Midnight().AddDate(0, 0, days)) }

// DaysSince counts the days from an earlier date to this one.
func (d Date) DaysSince(earlier Date) int {
	const secondsPerDay = 24 * 60 * 60
	return int((d.Midnight().Unix() - earlier.Midnight().Unix()) / secondsPerDay)
}

// Scan reads SQLite's text or PostgreSQL's date.
func (d *Date) Scan(value any) error { return scanMoment(d, value, DateOf) }

// Time is an instant in UTC to the millisecond. Its text has a fixed width, so times compare as strings.
type Time string

// TimeOf converts an instant.
func TimeOf(t time.Time) Time { return Time(t.UTC().Format("2006-01-02T15:04:05.000Z")) }

// Instant converts back.
func (t Time) Instant() time.Time {
	instant, _ := time.Parse(time.RFC3339, string(t)) // a Time is checked where it is made
	return instant
}

// Scan reads SQLite's text or PostgreSQL's timestamptz.
func (t *Time) Scan(value any) error { return scanMoment(t, value, TimeOf) }

func scanMoment[T ~string](into *T, value any, format func(time.Time) T) error {
	switch value := value.(type) {
	case string:
		*into = T(value)
	case T:
		*into = value
	case time.Time:
		*into = format(value)
	case nil:
		*into = ""
	default:
		return fmt.Errorf("cannot read %T as %T", value, *into)
	}
	return nil
}

// Decimal is an exact amount, counted in millionths so that both databases sum it without rounding.
type Decimal int64

// DecimalPlaces is how many places of an amount are stored.
const DecimalPlaces = 6

var (
	// The pattern bounds the exponent, which would otherwise cost unbounded time and memory.
	decimalPattern = regexp.MustCompile(`^[+-]?(\d{1,30}(\.\d{0,30})?|\.\d{1,30})([eE][+-]?\d{1,2})?$`)
	decimalLimit   = decimal.New(1, 12)
)

// ParseDecimal reads an amount such as 12.50. It refuses what it could only round.
func ParseDecimal(text string) (Decimal, error) {
	if amount, isPlain := parsePlainDecimal(text); isPlain {
		return amount, nil
	}
	amount, err := decimal.Zero, errors.New("is not a decimal number")
	if decimalPattern.MatchString(text) {
		amount, err = decimal.NewFromString(text)
	}
	switch {
	case err != nil:
		return 0, err
	case amount.Abs().GreaterThanOrEqual(decimalLimit):
		return 0, errors.New("has more than 12 digits before the point")
	case !amount.Shift(DecimalPlaces).IsInteger():
		return 0, errors.New("has more than 6 digits after the point")
	}
	return Decimal(amount.Shift(DecimalPlaces).IntPart()), nil
}

// parsePlainDecimal reads the usual amount, which is digits within the limits, without the cost of big numbers.
func parsePlainDecimal(text string) (amount Decimal, isPlain bool) {
	unsigned, isNegative := strings.CutPrefix(text, "-")
	whole, places, _ := strings.Cut(unsigned, ".")
	if whole == "" || len(whole) > 12 || len(places) > DecimalPlaces {
		return 0, false
	}
	for _, digits := range [...]string{whole, places, "000000"[len(places):]} {
		for _, digit := range []byte(digits) {
			if digit < '0' || digit > '9' {
				return 0, false
			}
			amount = amount*10 + Decimal(digit-'0')
		}
	}
	if isNegative {
		return -amount, true
	}
	return amount, true
}

// String has no zeros at the end of its places.
func (d Decimal) String() string {
	const one = 1e6
	text, size := make([]byte, 0, 32), uint64(d)
	if d < 0 {
		text, size = append(text, '-'), -size
	}
	if text = strconv.AppendUint(text, size/one, 10); size%one == 0 {
		return string(text)
	}
	point := len(text)
	text = strconv.AppendUint(text, one+size%one, 10)
	text[point] = '.'
	return string(bytes.TrimRight(text, "0"))
}

// Float is the nearest float, for ratios and charts.
func (d Decimal) Float() float64 { return decimal.New(int64(d), -DecimalPlaces).InexactFloat64() }

// MarshalJSON writes a string, which no JSON reader rounds.
func (d Decimal) MarshalJSON() ([]byte, error) { return []byte(`"` + d.String() + `"`), nil }

// UnmarshalJSON reads a string or a number.
func (d *Decimal) UnmarshalJSON(data []byte) (err error) {
	*d, err = ParseDecimal(strings.Trim(string(data), `"`))
	return err
}

// Value stores the millionths.
func (d Decimal) Value() (driver.Value, error) { return int64(d), nil }

// Scan reads the millionths. On PostgreSQL, cast a sum to BIGINT first.
func (d *Decimal) Scan(value any) error {
	switch value := value.(type) {
	case int64:
		*d = Decimal(value)
	case Decimal:
		*d = value
	default:
		return fmt.Errorf("cannot read %T as a decimal", value)
	}
	return nil
}
