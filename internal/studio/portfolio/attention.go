package portfolio

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
)

type severity int

const (
	critical severity = iota
	high
	medium
	low
)

var severityNames = []string{
	model.AttentionItemSeverityCritical, model.AttentionItemSeverityHigh, model.AttentionItemSeverityMedium, model.AttentionItemSeverityLow,
}

// concern is one kind of attention item.
type concern struct {
	kind string
	// worst is the highest severity that its items can have.
	worst severity
	// needs lists the kinds of record that its items tell of, all of which the caller must be able to read.
	needs needs
	// find returns at least the limit's worth of its most urgent findings, and counts those that it does not return.
	find func(s *selection, limit int) (found []finding, rest int64, err error)
	// operation is what to call, and advice follows the name of its tool.
	operation, advice string
}

type needs = []operation.Kind

// concerns are ranked in this order among items of equal severity.
var concerns = []concern{
	{model.AttentionItemKindProductAtRisk, critical, needs{kinds.Product}, productsAtRisk,
		ops.UpdateProduct, fmt.Sprintf("to change %s once the risk is met, or to freeze it", kinds.Product.HealthStatus)},
	{model.AttentionItemKindMetricDrop, critical, needs{kinds.Product, kinds.Metric}, metricDrops,
		ops.GetMetricsSummary, "with group_by app to see where it fell; this clears as the figures recover or level off"},
	{model.AttentionItemKindOverdueTask, critical, needs{kinds.Task}, overdueTasks,
		ops.UpdateTask, fmt.Sprintf("to finish it, cancel it or move %s", kinds.Task.DueAt)},
	{model.AttentionItemKindBlockedTask, critical, needs{kinds.Task}, blockedTasks,
		ops.UpdateTask, fmt.Sprintf("to change its %s once it is unblocked, or to cancel it", kinds.Task.Status)},
	{model.AttentionItemKindDecisionReview, high, needs{kinds.Decision}, dueReviews,
		ops.UpdateDecision, fmt.Sprintf("with a future %s, unless a new decision supersedes it", kinds.Decision.ReviewAt)},
	{model.AttentionItemKindStaleSource, medium, needs{kinds.Source}, staleSources,
		ops.ImportMetrics, "with the missing days, or repair the feed"},
	{model.AttentionItemKindProductOnWatch, medium, needs{kinds.Product}, productsOnWatch,
		ops.UpdateProduct, fmt.Sprintf("to change %s after a review", kinds.Product.HealthStatus)},
	{model.AttentionItemKindWorkOnFrozenProduct, medium, needs{kinds.Product, kinds.Task}, frozenWork,
		ops.ListTasks, "for this product, then finish or cancel all that are open, in progress or blocked"},
	{model.AttentionItemKindNoNextStep, medium, needs{kinds.Product}, missingNextSteps,
		ops.UpdateProduct, fmt.Sprintf("to set %s", kinds.Product.NextStep)},
	{model.AttentionItemKindNoApp, medium, needs{kinds.Product, kinds.App}, missingApps,
		ops.CreateApp, "for this product"},
	{model.AttentionItemKindNoStoreLink, low, needs{kinds.App}, missingStoreLinks,
		ops.UpdateApp, fmt.Sprintf("to set %s", kinds.App.StoreURL)},
	{model.AttentionItemKindAppWithoutProduct, low, needs{kinds.App}, appsWithoutProduct,
		ops.UpdateApp, fmt.Sprintf("to set %s, or to retire it", kinds.App.ProductSlug)},
}

// finding is an attention item before it is ranked.
type finding struct {
	severity severity
	// weight ranks findings of one concern and severity, the greatest first.
	weight    float64
	record    *model.RecordLink
	productID *int64
	reason    string

	concern int
}

// Attention ranks what needs action.
func (handlers) Attention(tx *operation.Tx, in ops.AttentionInput) (*model.Attention, error) {
	s, err := selectProducts(tx, ops.OverviewInput{DirectionSlug: in.DirectionSlug, ProductSlug: in.ProductSlug, Status: in.Status})
	if err != nil {
		return nil, err
	}
	attention, _, err := s.attention(int(in.Limit))
	return attention, err
}

// attention also gives the number of items of each kind.
func (s *selection) attention(limit int) (*model.Attention, map[string]int64, error) {
	answer := &model.Attention{Items: []*model.AttentionItem{}}
	answer.Omitted = withheld(s.tx, kinds.Product, kinds.App, kinds.Decision, kinds.Task, kinds.Source, kinds.Metric)
	totals := map[string]int64{}
	var findings []finding
	// ahead counts, for each severity, the findings so far that a later one of that severity cannot outrank.
	var ahead [low + 1]int
	for i, c := range concerns {
		if withheld(s.tx, c.needs...) != nil {
			continue
		}
		found, rest, err := c.find(s, max(0, limit-ahead[c.worst]))
		if err != nil {
			return nil, nil, fmt.Errorf("look for %s: %w", c.kind, err)
		}
		for _, f := range found {
			f.concern = i
			findings = append(findings, f)
			for level := f.severity; level <= low; level++ {
				ahead[level]++
			}
		}
		totals[c.kind] = int64(len(found)) + rest
		answer.Total += totals[c.kind]
	}
	slices.SortStableFunc(findings, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.severity, b.severity), cmp.Compare(a.concern, b.concern),
			cmp.Compare(b.weight, a.weight), cmp.Compare(a.record.ID, b.record.ID))
	})
	for _, f := range findings[:min(limit, len(findings))] {
		answer.Items = append(answer.Items, s.item(f))
	}
	answer.LeftOut = answer.Total - int64(len(answer.Items))
	return answer, totals, nil
}

func (s *selection) item(f finding) *model.AttentionItem {
	c := concerns[f.concern]
	item := &model.AttentionItem{
		Kind: c.kind, Severity: severityNames[f.severity], Record: f.record, Reason: f.reason,
		RecommendedAction: fmt.Sprintf("Call %s %s.", s.tx.Engine.Schema.Operation(c.operation).Tool, c.advice),
	}
	if p := s.byID[record.OrZero(f.productID)]; p != nil {
		item.ProductSlug = p.slug
	}
	return item
}

// reader is first with its kind and order settled.
type reader[Model record.Record] func(c condition, limit int) (found []Model, rest int64, err error)

func (t table[M]) inOrder(tx *operation.Tx, order ...string) reader[M] {
	return func(c condition, limit int) ([]M, int64, error) { return t.first(tx, c, limit, order...) }
}

// findRecords finds the records that meet a condition within each part. The reader's order must agree with the
// severity and weight that judge gives, or a limit would cut off the wrong ones.
func findRecords[Model record.Record](s *selection, read reader[Model], c condition, parts []condition, limit int, judge func(Model) finding,
) (found []finding, rest int64, err error) {
	for _, part := range parts {
		records, more, err := read(c.And(part), limit)
		if err != nil {
			return nil, 0, err
		}
		for _, r := range records {
			f := judge(r)
			f.record = linkTo(s.tx, r)
			found = append(found, f)
		}
		rest += more
	}
	return found, rest, nil
}

func linkTo(tx *operation.Tx, r record.Record) *model.RecordLink {
	return new(model.RecordLink(tx.Engine.LinkTo(r)))
}

// quantity writes "1 day" or "3 days".
func quantity[Number int | int64](n Number, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
