package figures

import (
	"cmp"
	"maps"
	"slices"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// SilentApp is an app that reported daily and has stopped.
type SilentApp struct {
	// ProductID is 0 for an app without one. SourceID gave its last figure.
	AppID, ProductID, SourceID int64
	Last                       record.Date
	// Days have passed since.
	Days int
}

// SilentApps orders by app.
func (r *Reader) SilentApps() (silent []SilentApp, err error) {
	// Most apps show a recent figure in the first measure, and then the others need not be read.
	heard := map[measure.Subject]bool{}
	quiet := map[measure.Subject][]*stream{}
	for _, m := range allMeasures {
		if len(heard) == len(r.members().apps) {
			break
		}
		for _, s := range r.column(m).streams {
			switch {
			case !s.subject.IsApp || heard[s.subject]:
			case s.hasEnded() || r.today-s.days.last() < dailyPatience:
				heard[s.subject] = true
			default:
				quiet[s.subject] = append(quiet[s.subject], s)
			}
		}
	}
	for _, subject := range slices.SortedFunc(maps.Keys(quiet), measure.Subject.Compare) {
		latest := slices.MaxFunc(quiet[subject], func(a, b *stream) int { return cmp.Compare(a.days.last(), b.days.last()) })
		last := latest.days.last()
		var overdue days
		for _, s := range quiet[subject] {
			if !s.awaitsNextReport() {
				overdue = overdue.union(s.days)
			}
		}
		if heard[subject] || !slices.ContainsFunc(overdue, func(run period) bool { return run.Length() >= dailyRun && last-run.To <= periodDays }) {
			continue
		}
		found := SilentApp{AppID: subject.ID, SourceID: latest.source.ID, Last: last.Date(), Days: int(r.today - last)}
		if !latest.top.IsApp {
			found.ProductID = latest.top.ID
		}
		silent = append(silent, found)
	}
	return silent, r.err
}

// awaitsNextReport reports whether a stream was in its source's last report, and the next is not yet due.
func (s *stream) awaitsNextReport() bool {
	m := s.column.measure
	return s.days.last() == s.source.reported[m].span.last() && s.column.reader.today-s.days.last() < s.source.patience(m)
}
