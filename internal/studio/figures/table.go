package figures

import (
	"math"
	"slices"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// cell is a quantity over one period. Its amounts are in stored units.
type cell struct {
	sum     exactSum
	figures int
	// mean is set for an average.
	mean float64
	// missing is the size of the unknown days and of the money without a rate, and infinite if no rate of any age sizes it.
	// Unrated is that money, with its sign.
	missing, unrated float64

	converted, tooLarge, hasHole bool
}

func (c *cell) atAnyRate() float64 { return c.sum.float() + c.unrated }

func (c *cell) complete() bool {
	const tolerated, roundingError = 0.05, 1e-9
	return c.missing <= (tolerated+roundingError)*math.Abs(c.sum.float())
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
	// profitKnown takes the place of the usual rule in known, once ad spend has been subtracted.
	profitKnown []bool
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
		t.addUnknown(shares)
	}
	if q.name == Profit {
		t.subtract(r.table(quantityOf(measure.AdSpend), g, periods...))
	}
	return t
}

func (t *table) addShares(shares []*share) {
	for _, s := range shares {
		t.addFigures(s)
	}
}

// addFigures adds a share's figures, and notes their days.
func (t *table) addFigures(s *share) {
	span, holes := t.span(), len(t.holes)
	t.addAmounts(s)
	switch {
	case t.figureDays.count(span) == int(span.Length()):
	case len(t.holes) == holes:
		t.figureDays = t.figureDays.union(s.counted.within(span))
	default:
		t.figureDays = t.figureDays.union(s.ratedDays(span))
	}
}

// ratedDays are the counted days of a period, less those whose only money has no rate.
func (s *share) ratedDays(p period) days {
	r := s.column.reader
	var rated []period
	for piece := range s.pieces(p) {
		for on := range piece.figures(piece.days) {
			if !r.needsRate(piece.track) || r.rates().ofBlock(piece.track.currency, piece.block)[on%blockDays].serves {
				rated = append(rated, between(on, on))
			}
		}
	}
	return daysOf(rated)
}

// addAmounts adds a share's figures, and a hole for each of its currencies that lacks a rate.
func (t *table) addAmounts(s *share) {
	ownHoles := len(t.holes)
	for piece := range s.pieces(t.span()) {
		if s.column.reader.needsRate(piece.track) {
			t.addConverted(s.stream, piece, ownHoles)
			continue
		}
		for i, part := range overlaps(t.periods, piece.days) {
			sum, figures := piece.sum(part)
			t.cells[i].sum.addSum(sum)
			t.cells[i].figures += figures
		}
	}
}

// addConverted adds foreign money. The stream's holes start at the place ownHoles.
func (t *table) addConverted(s *stream, money piece, ownHoles int) {
	code := money.track.currency
	rates, i := s.column.reader.rates().ofBlock(code, money.block), firstReaching(t.periods, money.days.From)
	for on, amount := range money.figures(money.days) {
		for t.periods[i].To < on {
			i++
		}
		c, rate := &t.cells[i], rates[on%blockDays]
		worth := float64(amount) * rate.value
		if rate.serves {
			c.sum.add(wholeUnits(worth))
			c.figures, c.converted, c.tooLarge = c.figures+1, true, c.tooLarge || math.Abs(worth) >= math.MaxInt64
			continue
		}
		size := math.Abs(worth)
		if rate.value == 0 {
			size = math.Inf(1)
		}
		c.missing, c.unrated, c.hasHole = c.missing+size, c.unrated+worth, true
		if at := slices.IndexFunc(t.holes[ownHoles:], func(h hole) bool { return h.currency == code }); at < 0 {
			t.holes = append(t.holes, hole{s, code, between(on, on), size})
		} else {
			h := &t.holes[ownHoles+at]
			h.period.To, h.size = on, h.size+size
		}
	}
}

// addUnknown values the shares' unknown days. It comes after their figures, since a level skips the days without any.
func (t *table) addUnknown(shares []*share) {
	var estimates []estimate
	for _, s := range shares {
		unknown := s.unknownDays().within(t.span())
		if unknown != nil && !t.measure.IsSummed() {
			unknown = unknown.intersect(t.figureDays)
		}
		for _, blank := range unknown {
			estimates = append(estimates, s.estimates(blank)...)
		}
	}
	readFor(estimates)
	for _, e := range estimates {
		perDay := e.perDay()
		for i, part := range overlaps(t.periods, e.blank) {
			t.cells[i].missing += perDay * float64(part.Length())
			t.cells[i].hasHole = true
		}
		t.holes = append(t.holes, hole{stream: e.stream, period: e.blank, size: perDay * float64(e.blank.Length())})
	}
}

// subtract turns revenue into profit, which is known where revenue is, or where it has a figure and is complete.
func (t *table) subtract(spent *table) {
	known := make([]bool, len(t.cells))
	for i := range t.cells {
		c, less, revenueKnown := &t.cells[i], &spent.cells[i], t.known(i)
		c.sum.addSum(less.sum.negated())
		c.missing += less.missing
		c.converted, c.tooLarge = c.converted || less.converted, c.tooLarge || less.tooLarge
		known[i] = revenueKnown || less.figures > 0 && c.complete()
	}
	t.profitKnown, t.figureDays, t.holes = known, t.figureDays.union(spent.figureDays), append(t.holes, spent.holes...)
}

// known reports whether a period has a figure, or is all zeros.
func (t *table) known(i int) bool {
	if t.profitKnown != nil {
		return t.profitKnown[i]
	}
	return t.cells[i].figures > 0 || t.measure.IsSummed() && !t.cells[i].hasHole
}

func (t *table) days(i int) int { return t.figureDays.count(t.periods[i]) }

// unrounded is a known period's figure in the measure's own unit.
func (t *table) unrounded(i int) float64 {
	switch c := &t.cells[i]; {
	case t.measure.IsAverage():
		return c.mean / unitOf(t.measure)
	case t.measure.IsSummed():
		return c.sum.float() / unitOf(t.measure)
	default:
		return c.sum.float() / unitOf(t.measure) / float64(t.days(i))
	}
}

func (t *table) isExact(i int) bool { return t.measure.IsSummed() && !t.cells[i].converted }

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
