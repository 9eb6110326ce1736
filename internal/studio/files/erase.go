package files

import (
	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/builtin/erase"
	"github.com/project-apps/project-apps/internal/engine/history"
)

// EraseContent removes the content of erased files, unless a live file has it or a revert could still bring back one that has.
func EraseContent(e *erase.Erasure) error {
	kind, checksumField := kinds.File.String(), kinds.File.Checksum.String()
	if len(e.IDs(kind)) == 0 {
		return nil
	}
	deletions, released, kept := e.History(kind, 0), map[string]bool{}, map[string]bool{}
	deletions.Action = history.Delete
	for entry, err := range deletions.All(e.Tx.SQL()) {
		if err != nil {
			return err
		}
		if checksum := gjson.Get(entry.Old, checksumField).Str; e.Covers(kind, entry.RecordID) {
			released[checksum] = true
		} else {
			kept[checksum] = true
		}
	}
	for checksum := range released {
		live, err := kinds.File.Select(e.Tx, kinds.File.Checksum.Is(checksum), 1)
		if err == nil && len(live) == 0 && !kept[checksum] {
			err = e.Tx.SQL().ORM().Table("file_parts").Where("workspace_id = ? AND checksum = ?", e.Tx.WorkspaceID(), checksum).Delete(nil).Error
		}
		if err != nil {
			return err
		}
	}
	return nil
}
