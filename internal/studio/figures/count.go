package figures

import (
	"cmp"
	"slices"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// precedence is how a source's figures count. A lower one goes first.
type precedence int8

const (
	storeSource precedence = iota
	// addingSource gives only the measures that name its kind in the spec.
	addingSource
	manualSource
	analyticsSource
)

func precedenceOf(kind string) precedence {
	switch kind {
	case model.SourceKindAppStore, model.SourceKindGooglePlay:
		return storeSource
	case model.SourceKindManual:
		return manualSource
	case model.SourceKindAnalytics:
		return analyticsSource
	}
	return addingSource
}

// Gives reports whether a kind of source can ever count toward a measure.
func Gives(sourceKind string, m measure.Measure) bool {
	return precedenceOf(sourceKind) != addingSource || slices.Contains(measure.All[m].Measure.AddedBy, sourceKind)
}

// fillsInFor reports whether a source counts only where the other, if it goes first, has no figure.
func (s *source) fillsInFor(other *source) bool {
	return s.precedence >= manualSource && other.Kind != model.SourceKindDirect
}

// compare gives the order in which streams count: within a product by precedence and source, its own stream first.
func (s *stream) compare(other *stream) int {
	if s.top != other.top {
		return s.top.Compare(other.top)
	}
	return cmp.Or(cmp.Compare(s.source.precedence, other.source.precedence), cmp.Compare(s.source.ID, other.source.ID), s.subject.Compare(other.subject))
}

// overlaps reports whether two streams of a product may be about the same installs or money.
func (s *stream) overlaps(other *stream) bool {
	return s.subject == other.subject || !s.subject.IsApp || !other.subject.IsApp
}

// yieldsTo reports whether an earlier stream's counted figure takes the place of this one's.
func (s *stream) yieldsTo(earlier *stream) bool {
	return s.overlaps(earlier) && (s.source == earlier.source || s.source.fillsInFor(earlier.source))
}

// share is a stream as it counts among others.
type share struct {
	*stream
	counted days
	// partlyCounted is set if some of its figures may not count.
	partlyCounted bool
	// peers are the shares that it counts among, in order and with itself.
	peers []*share
	// unknown is set by unknownDays.
	unknown      days
	unknownIsSet bool
}

// alone is the share in which all of a stream's figures count.
func (s *stream) alone() *share { return &share{stream: s, counted: s.days} }

// count takes the ordered streams of one product or app, and leaves out those that never count.
func count(streams []*stream) []*share {
	shares := make([]*share, 0, len(streams))
	for _, s := range streams {
		if !Gives(s.source.Kind, s.column.measure) {
			continue
		}
		next := s.alone()
		for _, earlier := range shares {
			if s.yieldsTo(earlier.stream) {
				next.counted, next.partlyCounted = next.counted.minus(earlier.counted), true
			}
		}
		if len(next.counted) > 0 {
			shares = append(shares, next)
		}
	}
	for _, s := range shares {
		s.peers = shares
	}
	return shares
}

// countTops counts each product, and each app that is selected by itself.
func (c *column) countTops() *column {
	if c.byTop != nil {
		return c
	}
	c.byTop = make(map[measure.Subject][]*share, len(c.streams)/2)
	for rest := c.streams; len(rest) > 0; {
		end := 1
		for end < len(rest) && rest[end].top == rest[0].top {
			end++
		}
		shares := count(rest[:end])
		c.byTop[rest[0].top], c.all, rest = shares, append(c.all, shares...), rest[end:]
	}
	return c
}

// countApps counts each app by itself.
func (c *column) countApps() *column {
	if c.byApp != nil {
		return c
	}
	c.byApp = map[measure.Subject][]*share{}
	for subject, streams := range groupBy(c.streams, func(s *stream) measure.Subject { return s.subject }) {
		if subject.IsApp {
			c.byApp[subject] = count(streams)
		}
	}
	return c
}

func groupBy[Item any, Key comparable](items []Item, keyOf func(Item) Key) map[Key][]Item {
	groups := map[Key][]Item{}
	for _, item := range items {
		key := keyOf(item)
		groups[key] = append(groups[key], item)
	}
	return groups
}

// group gives the shares that add up to one figure, for any measure.
type group func(measure.Measure) []*share

// whole is the group of the whole selection.
func (r *Reader) whole(m measure.Measure) []*share { return r.column(m).countTops().all }

// groupOf is a product with its apps, or an app by itself.
func (r *Reader) groupOf(s measure.Subject) group {
	return func(m measure.Measure) []*share {
		if s.IsApp {
			return r.column(m).countApps().byApp[s]
		}
		return r.column(m).countTops().byTop[s]
	}
}

// subjects lists, in order, the products and lone apps, or else all apps, that have streams of some measures.
func (r *Reader) subjects(apps bool, measures ...measure.Measure) []measure.Subject {
	var found []measure.Subject
	for _, m := range measures {
		for _, s := range r.column(m).streams {
			if !apps {
				found = append(found, s.top)
			} else if s.subject.IsApp {
				found = append(found, s.subject)
			}
		}
	}
	slices.SortFunc(found, measure.Subject.Compare)
	return slices.Compact(found)
}
