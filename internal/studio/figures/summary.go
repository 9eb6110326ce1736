package figures

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// GetMetricsSummary compares two periods, in total and by product or app.
func (handlers) GetMetricsSummary(tx *operation.Tx, in ops.GetMetricsSummaryInput) (*model.MetricsSummary, error) {
	selection, err := filter{in.DirectionSlug, in.ProductSlug, in.MobileAppSlug, in.ProductID, in.MobileAppID}.selection(tx)
	if err != nil {
		return nil, err
	}
	return Read(tx, selection).Summary(in)
}

// Summary is the operation's answer for the Reader's own selection.
func (r *Reader) Summary(in ops.GetMetricsSummaryInput) (*model.MetricsSummary, error) {
	table, err := r.League(in)
	if err != nil {
		return nil, err
	}
	summary, subjects := table.Summary, table.Subjects()
	for _, subject := range subjects[:min(len(subjects), int(in.Limit))] {
		row, link := table.Row(subject), r.linkTo(subject)
		if !r.tx.CanRead(subject.Kind()) {
			if link.Title = link.Slug; !slices.Contains(summary.Omitted, link.Kind) {
				summary.Omitted = append(summary.Omitted, link.Kind)
			}
		}
		row.Record, summary.Items = &link, append(summary.Items, row)
	}
	summary.LeftOut = int64(len(subjects) - len(summary.Items))
	return summary, r.err
}

// League is a summary whose items are ranked and counted only when they are asked for. Its Reader's Err tells whether that failed.
type League struct {
	// Summary has the total, and no items.
	Summary   *model.MetricsSummary
	reader    *Reader
	periodsOf func(measure.Measure) periods
	ofApps    bool
	by        order
}

// League starts a summary.
func (r *Reader) League(in ops.GetMetricsSummaryInput) (League, error) {
	asked := dates{in.From, in.To, in.PreviousFrom, in.PreviousTo}
	by, err := parseOrder(in.Sort)
	if err := cmp.Or(asked.check(), err); err != nil {
		return League{}, err
	}
	periodsOf := r.periodsOf(r.whole, asked)
	summary := r.total(quantities, periodsOf)
	return League{summary, r, periodsOf, in.GroupBy == model.GetMetricsSummaryGroupByApp, by}, r.err
}

// Subjects ranks those with a figure in either period.
func (l League) Subjects() []measure.Subject {
	r := l.reader
	subjects := slices.DeleteFunc(r.subjects(l.ofApps, allMeasures...), func(s measure.Subject) bool {
		return !slices.ContainsFunc(allMeasures, func(m measure.Measure) bool {
			shares, p := r.groupOf(s)(m), l.periodsOf(m)
			return hasFigure(shares, p.current) || hasFigure(shares, p.previous)
		})
	})
	r.rank(subjects, l.periodsOf, l.by, most(measure.Installs), most(measure.Revenue))
	return subjects
}

// Row is a subject's item, without its link.
func (l League) Row(s measure.Subject) *model.MetricsRow {
	return l.reader.row(l.reader.groupOf(s), quantities, l.periodsOf, nil, gapsInRow)
}

func hasFigure(shares []*share, p period) bool {
	return slices.ContainsFunc(shares, func(s *share) bool { return s.counted.count(p) > 0 })
}

// order sorts a summary's rows by a quantity's current figure, or by its change in amount.
type order struct {
	quantity           quantity
	change, descending bool
}

func most(m measure.Measure) order { return order{quantity: quantityOf(m), descending: true} }

// ChangeSuffix follows a measure's name to sort a summary by its change.
const ChangeSuffix = "_change"

// parseOrder takes names in REST's camel case too.
func parseOrder(sort string) (order, error) {
	name, descending := strings.CutPrefix(cmp.Or(sort, "-"+measure.Installs.String()), "-")
	spells := func(wanted string) bool {
		return strings.EqualFold(strings.ReplaceAll(name, "_", ""), strings.ReplaceAll(wanted, "_", ""))
	}
	var valid []string
	for _, q := range quantities {
		if spells(q.name) || spells(q.name+ChangeSuffix) {
			return order{q, !spells(q.name), descending}, nil
		}
		valid = append(valid, q.name, q.name+ChangeSuffix)
	}
	return order{}, fault.Invalid("$.sort", lang.M("A summary cannot be sorted by %s.", fault.Quote(name)),
		lang.M("Give a measure, or a measure with %s. Put - in front for the greatest first.", ChangeSuffix)).OneOf(valid)
}

// key is least for the row that comes first, and infinite for one without the figure.
func (o order) key(r *Reader, g group, p periods) float64 {
	current, previous := r.table(o.quantity, g, p.current).value(0), new(0.0)
	if o.change {
		previous = r.table(o.quantity, g, p.previous).value(0)
	}
	switch {
	case current == nil || previous == nil:
		return math.Inf(1)
	case o.descending:
		return *previous - *current
	}
	return *current - *previous
}

// rank sorts subjects by the first order, and settles ties by the others.
func (r *Reader) rank(subjects []measure.Subject, periodsOf func(measure.Measure) periods, orders ...order) {
	type entrant struct {
		subject measure.Subject
		// keys has those that a comparison has needed so far.
		keys []float64
	}
	key := func(e *entrant, at int) float64 {
		if o := orders[at]; at == len(e.keys) {
			e.keys = append(e.keys, o.key(r, r.groupOf(e.subject), periodsOf(o.quantity.measure)))
		}
		return e.keys[at]
	}
	entrants := record.Map(subjects, func(s measure.Subject) *entrant { return &entrant{subject: s} })
	slices.SortFunc(entrants, func(a, b *entrant) int {
		for at := range orders {
			if difference := cmp.Compare(key(a, at), key(b, at)); difference != 0 {
				return difference
			}
		}
		return a.subject.Compare(b.subject)
	})
	for at, e := range entrants {
		subjects[at] = e.subject
	}
}
