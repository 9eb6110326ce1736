package figures

import (
	"cmp"
	"iter"
	"slices"
	"sort"

	"github.com/project-apps/project-apps/internal/studio/measure"
)

type (
	day    = measure.Day
	period = measure.Period
)

func between(from, to day) period { return period{From: from, To: to} }

// common gives the days that two periods share. Its length is below 1 if there are none.
func common(a, b period) period { return between(max(a.From, b.From), min(a.To, b.To)) }

// hull is the shortest period that holds both.
func hull(a, b period) period { return between(min(a.From, b.From), max(a.To, b.To)) }

// days is a set of days, as runs that are in order and do not touch. Sets share memory, so only add changes one.
type days []period

// add takes a run that starts no earlier than the last one.
func (s *days) add(run period) {
	if last := len(*s) - 1; last >= 0 && run.From <= (*s)[last].To+1 {
		(*s)[last].To = max((*s)[last].To, run.To)
	} else {
		*s = append(*s, run)
	}
}

// daysOf takes runs in any order, and sorts them in place.
func daysOf(runs []period) (s days) {
	slices.SortFunc(runs, func(a, b period) int { return cmp.Compare(a.From, b.From) })
	for _, run := range runs {
		s.add(run)
	}
	return s
}

func (s days) first() day { return s[0].From }

func (s days) last() day { return s[len(s)-1].To }

func (s days) span() period { return between(s.first(), s.last()) }

// firstReaching is the place of the first of some ordered periods that ends on or after a day.
func firstReaching(periods []period, d day) int {
	return sort.Search(len(periods), func(i int) bool { return periods[i].To >= d })
}

// overlaps yields the place of each of some ordered periods that shares days with p, and those days.
func overlaps(periods []period, p period) iter.Seq2[int, period] {
	return func(yield func(int, period) bool) {
		for i := firstReaching(periods, p.From); i < len(periods) && periods[i].From <= p.To; i++ {
			if !yield(i, common(periods[i], p)) {
				return
			}
		}
	}
}

// count is how many of the days lie in a period.
func (s days) count(p period) (n int) {
	for _, run := range overlaps(s, p) {
		n += int(run.Length())
	}
	return n
}

// within gives the days that lie in a period.
func (s days) within(p period) (inside days) {
	for _, run := range overlaps(s, p) {
		inside = append(inside, run)
	}
	return inside
}

func (s days) union(other days) days {
	switch {
	case len(s) == 0:
		return other
	case len(other) == 0:
		return s
	}
	both := make(days, 0, len(s)+len(other))
	for len(s)+len(other) > 0 {
		if len(s) == 0 || len(other) > 0 && other[0].From < s[0].From {
			s, other = other, s
		}
		both.add(s[0])
		s = s[1:]
	}
	return both
}

func (s days) minus(other days) days {
	if len(other) == 0 {
		return s
	}
	rest := make(days, 0, len(s))
	for _, run := range s {
		for _, cut := range overlaps(other, run) {
			if run.From < cut.From {
				rest = append(rest, between(run.From, cut.From-1))
			}
			run.From = cut.To + 1
		}
		if run.From <= run.To {
			rest = append(rest, run)
		}
	}
	return rest
}

func (s days) intersect(other days) days { return s.minus(s.minus(other)) }

// onwardFrom has a day and all after it.
func onwardFrom(d day) days { return days{between(d, measure.AllTime.To)} }
