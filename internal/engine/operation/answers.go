package operation

import (
	"errors"

	"github.com/tidwall/gjson"
	"gorm.io/gorm"

	"github.com/project-apps/project-apps/internal/engine/schema"
)

// EraseAnswers empties those of the workspace's stored idempotent answers that shows picks. Their keys stay, so that
// a retry still does not write twice. The operation is nil if the spec no longer has it.
func EraseAnswers(tx *Tx, shows func(op *schema.Operation, answer gjson.Result) bool) (err error) {
	type key struct{ credential, operation, name string }
	stored := func() *gorm.DB {
		return tx.SQL().ORM().Model(&storedAnswer{}).Where("workspace_id = ?", tx.WorkspaceID())
	}
	rows, err := stored().Select("credential, operation, name, answer").Where("answer <> ''").Rows()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	var picked []key
	for rows.Next() {
		var k key
		var answer string
		if err := rows.Scan(&k.credential, &k.operation, &k.name, &answer); err != nil {
			return err
		}
		if shows(tx.Engine.Schema.Operation(k.operation), gjson.Parse(answer)) {
			picked = append(picked, k)
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	for _, k := range picked {
		// The hash goes too, since a short text could be guessed from it.
		one := stored().Where("credential = ? AND operation = ? AND name = ?", k.credential, k.operation, k.name)
		if err := one.Updates(map[string]any{"answer": "", "content_hash": ""}).Error; err != nil {
			return err
		}
	}
	return nil
}
