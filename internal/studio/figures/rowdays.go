package figures

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/project-apps/project-apps/internal/studio/measure"
)

// The rollups also say which rows there are. Each shape has an index like a measure's, of the days on which each track has such a row.

// Shape has a bit for each measure that a row has.
type Shape uint64

// With adds a measure.
func (s Shape) With(m measure.Measure) Shape { return s | 1<<m }

// shapePrefix starts no field's name.
const shapePrefix = "0rows"

// name stands where a measure's does. Any collation orders such names alike.
func (s Shape) name() string { return fmt.Sprintf("%s%020d", shapePrefix, s) }

func shapeNamed(name string) Shape {
	number, _ := strconv.ParseUint(strings.TrimPrefix(name, shapePrefix), 10, 64) // name wrote it
	return Shape(number)
}

type shapedTrack struct {
	shape Shape
	track trackKey
}

// rowDays gathers the days of rows. Its zero value is ready.
type rowDays struct {
	runs     map[shapedTrack]*[]period
	runCount int
	// The next row is usually of the same track, which spares a look-up.
	lastKey  shapedTrack
	lastRuns *[]period
}

func (r *rowDays) add(source int64, subject measure.Subject, on day, code string, shape Shape) {
	if key := (shapedTrack{shape, trackKey{subject, source, currencyOf(code)}}); key != r.lastKey {
		if r.runs == nil {
			r.runs = map[shapedTrack]*[]period{}
		}
		if r.runs[key] == nil {
			r.runs[key] = new([]period)
		}
		r.lastKey, r.lastRuns = key, r.runs[key]
	}
	if runs := *r.lastRuns; len(runs) > 0 && runs[len(runs)-1].To+1 == on {
		runs[len(runs)-1].To = on
	} else {
		*r.lastRuns = append(*r.lastRuns, between(on, on))
		r.runCount++
	}
}

func (r *rowDays) bytes() int {
	const perTrack, perRun = 120, 16
	return perTrack*len(r.runs) + perRun*r.runCount
}

type shapedRows struct {
	shapedTrack
	days days
}

func (r *rowDays) all() (rows []shapedRows) {
	for of, runs := range r.runs {
		rows = append(rows, shapedRows{of, daysOf(*runs)})
	}
	return rows
}

func (s *shard) addRows(rows shapedRows) {
	if len(rows.days) > 0 {
		index := s.edit(rollupKey{rows.shape.name(), indexBlock}).contents
		index[rows.track] = decodeDays(index[rows.track]).union(rows.days).encode()
	}
}
