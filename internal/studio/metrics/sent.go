package metrics

import (
	"encoding/binary"
	"iter"

	"github.com/project-apps/project-apps/internal/studio/measure"
)

// sentRow is a row of a batch, within its stream.
type sentRow struct {
	sending
	day measure.Day
	// position is the caller's name for the row.
	position int
}

// sentRows packs rows as varints. A batch holds all of its rows until the last, and so they take about as much
// memory as their text.
type sentRows struct {
	packed []byte
	days   measure.Period
	// vacant is set once it is known that no row is stored on those days.
	vacant bool
}

func (s *sentRows) add(row sentRow) {
	if len(s.packed) == 0 {
		s.days = measure.DaysEnding(row.day, 1)
	}
	s.days = measure.Period{From: min(s.days.From, row.day), To: max(s.days.To, row.day)}
	packed := s.packed
	for _, n := range [...]int64{int64(row.day), int64(row.position), int64(row.sent), int64(row.sole), int64(row.values.has), int64(len(row.currency))} {
		packed = binary.AppendVarint(packed, n)
	}
	packed = append(packed, row.currency...)
	for m := range row.values.has.all() {
		packed = binary.AppendVarint(packed, row.values.held[m])
	}
	s.packed = packed
}

func (s *sentRows) all() iter.Seq[sentRow] {
	return func(yield func(sentRow) bool) {
		rest, currency := s.packed, ""
		next := func() int64 {
			value, size := binary.Varint(rest)
			rest = rest[size:]
			return value
		}
		for len(rest) > 0 {
			row := sentRow{day: measure.Day(next()), position: int(next())}
			row.sent, row.sole, row.values.has = measureSet(next()), measureSet(next()), measureSet(next())
			length := next()
			if currency != string(rest[:length]) { // most rows have that of the one before, which spares an allocation
				currency = string(rest[:length])
			}
			row.currency, rest = currency, rest[length:]
			for m := range row.values.has.all() {
				row.values.held[m] = next()
			}
			if !yield(row) {
				return
			}
		}
	}
}
