package trackers

import (
	"fmt"
	"maps"
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/builtin/transfer"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// mergedFields are those that a tracker can give.
var mergedFields = []string{
	kinds.Task.Title.String(), kinds.Task.Description.String(), kinds.Task.Status.String(), kinds.Task.CompletedAt.String(),
	kinds.Task.Priority.String(), kinds.Task.DueAt.String(), kinds.Task.Estimate.String(), kinds.Task.ProductID.String(),
	kinds.Task.ParentID.String(), kinds.Task.Assignee.String(), kinds.Task.Owner.String(), kinds.Task.Tags.String(),
}

func (m *move) write(f *fileState, it *item, t *tracked, old *model.Task) error {
	values, err := m.valuesOf(f, it, t, old)
	if err != nil {
		return err
	}
	m.placeParent(f, it, t, values, old == nil)
	var stored *model.Task
	if old == nil {
		stored, err = m.create(f, it, t, values)
	} else {
		stored, err = m.merge(t, old, values)
	}
	if err != nil {
		return err
	}
	if field := kinds.Task.ProductID.String(); t.staysPut && t.isEdited(stored, field) {
		t.kept = append(t.kept, field)
	}
	t.product = record.OrZero(stored.ProductID)
	return m.addComments(f, it, t)
}

func (m *move) create(f *fileState, it *item, t *tracked, values record.Values) (*model.Task, error) {
	maps.DeleteFunc(values, func(_ string, value any) bool { return fingerprint(value) == "" })
	values[kinds.Task.ExternalID.String()], values[kinds.Task.Tracker.String()] = it.key, f.tracker
	args, err := m.check(kinds.Task, schema.Create, values)
	if err != nil {
		return nil, err
	}
	if completedAt := kinds.Task.CompletedAt.String(); !args.Has(completedAt) {
		args.Set(completedAt, nil) // it was not completed just now
	}
	task, err := kinds.Task.CreateDated(m.tx, args, it.created)
	if err != nil {
		return nil, err
	}
	m.tx.Claim(kinds.Task.String(), task.ID)
	t.created, t.now.TaskID = true, task.ID
	for _, field := range mergedFields {
		t.now.Fields.set(field, fingerprint(record.Get(task, field)))
	}
	return task, nil
}

func (m *move) check(kind fmt.Stringer, verb schema.Verb, values record.Values) (*wire.Object, error) {
	return transfer.Check(m.tx, m.tx.Engine.Schema.Resource(kind.String()), verb, values)
}

// isEdited reports whether a field is not as the last import left it. Without a mark nobody can tell, so it counts as edited.
func (t *tracked) isEdited(task *model.Task, field string) bool {
	left, known := t.now.Fields.get(field)
	return !known || left != fingerprint(record.Get(task, field))
}

// merge takes the tracker's value for each field that nobody has edited here.
func (m *move) merge(t *tracked, old *model.Task, values record.Values) (*model.Task, error) {
	status, completedAt := kinds.Task.Status.String(), kinds.Task.CompletedAt.String()
	changes := record.Values{}
	var inStep []string
	for _, field := range mergedFields {
		value, given := values[field]
		switch {
		case field == completedAt && slices.Contains(t.kept, status): // it goes with the status
		case !given:
			if !t.isEdited(old, field) {
				inStep = append(inStep, field)
			}
		case fingerprint(value) == fingerprint(record.Get(old, field)):
			inStep = append(inStep, field)
		case field == completedAt && changes[status] != nil, !t.isEdited(old, field) && !isHeldByLinks(old, field):
			changes[field], inStep = value, append(inStep, field)
		default:
			t.kept = append(t.kept, field)
		}
	}
	stored, err := m.update(t, old, changes)
	if err != nil {
		return nil, err
	}
	for _, field := range inStep {
		t.now.Fields.set(field, fingerprint(record.Get(stored, field)))
	}
	return stored, nil
}

// isHeldByLinks keeps a task in its product when it was given an app or a sprint here, which a move would break.
func isHeldByLinks(task *model.Task, field string) bool {
	return field == kinds.Task.ProductID.String() && task.ProductID != nil && (task.MobileAppID != nil || task.SprintID != nil)
}

func (m *move) update(t *tracked, old *model.Task, changes record.Values) (*model.Task, error) {
	if len(changes) == 0 {
		return old, nil
	}
	for field, value := range changes {
		if fingerprint(value) == "" {
			changes[field] = nil
		}
	}
	changes[kinds.Task.String()+"_id"] = old.ID
	args, err := m.check(kinds.Task, schema.Update, changes)
	if err != nil {
		return nil, err
	}
	stored, err := m.tx.Records(kinds.Task.String()).Update(old, args)
	if err != nil {
		return nil, err
	}
	m.tx.Claim(kinds.Task.String(), old.ID)
	t.updated = t.updated || stored.RecordMeta().Version != old.Version
	return stored.(*model.Task), nil
}
