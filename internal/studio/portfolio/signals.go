package portfolio

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/figures"
)

// The concerns that come from metrics and their sources.

// metricDrops gives a product one finding, however many of its measures fell.
func metricDrops(s *selection, _ int) (found []finding, _ int64, err error) {
	falls, err := figures.Read(s.tx, figures.Products(s.narrowed())).Falls()
	for _, fall := range falls {
		p := s.byID[fall.ProductID]
		if p == nil || !p.active() {
			continue
		}
		if len(found) == 0 || *found[len(found)-1].productID != p.id {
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
	sources, err := kinds.Source.Select(s.tx, kinds.Source.FreshnessDays.IsSet(), operation.NoLimit)
	if err != nil {
		return nil, 0, err
	}
	for _, source := range sources {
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
	reported := func(subject fmt.Stringer, id string) string {
		return fmt.Sprintf("EXISTS (SELECT 1 FROM %q m WHERE m.%q = %s AND m.%q = ?)", kinds.Metric.TableName(), subject, id, kinds.Metric.SourceID)
	}
	query := fmt.Sprintf("SELECT EXISTS (SELECT 1 FROM %q p WHERE %s AND (%s OR EXISTS (SELECT 1 FROM %q a WHERE a.%q = p.id AND %s)))",
		kinds.Product.TableName(), products, reported(kinds.Metric.ProductID, "p.id"),
		kinds.App.TableName(), kinds.App.ProductID, reported(kinds.Metric.MobileAppID, "a.id"))
	err = s.tx.SQL().Row(query, append(products.Args, source.ID, source.ID)...).Scan(&depends)
	return depends, err
}
