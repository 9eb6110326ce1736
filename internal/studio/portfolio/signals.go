package portfolio

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/metrics"
)

// The concerns that come from metrics and their sources.

// metricDrops gives a product one finding, however many of its measures fell.
func metricDrops(s *selection, _ int) (found []finding, _ int64, err error) {
	falls, err := metrics.Falls(s.tx, s.narrowed())
	for _, fall := range falls {
		p := s.byID[fall.ProductID]
		if p == nil || !p.active() {
			continue
		}
		if len(found) == 0 || found[len(found)-1].productID != p.id {
			f := p.finding(p.alarm(), fmt.Sprintf("The last %d days against the %[1]d before:", fall.Days))
			f.weight = -fall.ChangePercent // a product's worst fall comes first
			found = append(found, f)
		}
		f := &found[len(found)-1]
		if earlier, closed := strings.CutSuffix(f.reason, "."); closed {
			f.reason = earlier + ","
		}
		f.reason += fmt.Sprintf(" %s %.3g%%.", fall.Measure, fall.ChangePercent)
	}
	return found, 0, err
}

func staleSources(s *selection, _ int) (found []finding, _ int64, err error) {
	sources, err := s.tx.Select("source", "t.freshness_days IS NOT NULL")
	if err != nil {
		return nil, 0, err
	}
	for _, source := range record.As[*model.Source](sources) {
		heard := cmp.Or(source.LastReceivedAt, &source.CreatedAt)
		silence := s.tx.Today().DaysSince(record.DateOf(heard.Instant().In(s.tx.Zone())))
		if int64(silence) <= *source.FreshnessDays {
			continue
		}
		if matters, err := s.dependsOn(source); err != nil {
			return nil, 0, err
		} else if matters {
			found = append(found, finding{
				severity: medium, weight: float64(silence), record: linkTo(s.tx, source),
				reason: fmt.Sprintf("Silent for %s; figures are expected within %s.", quantity(silence, "day"), quantity(*source.FreshnessDays, "day")),
			})
		}
	}
	return found, 0, nil
}

// dependsOn reports whether a source has ever reported on an active product of the selection.
// The whole workspace depends on every source.
func (s *selection) dependsOn(source *model.Source) (depends bool, err error) {
	if s.whole() {
		return true, nil
	}
	products := among(s.tx, "p.id", s.ids((*product).active))
	err = s.tx.SQL().Row(`SELECT EXISTS (SELECT 1 FROM products p WHERE `+products.text+` AND (
		EXISTS (SELECT 1 FROM metrics m WHERE m.product_id = p.id AND m.source_id = ?) OR
		EXISTS (SELECT 1 FROM apps a WHERE a.product_id = p.id AND
			EXISTS (SELECT 1 FROM metrics m WHERE m.mobile_app_id = a.id AND m.source_id = ?))))`,
		append(products.args, source.ID, source.ID)...).Scan(&depends)
	return depends, err
}
