package figures

import (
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
	if s.blanksAreSet {
		return s.blanks
	}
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
	s.blanks, s.blanksAreSet = unknown, true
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

// estimate is some unknown days of a stream, and the 28 days whose average values them.
type estimate struct {
	stream       *stream
	blank, basis period
}

// estimates divides a run of blank days between the figures before it and after it, whichever are nearer.
func (s *stream) estimates(blank period) (parts []estimate) {
	next := firstReaching(s.days, blank.From)
	nearerBefore := blank
	switch {
	case next == 0:
		nearerBefore.To = blank.From - 1
	case next < len(s.days):
		nearerBefore.To = min(blank.To, (s.days[next-1].To+s.days[next].From)/2)
	}
	if nearerBefore.Length() > 0 {
		parts = append(parts, estimate{s, nearerBefore, measure.DaysEnding(s.days[next-1].To, periodDays)})
	}
	if nearerAfter := between(max(blank.From, nearerBefore.To+1), blank.To); nearerAfter.Length() > 0 {
		parts = append(parts, estimate{s, nearerAfter, between(s.days[next].From, s.days[next].From+periodDays-1)})
	}
	return parts
}

// readFor reads what some estimates of one measure need. Streams stop at any time, so whole blocks would be mostly waste.
func readFor(estimates []estimate) {
	var shards map[int64][]int64
	for _, e := range estimates {
		for block := range e.stream.alone().blocks(e.basis) {
			if e.stream.isRead(block) {
				continue
			} else if shards == nil {
				shards = map[int64][]int64{}
			}
			shards[block] = append(shards[block], shardOf(e.stream.subject))
		}
	}
	for block, wanted := range shards {
		estimates[0].stream.column.readChunks(block, wanted)
	}
}

// perDay is the size of a known day of the basis. It is infinite if money there has no rate at all.
func (e estimate) perDay() float64 {
	t := newTable(e.stream.column.measure, e.basis)
	if t.addAmounts(e.stream.alone()); math.IsInf(t.cells[0].missing, 1) {
		return math.Inf(1)
	}
	known := e.stream.days.count(e.basis)
	if t.measure.IsSummed() {
		known = int(e.basis.Length()) - e.stream.unknownBlanks().count(e.basis)
	}
	return math.Abs(t.cells[0].atAnyRate()) / float64(known)
}
