package record_test

import (
	"testing"

	"github.com/shopspring/decimal"
	"pgregory.net/rapid"

	"github.com/project-apps/project-apps/internal/engine/record"
)

func TestDecimalsRoundTripExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		amount := record.Decimal(rapid.Int64Range(-1e18+1, 1e18-1).Draw(t, "millionths"))
		if back, err := record.ParseDecimal(amount.String()); back != amount {
			t.Fatalf("%d is written %s and read as %d (%v)", int64(amount), amount, int64(back), err)
		}
		if want := decimal.New(int64(amount), -record.DecimalPlaces).String(); amount.String() != want {
			t.Fatalf("%s is written %s", want, amount)
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		// An exponent keeps an amount from the reader of plain ones.
		text := rapid.StringMatching(`-?\d{0,14}(\.\d{0,8})?`).Draw(t, "text")
		got, err := record.ParseDecimal(text)
		if want, wantErr := record.ParseDecimal(text + "e0"); got != want || (err == nil) != (wantErr == nil) {
			t.Fatalf("%s is read as %s (%v), and with an exponent as %s (%v)", text, got, err, want, wantErr)
		}
	})
	for _, text := range []string{"", "-", "--1", "1.2.3", "1.-2", "1,5", "1e999999999", "0.0000001", "1000000000000", "NaN"} {
		if amount, err := record.ParseDecimal(text); err == nil {
			t.Errorf("%q was read as %s", text, amount)
		}
	}
}

func TestDateArithmetic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		days := rapid.IntRange(-300_000, 300_000).Draw(t, "days")
		start := record.Date("2027-01-05")
		if moved := start.AddDays(days); moved.DaysSince(start) != days || (moved < start) != (days < 0) {
			t.Fatalf("%d days from %s is %s", days, start, moved)
		}
	})
}
