package figures

import (
	"fmt"
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// Written gathers the figures that a write sent, to tell which of them do not count. Its zero value is ready.
type Written struct {
	streams map[streamKey]*[measure.Count][]period
	// The next figure is usually of the same stream, which spares a look-up.
	lastKey  streamKey
	lastRuns *[measure.Count][]period
}

// Add notes one figure. Days that come in order take almost no memory.
func (w *Written) Add(sourceID int64, s measure.Subject, d measure.Day, m measure.Measure) {
	key := streamKey{s, sourceID}
	runs := w.lastRuns
	if key != w.lastKey {
		runs = w.streams[key]
	}
	if runs == nil {
		if runs = new([measure.Count][]period); w.streams == nil {
			w.streams = map[streamKey]*[measure.Count][]period{}
		}
		w.streams[key] = runs
	}
	w.lastKey, w.lastRuns = key, runs
	if last := len(runs[m]) - 1; last >= 0 && runs[m][last].To+1 == d {
		runs[m][last].To = d
	} else {
		runs[m] = append(runs[m], between(d, d))
	}
}

// Uncounted is a source's figures of one measure that are stored but not counted, for one cause.
type Uncounted struct {
	Measure measure.Measure
	Source  *model.Source
	// Because is the source that has those days. It is Source where the product's own row stands in, and nil where
	// that kind of source never gives the measure.
	Because *model.Source
	// Subject is the first that has such figures.
	Subject measure.Subject
	Figures int
	Period  measure.Period
}

// NotCounted gives the written figures that do not count, and the stored ones whose place they take.
// It lays them over the rollups, so it gives the same answer before a refresh, after one and on a dry run.
func (w *Written) NotCounted(tx *operation.Tx) ([]Uncounted, error) {
	if len(w.streams) == 0 {
		return nil, nil
	}
	selection, err := w.selection(tx)
	if err != nil {
		return nil, err
	}
	r := Read(tx, selection)
	var found []Uncounted
	for _, m := range allMeasures {
		sent := w.layOver(r, m)
		if len(sent) == 0 {
			continue
		}
		c := r.column(m).countTops()
		for _, s := range c.streams {
			own, left := sent[s.key()], s.days
			if !Gives(s.source.Kind, m) {
				found = noteUncounted(found, s, nil, own)
				continue
			}
			for _, earlier := range c.byTop[s.top] {
				if earlier.compare(s) < 0 && s.yieldsTo(earlier.stream) {
					concerned := own.union(sent[earlier.key()])
					found = noteUncounted(found, s, earlier.source.Source, concerned.intersect(left).intersect(earlier.counted))
					left = left.minus(earlier.counted)
				}
			}
		}
	}
	return found, r.err
}

// selection has the subjects with their products, among whose other streams they count.
func (w *Written) selection(tx *operation.Tx) (s Selection, err error) {
	for key := range w.streams {
		if key.subject.IsApp {
			s.apps = append(s.apps, key.subject.ID)
		} else {
			s.products = append(s.products, key.subject.ID)
		}
	}
	if len(s.apps) == 0 {
		return s, nil
	}
	among, arg := tx.SQL().In(kinds.App.ID.Column(), s.apps)
	product := kinds.App.ProductID.Column()
	owners, err := store.Column[int64](tx.SQL(), fmt.Sprintf("SELECT %s FROM %s t WHERE %[1]s IS NOT NULL AND %[3]s", product, kinds.App.TableName(), among), arg)
	s.products = append(s.products, owners...)
	return s, err
}

// layOver adds the days of a measure's figures to a reader's streams, and gives those days.
func (w *Written) layOver(r *Reader, m measure.Measure) map[streamKey]days {
	sent := map[streamKey]days{}
	for key, runs := range w.streams {
		if runs[m] != nil {
			sent[key] = daysOf(runs[m])
		}
	}
	if len(sent) == 0 {
		return nil
	}
	c := r.column(m)
	for key, added := range sent {
		top, selected := r.members().topOf(key.subject)
		if s := c.byKey[key]; s != nil {
			s.days = s.days.union(added)
		} else if from := r.sources().byID[key.source]; selected && from != nil { // on a dry run, either may be only a draft
			c.streams = append(c.streams, &stream{column: c, subject: key.subject, top: top, source: from, days: added})
		}
	}
	slices.SortFunc(c.streams, (*stream).compare)
	return sent
}

func noteUncounted(found []Uncounted, s *stream, because *model.Source, on days) []Uncounted {
	if len(on) == 0 {
		return found
	}
	m := s.column.measure
	at := slices.IndexFunc(found, func(u Uncounted) bool { return u.Measure == m && u.Source == s.source.Source && u.Because == because })
	if at < 0 {
		at, found = len(found), append(found, Uncounted{Measure: m, Source: s.source.Source, Because: because, Subject: s.subject, Period: on.span()})
	}
	found[at].Figures += on.count(measure.AllTime)
	found[at].Period = hull(found[at].Period, on.span())
	return found
}
