package trackers

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/builtin/erase"
	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// mark is what one import left in a task. It holds fingerprints and no text. An import adds a mark and never changes
// one, so that the earlier mark counts again when the import is reverted.
type mark struct {
	WorkspaceID int64
	// Item is the fingerprint of the tracker and the key.
	Item     string
	Revision int64
	// ChangeID is 0 for an import that changed no record.
	ChangeID int64
	TaskID   int64
	// Fields has each field's value as the last import that set it left it.
	Fields   fieldMarks    `gorm:"serializer:json"`
	Comments []commentMark `gorm:"serializer:json"`
}

func (mark) TableName() string { return "tracker_marks" }

type commentMark struct {
	ID int64 `json:"id"`
	// Text is the fingerprint of the author and the body, and Origin that of the author and the time.
	Text   string `json:"text"`
	Origin string `json:"origin"`
}

// summary is the same for marks that say the same.
func (m *mark) summary() string { return fingerprint(fmt.Sprint(m.TaskID, " ", m.Fields, m.Comments)) }

// fingerprint is "" for an empty value. Names in a list count in any order and letter case.
func fingerprint(value any) string {
	var text string
	switch value := value.(type) {
	case nil:
	case []string:
		text = strings.Join(slices.Compact(slices.Sorted(slices.Values(record.Map(value, naming.Fold)))), "\x00")
	default:
		text = fmt.Sprint(value)
	}
	if text == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:12])
}

// marks reads and adds a workspace's marks.
type marks struct {
	tx *operation.Tx
	// reverted remembers the answer for each change.
	reverted map[int64]bool
	count    int64
}

// marksOf lets a long import read marks before it has its lock. Only an erasure changes one, so their number tells of any others.
func marksOf(tx *operation.Tx) (marks, error) {
	count, err := operation.Unchanging(tx, func(c *store.Conn) (count int64, err error) {
		err = c.ORM().Model(&mark{}).Where("workspace_id = ?", tx.WorkspaceID()).Count(&count).Error
		return count, err
	})
	return marks{tx, map[int64]bool{}, count}, err
}

// last is the newest mark that counts, or one with no task. Its revision is the highest of all the item's marks.
func (ms marks) last(item string) (last mark, err error) {
	if ms.count == 0 {
		return mark{WorkspaceID: ms.tx.WorkspaceID(), Item: item}, nil
	}
	var all []mark
	if err := ms.tx.SQL().Snapshot().ORM().Order("revision").Find(&all, "workspace_id = ? AND item = ?", ms.tx.WorkspaceID(), item).Error; err != nil {
		return last, err
	}
	// Once the import that made a task is reverted, no later mark of that task counts either.
	unmade := map[int64]bool{}
	for _, m := range all {
		reverted, err := ms.isReverted(m.ChangeID)
		if err != nil {
			return last, err
		}
		if _, seen := unmade[m.TaskID]; !seen {
			unmade[m.TaskID] = reverted
		}
		if !reverted && !unmade[m.TaskID] {
			last = m
		}
		last.Revision = m.Revision
	}
	last.WorkspaceID, last.Item = ms.tx.WorkspaceID(), item
	return last, nil
}

func (ms marks) isReverted(changeID int64) (bool, error) {
	reverted, known := ms.reverted[changeID]
	if known || changeID == 0 {
		return reverted, nil
	}
	by, err := operation.Unchanging(ms.tx, func(c *store.Conn) (int64, error) { return history.RevertedBy(c, changeID) })
	ms.reverted[changeID] = by != 0
	return by != 0, err
}

func (ms marks) add(added []*mark) error {
	slices.SortFunc(added, func(a, b *mark) int { return strings.Compare(a.Item, b.Item) }) // the order of the table's key
	columns := []string{"workspace_id", "item", "revision", "task_id", "fields", "comments"}
	return ms.tx.InsertForChange(mark{}.TableName(), columns, len(added), func(i int) []any {
		m := added[i]
		fields, _ := json.Marshal(m.Fields) // texts and numbers always encode
		comments, _ := json.Marshal(record.NeverNil(m.Comments))
		return []any{m.WorkspaceID, m.Item, m.Revision + 1, m.TaskID, string(fields), string(comments)}
	})
}

// EraseMarks forgets an erased task that was deleted, and the earlier values of a live one.
func EraseMarks(e *erase.Erasure) error {
	kind := kinds.Task.String()
	for _, id := range e.IDs(kind) {
		ofTask := e.Tx.SQL().ORM().Table(mark{}.TableName()).Where("workspace_id = ? AND task_id = ?", e.Tx.WorkspaceID(), id)
		if e.CoversDeleted(kind, id) {
			ofTask = ofTask.Delete(nil)
		} else {
			ofTask = ofTask.Update("fields", "{}")
		}
		if ofTask.Error != nil {
			return ofTask.Error
		}
	}
	return nil
}
