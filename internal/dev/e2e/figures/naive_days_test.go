package figures_test

import (
	"maps"
	"math"
	"slices"
)

// The naive calculation follows docs/figures.md sentence by sentence and day by day, and shares no code with the server.
// This file has what it says about one stream on one day.

// How each measure combines, in the spec's order.
var (
	measures = []string{"installs", "active_users", "revenue", "rating", "crash_free", "ad_spend", "uninstalls", "crashes"}
	sums     = []string{"installs", "revenue", "ad_spend", "uninstalls", "crashes"}
)

func isSum(measure string) bool     { return slices.Contains(sums, measure) || measure == "profit" }
func isAverage(measure string) bool { return measure == "rating" || measure == "crash_free" }
func isMoney(measure string) bool {
	return measure == "revenue" || measure == "ad_spend" || measure == "profit"
}

type source struct {
	slug, kind string
	id         int
}

func (s *source) fills() bool { return s.kind == "manual" || s.kind == "analytics" }

func (s *source) gives(measure string) bool {
	switch s.kind {
	case "ads":
		return measure == "revenue" || measure == "ad_spend"
	case "direct":
		return measure == "revenue"
	}
	return true
}

func (s *source) goesBefore(other *source) bool {
	turn := map[string]int{"manual": 1, "analytics": 2}
	return turn[s.kind] < turn[other.kind] || turn[s.kind] == turn[other.kind] && s.id < other.id
}

// subject is a product or an app.
type subject struct {
	slug, platform, direction string
	isApp, ended              bool
	product                   *subject
}

// owner is the product, or the app itself if it has none.
func (s *subject) owner() *subject {
	if s.product != nil {
		return s.product
	}
	return s
}

type stream struct {
	source  *source
	subject *subject
	measure string
}

// amounts is a figure: money by currency, or any other value under "".
type amounts map[string]float64

type report struct {
	source  *source
	measure string
	period
}

type rate struct {
	date        day
	base, quote string
}

// world is all that has been sent to the server.
type world struct {
	currency string
	sources  []*source
	figures  map[stream]map[day]amounts
	reports  []report
	rates    map[rate]float64
}

// calculation reads a world that no longer changes. Its maps only save repeating work.
type calculation struct {
	*world
	// appsAlone leaves out products' own rows, as answers by app do.
	appsAlone bool

	days        map[stream][]day
	overlapping map[stream][]stream
	// streams has those that ever had a figure counted.
	streams []stream
	spans   map[stream]period
}

func calculate(w *world, appsAlone bool) *calculation {
	c := &calculation{
		world: w, appsAlone: appsAlone,
		days: map[stream][]day{}, overlapping: map[stream][]stream{}, spans: map[stream]period{},
	}
	var all []stream
	for s, figures := range w.figures {
		c.days[s] = slices.Sorted(maps.Keys(figures))
		for d := range figures {
			c.noteReported(s.source, s.measure, period{d, d})
		}
		if len(figures) > 0 && s.source.gives(s.measure) && (s.subject.isApp || !appsAlone) {
			all = append(all, s)
		}
	}
	for _, r := range w.reports {
		c.noteReported(r.source, r.measure, r.period)
	}
	for _, s := range all {
		for _, other := range all {
			related := s.subject == other.subject || s.subject.product == other.subject || other.subject.product == s.subject
			if related && s != other && s.measure == other.measure {
				c.overlapping[s] = append(c.overlapping[s], other)
			}
		}
	}
	for _, s := range all {
		if slices.ContainsFunc(c.days[s], func(d day) bool { return c.counted(s, d) }) {
			c.streams = append(c.streams, s)
		}
	}
	return c
}

func (c *calculation) noteReported(from *source, measure string, p period) {
	key := stream{source: from, measure: measure}
	if span, known := c.spans[key]; known {
		p = period{min(span.From, p.From), max(span.To, p.To)}
	}
	c.spans[key] = p
}

// reported is the span of a stream's source.
func (c *calculation) reported(s stream) period {
	if s.source.kind == "direct" || s.measure == "ad_spend" {
		return period{0, math.MaxInt32}
	}
	return c.spans[stream{source: s.source, measure: s.measure}]
}

func (c *calculation) has(s stream, d day) bool { return c.figures[s][d] != nil }

func (c *calculation) counted(s stream, d day) bool {
	return c.has(s, d) && !slices.ContainsFunc(c.overlapping[s], func(other stream) bool {
		if other.source == s.source {
			return s.subject.isApp && c.counted(other, d)
		}
		return s.source.fills() && other.source.kind != "direct" && other.source.goesBefore(s.source) && c.counted(other, d)
	})
}

// unknown goes through the table of blank days.
func (c *calculation) unknown(s stream, d day) bool {
	if c.has(s, d) {
		return false
	}
	days := c.days[s]
	next, _ := slices.BinarySearch(days, d)
	var inReport, afterReport, beforeReport bool
	for _, r := range c.reports {
		if r.source == s.source && r.measure == s.measure {
			inReport, afterReport, beforeReport = inReport || r.has(d), afterReport || d > r.To, beforeReport || d < r.From
		}
	}
	switch {
	case next == len(days) && s.subject.ended, inReport:
		return false
	case !c.reported(s).has(d), afterReport && beforeReport:
		return true
	case next == 0:
		return false
	}
	straight := func(from int) bool { return from >= 0 && from+13 < len(days) && days[from+13] == days[from]+13 }
	return straight(next-14) || straight(next)
}

// isGap is true of an unknown day that no overlapping stream answers for.
func (c *calculation) isGap(s stream, d day) bool {
	return c.unknown(s, d) && !slices.ContainsFunc(c.overlapping[s], func(other stream) bool {
		switch {
		case other.source == s.source:
			return c.counted(other, d)
		case s.source.kind == "direct" || other.source.kind == "direct":
			return false
		case (s.source.fills() || other.source.fills()) && c.counted(other, d):
			return true
		}
		return s.source.fills() && other.source.goesBefore(s.source) && slices.Contains(c.streams, other) &&
			(c.days[other][0] <= d || c.unknown(other, d))
	})
}

// usual is a stream's nearest 28-day average.
func (c *calculation) usual(s stream, d day) float64 {
	days := c.days[s]
	next, _ := slices.BinarySearch(days, d)
	var window period
	if next == len(days) || next > 0 && d-days[next-1] <= days[next]-d {
		window = period{days[next-1] - 27, days[next-1]}
	} else {
		window = period{days[next], days[next] + 27}
	}
	var sum, known float64
	for d := range window.days {
		for currency, amount := range c.figures[s][d] {
			sum += c.roughly(amount, currency, d)
		}
		if c.has(s, d) || isSum(s.measure) && !c.unknown(s, d) {
			known++
		}
	}
	return math.Abs(sum) / known
}

// roughly values an amount at a rate of any age.
func (w *world) roughly(amount float64, currency string, d day) float64 {
	if value, converted := w.convert(amount, currency, d, false); converted {
		return value
	}
	if value, converted := w.convert(amount, currency, d, true); converted {
		return value
	}
	return 1e18
}

func (w *world) convert(amount float64, currency string, d day, anyAge bool) (value float64, converted bool) {
	if currency == "" || currency == w.currency || amount == 0 {
		return amount, true
	}
	if direct, _, found := w.rateOn(d, currency, w.currency, anyAge); found {
		return amount * direct, true
	}
	var newest day
	for _, third := range currencies {
		first, firstDate, hasFirst := w.rateOn(d, currency, third, anyAge)
		second, secondDate, hasSecond := w.rateOn(d, third, w.currency, anyAge)
		if hasFirst && hasSecond && min(firstDate, secondDate) > newest {
			value, converted, newest = amount*first*second, true, min(firstDate, secondDate)
		}
	}
	return value, converted
}

// currencies go from A to Z.
var currencies = []string{"BRL", "EUR", "GBP", "JPY", "USD"}

// rateOn looks back from a day and then, for a rate of any age, ahead.
func (w *world) rateOn(d day, from, to string, anyAge bool) (value float64, date day, found bool) {
	nearest := day(math.MaxInt32)
	for r, stored := range w.rates {
		distance := 2 * (d - r.date)
		switch {
		case !anyAge && (r.date > d || r.date < d-35):
			continue
		case r.date > d:
			distance = 1_000_000 - distance
		}
		if r.base == to && r.quote == from {
			distance, stored = distance+1, 1/stored
		} else if r.base != from || r.quote != to {
			continue
		}
		if distance < nearest {
			nearest, value, date, found = distance, stored, r.date, true
		}
	}
	return value, date, found
}
