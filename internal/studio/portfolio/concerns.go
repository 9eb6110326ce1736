package portfolio

import (
	"fmt"
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/recall"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/search"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// reviewGraceDays is how late a review may be before its severity rises.
const reviewGraceDays = 14

var (
	severityOfPriority = map[string]severity{
		model.TaskPriorityCritical: critical, model.TaskPriorityHigh: high, model.TaskPriorityNormal: medium, model.TaskPriorityLow: low,
	}

	inForce    = kinds.Decision.Status.In(model.DecisionStatusActive)
	retired    = kinds.App.ImplementationStatus.In(model.AppImplementationStatusRetired)
	notRetired = kinds.App.ImplementationStatus.NotIn(model.AppImplementationStatusRetired)
)

// findTasks is findRecords for the open tasks of active products. Where those are held, pick finds the same ones among them.
func findTasks(s *selection, ranked ranking[*model.Task], c condition, pick func(heldTasks, record.Date) matches, judge func(*model.Task) finding,
) (findings, error) {
	all, err := s.openTasks()
	if err != nil {
		return findings{}, err
	} else if all == nil {
		return findRecords(s, ranked, c, s.parts(taskLinks, (*product).active), judge)
	}
	return judged(s, ranked, pick(s.heldOf(all, (*product).active), s.tx.Today()), judge), nil
}

func overdueTasks(s *selection) (findings, error) {
	return findTasks(s, mostOverdue(s.tx), overdue(s.tx), heldTasks.overdue, func(task *model.Task) finding {
		days := s.tx.Today().DaysSince(*task.DueAt)
		reason := s.tx.T("Due %d {day|days} ago.", days)
		if task.Status == model.TaskStatusBlocked {
			reason = s.tx.T("Due %d {day|days} ago, and blocked.", days)
		}
		return finding{severity: severityOfPriority[task.Priority], weight: float64(days), productID: task.ProductID, reason: reason}
	})
}

// blockedTasks leaves out those that are overdue too, so that a task is one item.
func blockedTasks(s *selection) (findings, error) {
	late := pastDue(s.tx)
	inTime := blocked.And(operation.Where("("+late.SQL+") IS NOT TRUE", late.Args...))
	return findTasks(s, work.inOrder(mostImportantFirst), inTime, heldTasks.blockedInTime, func(task *model.Task) finding {
		reason := s.tx.T("Blocked.")
		if task.DueAt != nil {
			reason = s.tx.T("Blocked, and due on %s.", *task.DueAt)
		}
		return finding{severity: severityOfPriority[task.Priority], productID: task.ProductID, reason: reason}
	})
}

func dueReviews(s *selection) (findings, error) {
	due := inForce.And(kinds.Decision.ReviewAt.AtMost(s.tx.Today()))
	parts := s.parts(decisionLinks, func(p *product) bool { return p.status != archived })
	return findRecords(s, decisionTable.inOrder(kinds.Decision.ReviewAt.Column()), due, parts, func(decision *model.Decision) finding {
		days := s.tx.Today().DaysSince(*decision.ReviewAt)
		f := finding{severity: medium, weight: float64(days), productID: decision.ProductID}
		f.reason = s.tx.T("Its review was due %d {day|days} ago.", days)
		if days == 0 {
			f.reason = s.tx.T("Its review is due today.")
		} else if days > reviewGraceDays {
			f.severity = high
		}
		f.finish = func(f *finding) error {
			outcome, err := outcomeBeside(s.tx, decision, s.figures)
			if outcome != nil {
				f.reason += " " + outcome.Summary
			}
			return err
		}
		return f
	})
}

func missingStoreLinks(s *selection) (findings, error) {
	unlisted := kinds.App.ImplementationStatus.In(model.AppImplementationStatusImplemented).
		And(operation.Where("coalesce(" + kinds.App.StoreURL.Column() + ", '') = ''"))
	return findRecords(s, appTable.inOrder(), unlisted, s.parts(appLinks, (*product).active), func(app *model.App) finding {
		return finding{severity: low, productID: app.ProductID, reason: s.tx.T("Implemented, but has no store link.")}
	})
}

func appsWithoutProduct(s *selection) (findings, error) {
	return findRecords(s, appTable.inOrder(), notRetired, s.unlinked(appLinks), func(app *model.App) finding {
		if app.ProductBindingStatus == model.AppProductBindingStatusProductCandidate {
			return finding{severity: low, reason: s.tx.T("Has no product; a candidate for %q.", search.Shorten(*app.ProductCandidateName))}
		}
		return finding{severity: low, reason: s.tx.T("Belongs to no product.")}
	})
}

func (p *product) finding(level severity, reason string) finding {
	return finding{severity: level, record: p.link(), productID: &p.id, reason: reason}
}

// alarm is the severity of serious trouble with the product.
func (p *product) alarm() severity {
	if p.status == core {
		return critical
	}
	return high
}

// worry is the severity of trouble that has come slowly.
func (p *product) worry() severity { return p.alarm() + 1 }

// flag gives a finding for each active product that has a fault.
func (s *selection) flag(hasFault func(*product) bool, judge func(*product) finding) findings {
	var found []finding
	for _, p := range s.products {
		if p.active() && hasFault(p) {
			found = append(found, judge(p))
		}
	}
	return listed(found)
}

func productsAtRisk(s *selection) (findings, error) {
	return s.flag(func(p *product) bool { return p.health == atRisk },
		func(p *product) finding { return p.finding(p.alarm(), s.tx.T("Its health is at risk.")) }), nil
}

func productsOnWatch(s *selection) (findings, error) {
	return s.flag(func(p *product) bool { return p.health == onWatch },
		func(p *product) finding { return p.finding(medium, s.tx.T("Its health is on watch.")) }), nil
}

func missingNextSteps(s *selection) (findings, error) {
	return s.flag(func(p *product) bool { return p.status == core && !p.hasNextStep },
		func(p *product) finding { return p.finding(medium, s.tx.T("A core product with no next step.")) }), nil
}

func missingApps(s *selection) (findings, error) {
	clauses, args := appTable.from(s.tx, notRetired.And(s.linkedTo(appLinks, func(p *product) bool { return p.status == core })))
	served, err := recall.Query(s.moment, kinds.App.String(), fmt.Sprint("served ", args), func() ([]int64, int, error) {
		ids, err := store.Column[int64](s.tx.SQL(), "SELECT DISTINCT "+appLinks.product+clauses+" ORDER BY 1", args...)
		return ids, 8 * len(ids), err
	})
	return s.flag(func(p *product) bool {
		_, hasApp := slices.BinarySearch(served, p.id)
		return p.status == core && !hasApp
	}, func(p *product) finding {
		return p.finding(medium, s.tx.T("A core product with no app, or only retired ones."))
	}), err
}

func frozenWork(s *selection) (findings, error) {
	counts, err := s.countOpenTasks(s.ids(func(p *product) bool { return p.status == frozen }))
	var found []finding
	for id, tasks := range counts {
		if tasks > 0 {
			f := s.byID[id].finding(medium, s.tx.T("Frozen, but has %d open {task|tasks}.", tasks))
			f.weight = float64(tasks)
			found = append(found, f)
		}
	}
	return listed(found), err
}

func (s *selection) countOpenTasks(productIDs []int64) (map[int64]int64, error) {
	all, err := s.openTasks()
	if err != nil {
		return nil, err
	} else if all == nil {
		return countTasks(s.tx, productIDs, open)
	}
	counts := make(map[int64]int64, len(productIDs))
	for _, id := range productIDs {
		counts[id] = int64(len(all[taskHome{productID: id}]))
	}
	return counts, nil
}
