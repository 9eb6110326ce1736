package figures_test

import (
	"math"
	"slices"
	"time"
)

// selection says which streams an answer, a row or an item is about.
type selection struct {
	*calculation
	includes func(stream) bool
}

func (s selection) narrowed(also func(stream) bool) selection {
	return selection{s.calculation, func(each stream) bool { return s.includes(each) && also(each) }}
}

func (s selection) streamsOf(measure string) (streams []stream) {
	for _, each := range s.streams {
		ofMeasure := each.measure == measure || measure == "profit" && isMoney(each.measure)
		if ofMeasure && s.includes(each) {
			streams = append(streams, each)
		}
	}
	return streams
}

// firstDay has the first counted figure.
func (s selection) firstDay(measure string) day {
	first := day(math.MaxInt32)
	for _, each := range s.streamsOf(measure) {
		for _, d := range s.days[each] {
			if s.counted(each, d) {
				first = min(first, d)
			}
		}
	}
	return first
}

// lastDay ends a measure's default period.
func (s selection) lastDay(measure string) day {
	if measure == "profit" {
		measure = "revenue"
	}
	var newest day
	for _, span := range s.spans {
		newest = max(newest, span.To)
	}
	last := today - 1
	for _, each := range s.streamsOf(measure) {
		patience := day(10)
		if each.source.kind == "google-play" && measure == "revenue" {
			patience = 40
		}
		if reported := s.reported(each).To; reported >= newest-patience {
			last = min(last, reported)
		}
	}
	return last
}

// hole is a stream's unknown day or, with a currency, its money that has no rate.
type hole struct {
	source, subject, currency string
	day                       day
}

// figure is one measure over one period.
type figure struct {
	value           float64
	known, complete bool
	days            int
	// present is true if there are figures, even ones without a rate.
	present bool
	// holes is true for those that an answer must name, and false for those that it may.
	holes map[hole]bool
}

// naive holds both ways of counting a world.
type naive struct{ byProduct, byApp *calculation }

func (n naive) figure(s selection, measure string, p period) figure {
	streams := s.streamsOf(measure)
	countedDays, bySubject := map[day]bool{}, map[*subject][]float64{}
	f := figure{holes: map[hole]bool{}}
	var sum, missing float64
	for _, each := range streams {
		for _, d := range s.days[each] {
			if !p.has(d) || !s.counted(each, d) {
				continue
			}
			f.present = true
			for currency, amount := range s.figures[each][d] {
				value, converted := s.convert(amount, currency, d, false)
				if !converted {
					missing += math.Abs(s.roughly(amount, currency, d))
					f.holes[hole{each.source.slug, each.subject.slug, currency, d}] = true
					continue
				}
				if measure == "profit" && each.measure == "ad_spend" {
					value = -value
				}
				sum, f.known, countedDays[d] = sum+value, true, true
				bySubject[each.subject] = append(bySubject[each.subject], value)
			}
		}
	}
	f.days = len(countedDays)
	if isAverage(measure) {
		f.value, f.complete = n.average(bySubject, p), true
		return f
	}
	var unknown []hole
	for _, each := range streams {
		for d := range p.days {
			if (isSum(measure) || countedDays[d]) && s.isGap(each, d) {
				missing += s.usual(each, d)
				unknown = append(unknown, hole{each.source.slug, each.subject.slug, "", d})
			}
		}
	}
	f.value, f.complete = sum, missing <= 0.05*math.Abs(sum)
	if !isSum(measure) {
		f.value = sum / float64(f.days)
	} else if len(unknown)+len(f.holes) == 0 {
		f.known = true
	}
	if measure == "profit" {
		f.known = f.known && f.complete || n.figure(s, "revenue", p).known
	}
	for _, h := range unknown {
		f.holes[h] = !f.complete
	}
	return f
}

func (n naive) average(bySubject map[*subject][]float64, p period) float64 {
	for _, by := range []string{"active_users", "installs", "equally"} {
		var sum, weights float64
		everyOneHasIt := true
		for of, values := range bySubject {
			weight := 1.0
			if by != "equally" {
				own := n.figure(n.of(of), by, p)
				weight, everyOneHasIt = own.value, everyOneHasIt && own.days > 0
			}
			for _, value := range values {
				sum += weight * value / float64(len(values))
			}
			weights += weight
		}
		if everyOneHasIt && weights > 0 {
			return sum / weights
		}
	}
	return 0
}

// of selects an app by itself, or a whole product.
func (n naive) of(chosen *subject) selection {
	if chosen.isApp {
		return selection{n.byApp, func(s stream) bool { return s.subject == chosen }}
	}
	return selection{n.byProduct, func(s stream) bool { return s.subject.owner() == chosen }}
}

func monthOf(d day) period { return calendarPeriod("month", d) }

func calendarPeriod(interval string, d day) period {
	year, month, _ := d.time().Date()
	months := 1
	switch interval {
	case "day":
		return period{d, d}
	case "week":
		for d.time().Weekday() != time.Monday {
			d--
		}
		return period{d, d + 6}
	case "quarter":
		month, months = month-(month-1)%3, 3
	}
	first := time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)
	return period{dayAt(first), dayAt(first.AddDate(0, months, 0)) - 1}
}

func (p period) isWholeMonths() bool {
	return monthOf(p.From).From == p.From && monthOf(p.To).To == p.To
}

// dates are a question's arguments. Zero means not given.
type dates struct{ from, to, previousFrom, previousTo day }

// current is the period asked for, given the default's end and what starts a period that ends on a day.
func (q dates) current(last day, startFor func(end day) day) period {
	switch {
	case q.from != 0 && q.to != 0:
		return period{q.from, q.to}
	case q.to != 0:
		return period{startFor(q.to), q.to}
	case q.from == 0:
		return period{startFor(last), last}
	case q.from <= last:
		return period{q.from, last}
	case q.from <= today:
		return period{q.from, today}
	}
	return period{q.from, q.from + 27}
}

func (q dates) periods(last day) (current, previous period) {
	current = q.current(last, func(end day) day { return end - 27 })
	switch {
	case q.previousFrom != 0 && q.previousTo != 0:
		return current, period{q.previousFrom, q.previousTo}
	case q.previousFrom != 0:
		return current, period{q.previousFrom, q.previousFrom + current.length() - 1}
	case q.previousTo != 0:
		return current, period{q.previousTo - current.length() + 1, q.previousTo}
	case q.from == 0 || q.to == 0 || !current.isWholeMonths():
		return current, period{current.From - current.length(), current.From - 1}
	}
	previous = period{current.From, current.From - 1}
	for d := range current.days {
		if monthOf(d).From == d {
			previous.From = monthOf(previous.From - 1).From
		}
	}
	return current, previous
}

var measuresAndProfit = append(slices.Clone(measures), "profit")
