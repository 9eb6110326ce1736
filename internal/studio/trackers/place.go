package trackers

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/builtin/transfer"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// projectMark is kept among a mark's fields. It is the fingerprint of the project that was last given a place.
const projectMark = "project"

// valuesOf says what an item asks of its task, by field. A field that it says nothing about is absent.
func (m *move) valuesOf(f *fileState, it *item, t *tracked, old *model.Task) (record.Values, error) {
	task := kinds.Task
	values := record.Values{task.Title.String(): cmp.Or(it.title, it.key)}
	for field, text := range map[string]*string{task.Description.String(): it.description, task.DueAt.String(): it.due} {
		if text != nil {
			values[field] = orNil(*text)
		}
	}
	if it.estimate != nil {
		if values[task.Estimate.String()] = nil; *it.estimate != "" {
			values[task.Estimate.String()], _ = strconv.ParseFloat(*it.estimate, 64) // one that is out of range is refused as infinite
		}
	}
	placeStatus(f, it, values)
	if it.priority != nil {
		priority := meaningOf(*it.priority, priorityWords)
		if values[task.Priority.String()] = cmp.Or(priority, model.TaskPriorityNormal); priority == "" && *it.priority != "" {
			f.NoPlace(task.Priority.String(), *it.priority, model.TaskPriorityNormal)
		}
	}
	return values, cmp.Or(m.placeProduct(f, it, t, values), m.placeLabels(f, it, values), placePeople(f, it, old, values))
}

func orNil(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func placeStatus(f *fileState, it *item, values record.Values) {
	if it.status == "" {
		return
	}
	if values[kinds.Task.Status.String()] = it.status; it.ownStatus != "" && usualStatus(it.ownStatus) != it.status {
		f.NoPlace(kinds.Task.Status.String(), it.ownStatus, it.status)
	}
	switch field := kinds.Task.CompletedAt.String(); {
	case it.status != model.TaskStatusDone, it.completed.IsZero():
	case it.completed.After(f.Tx.Now.Add(24 * time.Hour)):
		f.NoPlace(field, it.completed.Format(time.DateOnly), "")
	default:
		values[field] = string(record.TimeOf(it.completed))
	}
}

// leavesOut reports whether an item's project is unknown and the options say to skip it.
func (m *move) leavesOut(f *fileState, it *item) (bool, error) {
	if !f.Options.SkipUnknown || m.chosenProduct != 0 || len(record.OrZero(it.projects)) == 0 {
		return false, nil
	}
	product, err := m.findProduct(*it.projects)
	if product == nil && err == nil {
		f.NoPlace(kinds.Product.String(), (*it.projects)[0], "")
		f.NoteCount(lang.M("Rows left out because their project is no product here"), 1)
	}
	return product == nil, err
}

func (m *move) findProduct(names []string) (product *transfer.Target, err error) {
	for _, name := range names {
		if product, err = m.products.Find(name); product != nil || err != nil {
			break
		}
	}
	return product, err
}

// placeProduct leaves a task where an earlier import put it until its project changes, since that import may have chosen
// the product, or the product may have been renamed.
func (m *move) placeProduct(f *fileState, it *item, t *tracked, values record.Values) (err error) {
	field, projects := kinds.Task.ProductID.String(), record.OrZero(it.projects)
	placed, wasPlaced := t.now.Fields.get(projectMark)
	var product *transfer.Target
	t.staysPut = false
	switch {
	case m.chosenProduct != 0:
		product = &transfer.Target{ID: m.chosenProduct}
	case it.projects == nil:
		return nil
	case wasPlaced && placed == fingerprint(projects):
		t.staysPut = true
		return nil
	case len(projects) == 0:
		values[field] = nil
		if parent := f.byTitle[fingerprint(record.OrZero(it.parent))]; parent != nil && parent.product != 0 {
			product = &transfer.Target{ID: parent.product}
		}
	default:
		if product, err = m.findProduct(projects); product == nil && err == nil && f.Options.CreateMissing {
			product, err = m.products.Ensure(projects[0], func(*schema.Ref) string { return it.team })
		}
		if product == nil && err == nil {
			f.NoPlace(kinds.Product.String(), projects[0], "")
			m.lacksRecords = true
		}
	}
	if product != nil {
		values[field] = product.ID
		t.now.Fields.set(projectMark, fingerprint(projects))
	} else {
		t.now.Fields.forget(projectMark)
	}
	return err
}

func (m *move) placeLabels(f *fileState, it *item, values record.Values) error {
	if it.labels == nil {
		return nil
	}
	tags := []string{}
	for _, label := range *it.labels {
		tag, err := m.tags.Find(label)
		if tag == nil && err == nil && f.Options.CreateMissing {
			tag, err = m.tags.Ensure(label, nil)
		}
		switch {
		case err != nil:
			return err
		case tag == nil:
			f.NoPlace(kinds.Tag.String(), label, "")
			m.lacksRecords = true
		case !slices.Contains(tags, tag.Title):
			tags = append(tags, tag.Title)
		}
	}
	values[kinds.Task.Tags.String()] = tags
	return nil
}

// placePeople makes the first member the assignee, and keeps everyone else as the owner.
func placePeople(f *fileState, it *item, old *model.Task, values record.Values) error {
	if it.people == nil {
		return nil
	}
	var assignee string
	var others []string
	for _, names := range *it.people {
		email, err := memberAmong(f, names, record.OrZero(record.OrZero(old).Assignee))
		if err != nil {
			return err
		}
		if email != "" && assignee == "" {
			assignee = email
			continue
		}
		name := names[len(names)-1]
		f.NoPlace(kinds.Task.Assignee.String(), name, kinds.Task.Owner.String())
		if strings.EqualFold(name, schema.Me) {
			name = operation.OutsideAuthor(name, f.label)
		}
		others = append(others, name)
	}
	values[kinds.Task.Assignee.String()], values[kinds.Task.Owner.String()] = orNil(assignee), orNil(strings.Join(others, ", "))
	return nil
}

// memberAmong also takes the present assignee, who may have left since.
func memberAmong(f *fileState, names []string, present string) (string, error) {
	for _, name := range names {
		if strings.EqualFold(name, present) {
			return present, nil
		}
		if email, err := f.Member(name); email != "" || err != nil {
			return email, err
		}
	}
	return "", nil
}
