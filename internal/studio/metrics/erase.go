package metrics

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/tidwall/gjson"
	"gorm.io/gorm"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/builtin/erase"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/record"
)

// EraseBatches removes the figures kept for reverting each batch that touched an erased source or row, or an erased
// product or app that is deleted. Such a batch can no longer be reverted.
func EraseBatches(e *erase.Erasure) error {
	rows, err := erasedRows(e)
	if err != nil {
		return err
	}
	batches := e.History(kinds.Source.String(), 0)
	batches.Action = batchAction
	mayBeInside := len(rows)+len(e.IDs(kinds.Product.String()))+len(e.IDs(kinds.App.String())) > 0
	for entry, err := range batches.All(e.Tx.SQL()) {
		touched := e.Covers(entry.Kind, entry.RecordID)
		if err == nil && !touched && mayBeInside {
			touched, err = batchTouches(e, entry, rows)
		}
		if err == nil && touched {
			if err = partsOf(e, entry).Delete(&undoPart{}).Error; err == nil {
				err = e.EraseEntry(entry)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func partsOf(e *erase.Erasure, entry history.Entry) *gorm.DB {
	return e.Tx.SQL().ORM().Model(&undoPart{}).Where("batch = ?", entry.Undo)
}

// erasedRows finds every key that the erased rows have had. A batch knows the rows that it created only by their keys.
func erasedRows(e *erase.Erasure) (map[key]bool, error) {
	keys := map[key]bool{}
	keyFields := []fmt.Stringer{kinds.Metric.SourceID, kinds.Metric.ProductID, kinds.Metric.MobileAppID, kinds.Metric.Date}
	for _, id := range e.IDs(kinds.Metric.String()) {
		row := &model.Metric{}
		note := func() { keys[keyOf(row)] = true }
		if live, err := kinds.Metric.Find(e.Tx, id, ""); err == nil {
			*row = *live
			note()
		} else if !fault.Is(err, fault.NotFound) {
			return nil, err
		}
		for entry, err := range e.History(kinds.Metric.String(), id).Before(e.Tx.SQL(), math.MaxInt64, history.NoLimit) {
			if err != nil {
				return nil, err
			}
			if entry.Old == "" {
				continue
			}
			for _, f := range keyFields {
				if was := gjson.Get(entry.Old, f.String()); was.Exists() {
					_ = record.Set(row, f.String(), nil) // so that decoding does not write into the live row
					err = cmp.Or(err, json.Unmarshal([]byte(was.Raw), row.Field(f.String())))
				}
			}
			if err != nil {
				return nil, err
			}
			note()
		}
	}
	return keys, nil
}

func batchTouches(e *erase.Erasure, entry history.Entry, rows map[key]bool) (bool, error) {
	var parts []int
	if err := partsOf(e, entry).Pluck("part", &parts).Error; err != nil {
		return false, err
	}
	isErased := func(change edit) bool {
		return rows[change.key] || e.CoversDeleted(change.key.Subject.Kind(), change.key.Subject.ID)
	}
	for _, number := range parts {
		if p, err := readPart(e.Tx, entry.Undo, number); err != nil || slices.ContainsFunc(p.edits, isErased) {
			return err == nil, err
		}
	}
	return false, nil
}
