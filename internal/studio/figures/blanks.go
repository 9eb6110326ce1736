package figures

import (
	"iter"
	"math"

	"github.com/project-apps/project-apps/internal/studio/measure"
)

const (
	// dailyRun is how many straight days of figures show that a stream reports daily.
	dailyRun = 14
	// periodDays is the length of a default period, and of the average that values an unknown day.
	periodDays = 28
)

// unknownBlanks gives the days without a figure that are not zeros.
func (s *stream) unknownBlanks() days {
	var besideDaily days
	for i, run := range s.days {
		blank, beforeDaily := between(run.To+1, measure.AllTime.To), false
		if i+1 < len(s.days) {
			blank.To, beforeDaily = s.days[i+1].From-1, s.days[i+1].Length() >= dailyRun
		}
		if blank.Length() > 0 && (run.Length() >= dailyRun || beforeDaily) {
			besideDaily = append(besideDaily, blank)
		}
	}
	reported := &s.source.reported[s.column.measure]
	unknown := besideDaily.minus(reported.covered).union(reported.missing)
	if reported.covered != nil { // figures may lie between two account reports
		unknown = unknown.minus(s.days)
	}
	if s.hasEnded() {
		unknown = unknown.minus(onwardFrom(s.days.last()))
	}
	return unknown
}

func (s *stream) hasEnded() bool {
	if s.subject.IsApp {
		return s.column.reader.members().apps[s.subject.ID].retired
	}
	return s.column.reader.archived()[s.subject.ID]
}

// unknownDays gives the unknown blanks that no other stream answers for.
func (s *share) unknownDays() days {
	if s.unknownIsSet {
		return s.unknown
	}
	s.unknown, s.unknownIsSet = s.unknownBlanks(), true
	isEarlier := true
	for _, peer := range s.peers {
		switch {
		case peer == s:
			isEarlier = false
		case isEarlier && s.source != peer.source && s.yieldsTo(peer.stream):
			s.unknown = s.unknown.minus(onwardFrom(peer.days.first())).minus(peer.unknownBlanks())
		case s.yieldsTo(peer.stream) || peer.yieldsTo(s.stream):
			s.unknown = s.unknown.minus(peer.counted)
		}
	}
	return s.unknown
}

// valueBlanks yields a run of blank days, in one or two parts, with the stream's nearest average for a day.
func (s *stream) valueBlanks(blank period) iter.Seq2[period, float64] {
	return func(yield func(period, float64) bool) {
		next := firstReaching(s.days, blank.From)
		nearerBefore := blank
		switch {
		case next == 0:
			nearerBefore.To = blank.From - 1
		case next < len(s.days):
			nearerBefore.To = min(blank.To, (s.days[next-1].To+s.days[next].From)/2)
		}
		if nearerBefore.Length() > 0 && !yield(nearerBefore, s.average(measure.DaysEnding(s.days[next-1].To, periodDays))) {
			return
		}
		if nearerAfter := between(max(blank.From, nearerBefore.To+1), blank.To); nearerAfter.Length() > 0 {
			yield(nearerAfter, s.average(between(s.days[next].From, s.days[next].From+periodDays-1)))
		}
	}
}

// average is the size of a known day in a period that has a figure. It is infinite if money there has no rate at all.
func (s *stream) average(p period) float64 {
	t := newTable(s.column.measure, p)
	t.addAmounts(s, s.days)
	if t.cells[0].neverRated {
		return math.Inf(1)
	}
	known := s.days.count(p)
	if isSummed(s.column.measure) {
		known = int(p.Length()) - s.unknownBlanks().count(p)
	}
	return math.Abs(t.cells[0].atAnyRate()) / float64(known)
}
