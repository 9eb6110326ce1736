package figures

import (
	"math"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// cell is a quantity over one period. Its amounts are in stored units.
type cell struct {
	sum     exactSum
	figures int
	// mean is set for an average.
	mean float64
	// missing is the size of the unknown days and of the money without a rate. Unrated is that money, with its sign.
	missing, unrated float64

	converted, tooLarge, hasHole, neverRated bool
}

func (c *cell) atAnyRate() float64 { return c.sum.float() + c.unrated }

func (c *cell) complete() bool {
	const tolerated, roundingError = 0.05, 1e-9
	return !c.neverRated && c.missing <= (tolerated+roundingError)*math.Abs(c.sum.float())
}

// hole is some unknown days of a stream or, with a currency, its money that has no rate.
type hole struct {
	stream   *stream
	currency currency
	period   period
	size     float64
}

// table is a quantity over some periods, which are in order and have no days between them.
type table struct {
	measure measure.Measure
	periods []period
	cells   []cell
	// figureDays are those on which any figure was counted.
	figureDays days
	holes      []hole
}

func newTable(m measure.Measure, periods ...period) *table {
	return &table{measure: m, periods: periods, cells: make([]cell, len(periods))}
}

func (t *table) span() period { return days(t.periods).span() }

// clear lets a table serve again.
func (t *table) clear() {
	clear(t.cells)
	t.figureDays, t.holes = nil, nil
}

// table counts a group's quantity over some periods.
func (r *Reader) table(q quantity, g group, periods ...period) *table {
	t := newTable(q.measure, periods...)
	if shares := g(q.measure); q.measure.IsAverage() {
		r.addAverages(t, shares)
	} else {
		t.addShares(shares)
		for _, s := range shares {
			t.addUnknown(s)
		}
	}
	if q.name == Profit {
		t.subtract(r.table(quantityOf(measure.AdSpend), g, periods...))
	}
	return t
}

func (t *table) addShares(shares []*share) {
	for _, s := range shares {
		t.addFigures(s.stream, s.counted)
	}
}

// addFigures adds a stream's figures on some of its days, and notes the days.
func (t *table) addFigures(s *stream, counted days) {
	if unrated := t.addAmounts(s, counted); unrated != nil {
		var rated days
		for _, of := range s.tracks {
			rated = rated.union(of.days.within(t.span()).minus(unrated[of]))
		}
		counted = rated.intersect(counted)
	}
	if t.figureDays.count(t.span()) < int(t.span().Length()) {
		t.figureDays = t.figureDays.union(counted.within(t.span()))
	}
}

// addAmounts adds a stream's figures on some of its days. It gives the days of each track that have no rate.
func (t *table) addAmounts(s *stream, counted days) (unrated map[*track]days) {
	for _, of := range s.tracks {
		if !s.column.reader.needsRate(of) {
			t.addPlain(s, of, counted)
		} else if without := t.addConverted(s, of, counted); without != nil {
			if unrated == nil {
				unrated = map[*track]days{}
			}
			unrated[of] = without
		}
	}
	return unrated
}

func (t *table) addPlain(s *stream, of *track, counted days) {
	for chunk, run := range s.column.chunks(of, counted, t.span()) {
		for i, part := range overlaps(t.periods, run) {
			sum, figures := chunk.sum(part)
			t.cells[i].sum.addSum(sum)
			t.cells[i].figures += figures
		}
	}
}

// addConverted adds a track of foreign money, and gives the days that have no rate.
func (t *table) addConverted(s *stream, of *track, counted days) (unrated days) {
	var size float64
	for chunk, run := range s.column.chunks(of, counted, t.span()) {
		rates := s.column.reader.rates().ofBlock(of.currency, chunk.block)
		for i, part := range overlaps(t.periods, run) {
			c := &t.cells[i]
			for on, amount := range chunk.figures(part) {
				rate := rates[on%blockDays]
				worth := float64(amount) * rate.value
				if rate.serves {
					c.sum.add(wholeUnits(worth))
					c.figures, c.converted, c.tooLarge = c.figures+1, true, c.tooLarge || math.Abs(worth) >= math.MaxInt64
					continue
				}
				c.missing, c.unrated, size = c.missing+math.Abs(worth), c.unrated+worth, size+math.Abs(worth)
				if c.hasHole = true; rate.value == 0 {
					c.neverRated, size = true, math.Inf(1)
				}
				unrated.add(between(on, on))
			}
		}
	}
	if unrated != nil {
		t.holes = append(t.holes, hole{s, of.currency, unrated.span(), size})
	}
	return unrated
}

// addUnknown values a share's unknown days. It comes after all figures, since a level skips the days without any.
func (t *table) addUnknown(s *share) {
	unknown := s.unknownDays().within(t.span())
	if unknown != nil && !isSummed(t.measure) {
		unknown = unknown.intersect(t.figureDays)
	}
	for _, blank := range unknown {
		h := hole{stream: s.stream, period: blank}
		for run, perDay := range s.valueBlanks(blank) {
			h.size += perDay * float64(run.Length())
			for i, part := range overlaps(t.periods, run) {
				t.cells[i].missing += perDay * float64(part.Length())
				t.cells[i].hasHole = true
			}
		}
		t.holes = append(t.holes, h)
	}
}

func (t *table) subtract(other *table) {
	for i := range t.cells {
		c, less := &t.cells[i], &other.cells[i]
		if t.known(i) && other.known(i) {
			c.figures += less.figures
		} else {
			c.figures = 0
		}
		c.sum.addSum(less.sum.negated())
		c.missing += less.missing
		c.converted, c.tooLarge = c.converted || less.converted, c.tooLarge || less.tooLarge
		c.hasHole, c.neverRated = c.hasHole || less.hasHole, c.neverRated || less.neverRated
	}
	t.figureDays, t.holes = t.figureDays.union(other.figureDays), append(t.holes, other.holes...)
}

// known reports whether a period has a figure, or is all zeros.
func (t *table) known(i int) bool {
	return t.cells[i].figures > 0 || isSummed(t.measure) && !t.cells[i].hasHole
}

func (t *table) days(i int) int { return t.figureDays.count(t.periods[i]) }

// unrounded is a known period's figure in the measure's own unit.
func (t *table) unrounded(i int) float64 {
	switch c := &t.cells[i]; {
	case t.measure.IsAverage():
		return c.mean / unitOf(t.measure)
	case isSummed(t.measure):
		return c.sum.float() / unitOf(t.measure)
	default:
		return c.sum.float() / unitOf(t.measure) / float64(t.days(i))
	}
}

func (t *table) isExact(i int) bool { return isSummed(t.measure) && !t.cells[i].converted }

// value is a period's figure as answers show it, or nil.
func (t *table) value(i int) *float64 {
	switch c := &t.cells[i]; {
	case !t.known(i) || c.tooLarge || !c.sum.fits():
		return nil
	case t.isExact(i):
		return new(t.unrounded(i))
	}
	return new(round(t.unrounded(i), 2))
}

// amount is value for money.
func (t *table) amount(i int) *record.Decimal {
	const cent = million / 100
	switch value := t.value(i); {
	case value == nil:
		return nil
	case t.isExact(i):
		return new(record.Decimal(t.cells[i].sum.low))
	default:
		return new(record.Decimal(min(wholeUnits(*value*100), math.MaxInt64/int64(cent))) * cent)
	}
}
