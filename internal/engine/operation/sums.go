package operation

import (
	"fmt"
	"math"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// Total is a sum of floats that carries what rounding drops, as SQLite's does.
type Total struct {
	sum, dropped float64
	present      bool
}

// Add takes one more value.
func (t *Total) Add(value float64) {
	larger, smaller := t.sum, value
	if math.Abs(larger) < math.Abs(smaller) {
		larger, smaller = smaller, larger
	}
	t.sum, t.present = larger+smaller, true
	t.dropped += larger - t.sum + smaller
}

// Rounded is the sum by RoundSum.
func (t *Total) Rounded() float64 { return RoundSum(t.sum + t.dropped) }

// SumOf is SQL for a sum of floats that does not drift. PostgreSQL's own does, so there the values are split into
// 1024ths, which add up exactly, and remainders too small to drift.
func (tx *Tx) SumOf(floats string) string {
	if tx.conn.Dialect == store.Postgres {
		return fmt.Sprintf("(sum(round(%[1]s * 1024)) + sum(%[1]s * 1024 - round(%[1]s * 1024))) / 1024", floats)
	}
	return "sum(" + floats + ")"
}

// RoundSum drops the noise that adding floats leaves, so that 0.1 and 0.2 make 0.3 in any order.
func RoundSum(sum float64) float64 {
	scale := math.Pow10(record.DecimalPlaces)
	return math.Round(sum*scale) / scale
}
