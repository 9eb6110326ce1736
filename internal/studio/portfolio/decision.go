package portfolio

import (
	"errors"
	"fmt"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// carryOutDecision retires the decision that this one supersedes, and creates the tasks sent with it.
func carryOutDecision(tx *operation.Tx, d operation.Draft) error {
	if err := retireEarlier(tx, d); err != nil {
		return err
	}
	var problems fault.List
	for _, task := range wire.Items[*wire.Object](d.Args, "tasks") {
		err := startTask(tx, d.New, task)
		if refusal, ok := errors.AsType[*fault.Error](err); ok && (refusal.Code == fault.ValidationFailed || refusal.Code == fault.NotFound) {
			problems.Add(refusal)
		} else if err != nil {
			return err
		}
	}
	return problems.Err()
}

const supersedes = "supersedes_decision_id"

// refuseSecondSuccessor keeps decisions in a line. With two successors, reverting one would bring back what the other retires.
func refuseSecondSuccessor(tx *operation.Tx, d operation.Draft) error {
	id := record.Int(d.New, supersedes)
	if id == 0 {
		return nil
	}
	others, err := tx.Select("decision", "t."+supersedes+" = ? AND t.id <> ?", id, d.New.Base().ID)
	if err != nil || len(others) == 0 {
		return err
	}
	return fault.Invalid(d.Args.Path(supersedes), fmt.Sprintf("The decision %d is already superseded by the %s.", id, tx.Engine.LinkTo(others[0])),
		"Supersede that later decision instead.")
}

func retireEarlier(tx *operation.Tx, d operation.Draft) error {
	id := record.Int(d.New, supersedes)
	if id == 0 || d.Old != nil && id == record.Int(d.Old, supersedes) {
		return nil
	}
	earlier, err := tx.Get("decision", id, "")
	if err == nil {
		_, err = tx.Update(earlier, wire.Of("status", "superseded"))
	}
	return err
}

var inheritedLinks = []string{"product", "direction", "mobile_app"}

func startTask(tx *operation.Tx, decision record.Record, task *wire.Object) error {
	if wire.Value[int64](task, "decision_id") != 0 {
		return fault.Invalid(task.Path("decision_id"), "A task sent with a decision belongs to that decision.", "Leave "+task.Key("decision_id")+" out.")
	}
	task = task.With("decision_id", decision.Base().ID)
	if !pointsElsewhere(task, decision) {
		for _, link := range inheritedLinks {
			task.Set(link+"_id", record.Get(decision, link+"_id"))
		}
	}
	_, err := tx.Create("task", task)
	return err
}

// pointsElsewhere reports whether a task names a link other than its decision's. It then keeps to its own links.
func pointsElsewhere(task *wire.Object, decision record.Record) bool {
	for _, link := range inheritedLinks {
		for _, field := range []string{link + "_id", link + "_slug"} {
			if value, _ := task.Get(field); value != nil && value != record.Get(decision, field) {
				return true
			}
		}
	}
	return false
}

func decorateDecisions(tx *operation.Tx, records []record.Record, view operation.View) error {
	if view == operation.Listed {
		return nil
	}
	for _, decision := range record.As[*model.Decision](records) {
		if decision.Omitted = withheld(tx, "task"); decision.Omitted != nil {
			continue
		}
		// A dry run counts its ids down from -1.
		tasks, leftOut, err := first[*model.Task](tx, "task", where("t.decision_id = ?", decision.ID), "abs(t.id)", schema.MostItems)
		if err != nil {
			return err
		}
		decision.Tasks, decision.LeftOut = tasks, ifAny(leftOut)
	}
	return nil
}
