package metrics

import (
	"encoding/binary"
	"iter"

	"github.com/project-apps/project-apps/internal/studio/measure"
)

// sentRow is a row of a batch, within its stream.
type sentRow struct {
	day measure.Day
	// position is the caller's name for the row.
	position int
	// sent has the measures that the row gives or empties.
	sent    measureSet
	figures values
}

// sentRows packs rows as varints. A batch holds all of its rows until the last, and so they take about as much
// memory as their text.
type sentRows []byte

func (s *sentRows) add(row sentRow) {
	packed := binary.AppendVarint(binary.AppendVarint(*s, int64(row.day)), int64(row.position))
	packed = binary.AppendVarint(binary.AppendVarint(packed, int64(row.sent)), int64(row.figures.Has))
	for m := range measures {
		if row.figures.Has.has(m) {
			packed = binary.AppendVarint(packed, row.figures.Values[m])
		}
	}
	*s = packed
}

func (s sentRows) all() iter.Seq[sentRow] {
	return func(yield func(sentRow) bool) {
		rest := s
		next := func() int64 {
			value, size := binary.Varint(rest)
			rest = rest[size:]
			return value
		}
		for len(rest) > 0 {
			row := sentRow{day: measure.Day(next()), position: int(next()), sent: measureSet(next()), figures: values{Has: measureSet(next())}}
			for m := range measures {
				if row.figures.Has.has(m) {
					row.figures.Values[m] = next()
				}
			}
			if !yield(row) {
				return
			}
		}
	}
}
