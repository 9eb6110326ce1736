package portfolio

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/store"
)

type sprintDraft = operation.Draft[*model.Sprint]

// sprintTasks reads one sprint's tasks, where SQLite would walk all of the workspace's to have them in order of status.
var sprintTasks = table[*model.Task]{Resource: kinds.Task.Resource, index: fmt.Sprintf("%s_by_%s", kinds.Task.TableName(), kinds.Task.SprintID)}

// refuseNarrowing keeps a sprint of the whole studio from pulling the tasks of other products into one.
func refuseNarrowing(tx *operation.Tx, d sprintDraft) error {
	if d.Old == nil || d.Old.ProductID != nil || d.New.ProductID == nil {
		return nil
	}
	others, err := sprintTasks.count(tx, kinds.Task.SprintID.Is(d.New.ID), kinds.Task.ProductID.IsNot(*d.New.ProductID))
	if err != nil || others == 0 {
		return err
	}
	return fault.Invalid(d.Path(kinds.Sprint.ProductID), "This sprint has tasks of other products, so it cannot be given to one.",
		"Leave the sprint without a product, or take those tasks out of it first.")
}

// moveOpenTasks sends a closed sprint's open tasks where move_open_tasks_to says.
func moveOpenTasks(tx *operation.Tx, d sprintDraft) error {
	argument := kinds.Sprint.MoveOpenTasksTo
	if !d.Sends(argument) {
		return remarkOnTasksLeft(tx, d)
	}
	if d.New.Status != model.SprintStatusClosed {
		return fault.Invalid(d.Path(argument), "Only a closed sprint hands its open tasks on.", "Send the status closed with it.")
	}
	if err := requireWriting(tx, kinds.Task); err != nil {
		return err
	}
	next, err := nextSprint(tx, d)
	if err != nil {
		return err
	}
	left, moved := kinds.Task.SprintID.Is(d.New.ID).And(open), 0
	err = kinds.Task.Each(tx, left, func(task *model.Task) (err error) {
		moved++
		switch {
		case next == nil:
			_, err = kinds.Task.Update(tx, task, kinds.Task.SprintID.ToNull(), kinds.Task.Status.To(model.TaskStatusBacklog))
		case next.ProductID != nil && task.ProductID != nil && *next.ProductID != *task.ProductID:
			err = fault.Invalid(d.Path(argument), lang.M("The %s is for another product than the %s.", tx.Engine.MentionBySlug(next), tx.Engine.Mention(task)),
				"Choose a sprint without a product, or move that task first.")
		default:
			_, err = kinds.Task.Update(tx, task, kinds.Task.SprintID.To(next.ID))
		}
		return err
	})
	switch {
	case moved == 0:
		tx.Remark("It had no open tasks, so none needed moving.")
	case next == nil:
		tx.Remark("Open tasks moved to the backlog: %d.", moved)
	default:
		tx.Remark("Open tasks moved to the sprint %s: %d.", next.Slug, moved)
	}
	return err
}

// remarkOnTasksLeft says what stays in a sprint that is being closed with nowhere named for its open tasks.
func remarkOnTasksLeft(tx *operation.Tx, d sprintDraft) error {
	closes := d.Old != nil && d.Old.Status != model.SprintStatusClosed && d.New.Status == model.SprintStatusClosed
	if !closes || !visible(tx, kinds.Task) {
		return nil
	}
	left, err := sprintTasks.count(tx, kinds.Task.SprintID.Is(d.New.ID), open)
	if left == 0 {
		tx.Remark("It has no open tasks.")
	} else {
		tx.Remark("Open tasks that stay in it: %d. To hand them on, send %s.", left, tx.Term(d.Named(kinds.Sprint.MoveOpenTasksTo)))
	}
	return err
}

// nextSprint finds the sprint that move_open_tasks_to names by slug or id. It gives nil for the backlog.
func nextSprint(tx *operation.Tx, d sprintDraft) (*model.Sprint, error) {
	argument := kinds.Sprint.MoveOpenTasksTo
	slug := strings.TrimSpace(argument.Sent(d.Args))
	id, err := strconv.ParseInt(slug, 10, 64)
	if err == nil {
		slug = ""
	}
	next, err := kinds.Sprint.Find(tx, id, slug)
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Code == fault.NotFound {
		if strings.EqualFold(slug, model.TaskStatusBacklog) {
			return nil, nil //nolint:nilnil // the backlog is no sprint
		}
		return nil, refusal.At(d.Path(argument))
	}
	if err == nil && next.Status == model.SprintStatusClosed {
		err = fault.Invalid(d.Path(argument), lang.M("The %s is closed, so it takes no open tasks.", tx.Engine.MentionBySlug(next)),
			"Name a planned or active sprint, or backlog.")
	}
	return next, err
}

func decorateSprints(tx *operation.Tx, sprints []*model.Sprint, view operation.View) (err error) {
	if view == operation.Listed {
		return nil
	}
	for _, sprint := range sprints {
		if sprint.Omitted = withheld(tx, kinds.Task); sprint.Omitted != nil {
			continue
		}
		if sprint.Progress, err = progressOf(tx, sprint.ID); err != nil {
			return err
		}
	}
	return nil
}

func progressOf(tx *operation.Tx, sprintID int64) (*model.SprintProgress, error) {
	status, estimate, late := kinds.Task.Status.Column(), kinds.Task.Estimate.Column(), overdue(tx)
	clauses, args := sprintTasks.from(tx, kinds.Task.SprintID.Is(sprintID))
	query := fmt.Sprintf("SELECT %s, count(*), count(*) FILTER (WHERE %s), count(%s), coalesce(%s, 0)%s GROUP BY %[1]s",
		status, late, estimate, tx.SumOf(estimate), clauses)
	p := &model.SprintProgress{}
	err := tx.SQL().Each(query, slices.Concat(late.Args, args), func(rows *store.Rows) error {
		var status string
		var tasks, lateTasks, estimated int64
		var sum float64
		if err := rows.Scan(&status, &tasks, &lateTasks, &estimated, &sum); err != nil {
			return err
		}
		p.Total, p.Overdue = p.Total+tasks, p.Overdue+lateTasks
		switch status {
		case model.TaskStatusDone:
			p.Done, p.DoneEstimate = tasks, operation.RoundSum(sum)
		case model.TaskStatusCanceled:
			p.Canceled = tasks
		case model.TaskStatusBacklog:
			p.Backlog = tasks
		case model.TaskStatusBlocked:
			p.Blocked = tasks
		}
		if slices.Contains(model.TaskStatusUnfinished, status) {
			p.Open, p.OpenEstimate, p.OpenUnestimated = p.Open+tasks, operation.RoundSum(p.OpenEstimate+sum), p.OpenUnestimated+tasks-estimated
		}
		return nil
	})
	return p, err
}

func overdueSprints(s *selection) (findings, error) {
	late := kinds.Sprint.Status.NotIn(model.SprintStatusClosed).And(kinds.Sprint.EndsAt.Below(s.tx.Today()))
	parts := []condition{among(s.tx, kinds.Sprint.ProductID.Column(), s.ids((*product).active))}
	if s.whole() {
		parts = append(parts, kinds.Sprint.ProductID.IsNull())
	}
	return findRecords(s, sprintTable.inOrder(kinds.Sprint.EndsAt.Column()), late, parts, func(sprint *model.Sprint) finding {
		days := s.tx.Today().DaysSince(*sprint.EndsAt)
		f := finding{severity: medium, weight: float64(days), productID: sprint.ProductID}
		f.reason = s.tx.T("Ended %d {day|days} ago, and is not closed.", days)
		if visible(s.tx, kinds.Task) {
			f.finish = func(f *finding) error {
				progress, err := progressOf(s.tx, sprint.ID)
				f.reason = s.tx.T("Ended %d {day|days} ago, and is not closed; it has %d open {task|tasks}.", days, progress.Open)
				if progress.Open == 0 {
					f.reason = s.tx.T("Ended %d {day|days} ago, and is not closed, though it has no open tasks.", days)
				}
				return err
			}
		}
		return f
	})
}
