package portfolio

import (
	"cmp"
	"fmt"
	"slices"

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

var severityNames = []string{"critical", "high", "medium", "low"}

// concern is one kind of attention item.
type concern struct {
	kind string
	// worst is the highest severity that its items can have.
	worst severity
	// needs lists the kinds of record that its items tell of, all of which the caller must be able to read.
	needs []string
	// find returns at least the limit's worth of its most urgent findings, and counts those that it does not return.
	find func(s *selection, limit int) (found []finding, rest int64, err error)
	// operation is what to call, and advice follows the name of its tool.
	operation, advice string
}

// concerns are ranked in this order among items of equal severity.
var concerns = []concern{
	{"product-at-risk", critical, []string{"product"}, productsAtRisk, "update_product", "to change health_status once the risk is met, or to freeze it"},
	{"metric-drop", critical, []string{"product", "metric"}, metricDrops, "get_metrics_summary", "with group_by app to see where it fell; this clears as the figures recover or level off"},
	{overdueTask, critical, []string{"task"}, overdueTasks, "update_task", "to finish it, cancel it or move due_at"},
	{"blocked-task", critical, []string{"task"}, blockedTasks, "update_task", "to change its status once it is unblocked, or to cancel it"},
	{"decision-review", high, []string{"decision"}, dueReviews, "update_decision", "with a future review_at, unless a new decision supersedes it"},
	{"stale-source", medium, []string{"source"}, staleSources, "import_metrics", "with the missing days, or repair the feed"},
	{"product-on-watch", medium, []string{"product"}, productsOnWatch, "update_product", "to change health_status after a review"},
	{"work-on-frozen-product", medium, []string{"product", "task"}, frozenWork, "list_tasks", "for this product, then finish or cancel all that are open, in progress or blocked"},
	{"no-next-step", medium, []string{"product"}, missingNextSteps, "update_product", "to set next_step"},
	{"no-app", medium, []string{"product", "app"}, missingApps, "create_app", "for this product"},
	{"no-store-link", low, []string{"app"}, missingStoreLinks, "update_app", "to set store_url"},
	{"app-without-product", low, []string{"app"}, appsWithoutProduct, "update_app", "to set product_slug, or to retire it"},
}

const overdueTask = "overdue-task"

// finding is an attention item before it is ranked.
type finding struct {
	severity severity
	// weight ranks findings of one concern and severity, the greatest first.
	weight    float64
	record    *model.RecordLink
	productID int64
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
	answer := &model.Attention{Items: []*model.AttentionItem{}, Omitted: withheld(s.tx, "product", "app", "decision", "task", "source", "metric")}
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
	if p := s.byID[f.productID]; p != nil {
		item.ProductSlug = p.slug
	}
	return item
}

// reader is first with its kind and order settled.
type reader[Model record.Record] func(c condition, limit int) (found []Model, rest int64, err error)

func inOrder[Model record.Record](tx *operation.Tx, kind, order string) reader[Model] {
	return func(c condition, limit int) ([]Model, int64, error) { return first[Model](tx, kind, c, order, limit) }
}

// findRecords finds the records that meet a condition within each part. The reader's order must agree with the
// severity and weight that judge gives, or a limit would cut off the wrong ones.
func findRecords[Model record.Record](s *selection, read reader[Model], c condition, parts []condition, limit int, judge func(Model) finding,
) (found []finding, rest int64, err error) {
	for _, part := range parts {
		records, more, err := read(c.and(part), limit)
		if err != nil {
			return nil, 0, err
		}
		for _, r := range records {
			f := judge(r)
			f.record, f.productID = linkTo(s.tx, r), record.Int(r, "product_id")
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
