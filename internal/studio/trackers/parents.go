package trackers

import (
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/record"
)

// parentLink is a task's parent as its row names it.
type parentLink struct {
	file *fileState
	name string
	// found is nil until the parent's row has been read.
	found *tracked
}

// placeParent gives a new task a parent that is there already. Any other link waits for the last row.
func (m *move) placeParent(f *fileState, it *item, t *tracked, values record.Values, isNew bool) {
	field := kinds.Task.ParentID.String()
	if t.parent = nil; it.parent == nil {
		return
	}
	if *it.parent == "" {
		values[field] = nil
		return
	}
	link := &parentLink{file: f, name: strings.Clone(*it.parent)}
	if link.found = m.amongRows(link); isNew && link.found != nil && link.found.hasTask() {
		values[field] = link.found.now.TaskID
	} else {
		t.parent = link
	}
}

func (t *tracked) hasTask() bool { return t.now.TaskID != 0 && !t.isDeleted }

func (m *move) amongRows(link *parentLink) *tracked {
	if link.file.parentByTitle {
		return link.file.byTitle[fingerprint(link.name)]
	}
	return m.byKey[link.file.itemKey(link.name)]
}

// linkParents tries twice, because a link may lead in a circle until a later one has been changed.
func (m *move) linkParents() error {
	for _, isLastTry := range []bool{false, true} {
		for _, t := range m.all {
			if t.parent == nil {
				continue
			}
			linked, err := m.linkParent(t)
			if err != nil && !fault.Is(err, fault.ValidationFailed) {
				return err
			}
			if linked {
				t.parent = nil
			} else if isLastTry {
				t.parent.file.NoPlace("parent", t.parent.name, "")
			}
		}
	}
	return nil
}

func (m *move) linkParent(t *tracked) (linked bool, err error) {
	link := t.parent
	if link.found == nil {
		link.found = m.amongRows(link)
	}
	if link.found == nil && !link.file.parentByTitle { // an earlier import may have brought it
		if link.found, _, err = m.find(link.file.format, link.name); err != nil {
			return false, err
		}
	}
	if link.found == nil || !link.found.hasTask() {
		return false, m.tx.Ctx.Err()
	}
	task, err := kinds.Task.Get(m.tx, t.now.TaskID, "")
	if err != nil {
		return false, err
	}
	values := record.Values{kinds.Task.ParentID.String(): link.found.now.TaskID}
	if link.file.parentByTitle && task.ProductID == nil && link.found.product != 0 && t.created {
		values[kinds.Task.ProductID.String()] = link.found.product
		t.now.Fields.set(projectMark, "")
	}
	_, err = m.merge(t, task, values)
	return err == nil, err
}
