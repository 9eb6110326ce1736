package figures

import (
	"cmp"
	"slices"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// namedHoles are those that an answer names: all money without a rate, and the unknown days of incomplete periods.
func (t *table) namedHoles() (named []hole) {
	var incomplete days
	for i := range t.cells {
		if !t.cells[i].complete() {
			incomplete.add(t.periods[i])
		}
	}
	for _, h := range t.holes {
		if h.currency != noCurrency || incomplete.count(h.period) > 0 {
			named = append(named, h)
		}
	}
	return named
}

// gaps shows the largest holes, and counts the rest. Holes that continue each other make one gap.
func (r *Reader) gaps(holes []hole, most int) (gaps []*model.Gap, leftOut int) {
	byStream := func(a, b hole) int {
		first, second := trackKey{a.stream.subject, a.stream.source.ID, a.currency}, trackKey{b.stream.subject, b.stream.source.ID, b.currency}
		return first.compare(second)
	}
	slices.SortFunc(holes, func(a, b hole) int { return cmp.Or(byStream(a, b), cmp.Compare(a.period.From, b.period.From)) })
	var joined []hole
	for _, h := range holes {
		if last := len(joined) - 1; last >= 0 && byStream(joined[last], h) == 0 && (h.currency != noCurrency || h.period.From <= joined[last].period.To+1) {
			joined[last].period, joined[last].size = hull(joined[last].period, h.period), joined[last].size+h.size
		} else {
			joined = append(joined, h)
		}
	}
	slices.SortStableFunc(joined, func(a, b hole) int { return cmp.Compare(b.size, a.size) })
	for _, h := range joined[:min(most, len(joined))] {
		gap := &model.Gap{SourceSlug: h.stream.source.Slug, Currency: h.currency.String(), From: h.period.From.Date(), To: h.period.To.Date()}
		if slug := r.linkTo(h.stream.subject).Slug; h.stream.subject.IsApp {
			gap.MobileAppSlug = slug
		} else {
			gap.ProductSlug = slug
		}
		gaps = append(gaps, gap)
	}
	return gaps, len(joined) - len(gaps)
}

// linkTo needs no scope, so only the link's id and slug are for every caller.
func (r *Reader) linkTo(s measure.Subject) model.RecordLink {
	found, err := r.tx.Records(s.Kind()).Find(s.ID, "")
	if r.keep(err); err != nil {
		return model.RecordLink{}
	}
	return model.RecordLink(r.tx.Engine.LinkTo(found))
}
