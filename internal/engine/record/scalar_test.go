package record_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/project-apps/project-apps/internal/engine/record"
)

func TestDecimalsRoundTripExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		amount := record.Decimal(rapid.Int64Range(-1e18+1, 1e18-1).Draw(t, "millionths"))
		if back, err := record.ParseDecimal(amount.String()); back != amount {
			t.Fatalf("%d is written %s and read as %d (%v)", int64(amount), amount, int64(back), err)
		}
	})
	for _, text := range []string{"", "1,5", "1e999999999", "0.0000001", "1000000000000", "NaN"} {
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
