package figures

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
)

type handlers struct{}

// GetMetricsSummary compares two periods, in total and for the subjects with the most installs.
func (handlers) GetMetricsSummary(tx *operation.Tx, in ops.GetMetricsSummaryInput) (*model.MetricsSummary, error) {
	p, err := periodsOf(in, dayOf(tx.Today()))
	if err != nil {
		return nil, err
	}
	whole, listed, err := selectionsOf(tx, in)
	if err != nil {
		return nil, err
	}
	total, err := p.total(tx, whole)
	if err != nil {
		return nil, err
	}
	compared, err := p.each(tx, listed)
	if err != nil {
		return nil, err
	}
	ranked := slices.SortedFunc(maps.Keys(compared), func(a, b Subject) int {
		first, second := &compared[a].current, &compared[b].current
		return cmp.Or(cmp.Compare(second[installs].sum, first[installs].sum), cmp.Compare(second[revenue].sum, first[revenue].sum), a.compare(b))
	})
	shown := ranked[:min(len(ranked), int(in.Limit))]
	summary := &model.MetricsSummary{
		Period: p.current.shown(), PreviousPeriod: p.previous.shown(), Currency: tx.Caller.Workspace.Currency,
		Total: total.row(nil), Items: []*model.MetricsRow{}, LeftOut: int64(len(ranked) - len(shown)),
	}
	for _, subject := range shown {
		found, err := tx.Records(subject.kind()).Find(subject.ID, "")
		if err != nil {
			return nil, err
		}
		link := model.RecordLink(tx.Engine.LinkTo(found))
		if !tx.CanRead(link.Kind) {
			if link.Title = link.Slug; !slices.Contains(summary.Omitted, link.Kind) {
				summary.Omitted = append(summary.Omitted, link.Kind)
			}
		}
		summary.Items = append(summary.Items, compared[subject].row(&link))
	}
	return summary, nil
}

func (p period) shown() *model.Period { return &model.Period{From: p.from.date(), To: p.to.date()} }

func (c *comparison) row(link *model.RecordLink) *model.MetricsRow {
	return &model.MetricsRow{
		Record: link, Installs: c.trend(installs), ActiveUsers: c.trend(activeUsers), Revenue: c.revenueTrend(),
		Rating: c.trend(rating), CrashFree: c.trend(crashFree),
	}
}

// periodsOf completes the dates that were left out.
func periodsOf(in ops.GetMetricsSummaryInput, today day) (p periods, err error) {
	to := in.To
	if to == "" && (in.From == "" || dayOf(in.From) <= today) {
		to = today.date()
	}
	if p.current, err = periodOf(in.From, to, growthDays, "$.to"); err != nil {
		return p, err
	}
	if in.PreviousFrom == "" && in.PreviousTo == "" {
		p.previous = p.current.before()
		return p, nil
	}
	p.previous, err = periodOf(in.PreviousFrom, in.PreviousTo, p.current.length(), "$.previous_to")
	return p, err
}

// periodOf needs one end at least, and takes the other from the length.
func periodOf(from, to record.Date, length day, path string) (period, error) {
	switch {
	case from == "":
		return daysEnding(dayOf(to), length), nil
	case to == "":
		return period{dayOf(from), min(dayOf(from)+length-1, allTime.to)}, nil
	case to < from:
		return period{}, fault.Invalid(path, fmt.Sprintf("The period ends on %s, before it starts on %s.", to, from), "Swap the two dates.")
	}
	return period{dayOf(from), dayOf(to)}, nil
}

// selectionsOf gives the subjects that add up to the total, and those that get a row of their own.
func selectionsOf(tx *operation.Tx, in ops.GetMetricsSummaryInput) (whole, listed selection, err error) {
	direction, directionErr := filterID(tx, kinds.Direction, 0, in.DirectionSlug)
	product, productErr := filterID(tx, kinds.Product, in.ProductID, in.ProductSlug)
	app, appErr := filterID(tx, kinds.App, in.MobileAppID, in.MobileAppSlug)
	if err := cmp.Or(directionErr, productErr, appErr); err != nil {
		return whole, listed, err
	}
	apps := narrowedTo(kinds.App.DirectionID, direction).And(narrowedTo(kinds.App.ProductID, product), narrowedTo(kinds.App.ID, app))
	if app != 0 {
		whole.apps, err = idsOf(tx, kinds.App, apps)
	} else {
		whole.products, err = idsOf(tx, kinds.Product, narrowedTo(kinds.Product.DirectionID, direction).And(narrowedTo(kinds.Product.ID, product)))
		if err == nil {
			whole.apps, err = idsOf(tx, kinds.App, apps.And(kinds.App.ProductID.IsNull()))
		}
	}
	if err != nil || in.GroupBy != model.GetMetricsSummaryGroupByApp {
		return whole, whole, err
	}
	listed.apps, err = idsOf(tx, kinds.App, apps)
	return whole, listed, err
}

// filterID is 0 for a filter that was not given.
func filterID(tx *operation.Tx, kind operation.Kind, id int64, slug string) (int64, error) {
	if id == 0 && slug == "" {
		return 0, nil
	}
	found, err := tx.Records(kind.String()).Find(id, slug)
	if err != nil {
		return 0, err
	}
	return found.RecordMeta().ID, nil
}

// narrowedTo matches every record when the id is 0.
func narrowedTo[M record.Record](field operation.Field[M, int64], id int64) operation.Condition {
	if id == 0 {
		return operation.Condition{}
	}
	return field.Is(id)
}
