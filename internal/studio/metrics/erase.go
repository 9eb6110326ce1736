package metrics

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"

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
	ofReports, err := eraseShares(e, rows)
	if err != nil {
		return err
	}
	batches := e.History(kinds.Source.String(), 0)
	batches.Action = batchAction
	mayBeInside := len(rows.ids) > 0 || e.CoversAnyDeleted(kinds.Product.String()) || e.CoversAnyDeleted(kinds.App.String())
	for entry, err := range batches.Before(e.Tx.SQL(), math.MaxInt64, history.NoLimit) {
		batch, ofShares := batchOfShares(entry.Undo)
		touched := e.Covers(entry.Kind, entry.RecordID) || ofShares && ofReports[batch]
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

// traces are how a batch may know the erased rows: by id or, for the rows that it created, only by key.
type traces struct {
	ids map[int64]bool
	// heldUntil has the last entry of history at which one of the rows had a key. A later batch wrote another row there.
	heldUntil map[key]int64
}

func (t traces) hold(k key, until int64) { t.heldUntil[k] = max(t.heldUntil[k], until) }

// includes must be given the batches newest first, since the one that deleted a row may be all that has its key.
func (t traces) includes(change edit, entryID int64) bool {
	if t.ids[cmp.Or(change.old, change.now).id] {
		t.hold(change.key, entryID)
	}
	return entryID <= t.heldUntil[change.key]
}

func erasedRows(e *erase.Erasure) (traces, error) {
	found := traces{map[int64]bool{}, map[key]int64{}}
	keyFields := []fmt.Stringer{kinds.Metric.SourceID, kinds.Metric.ProductID, kinds.Metric.MobileAppID, kinds.Metric.Date}
	for _, id := range e.IDs(kinds.Metric.String()) {
		found.ids[id] = true
		row := &model.Metric{}
		if live, err := kinds.Metric.Find(e.Tx, id, ""); err == nil {
			*row = *live
			found.hold(keyOf(row), math.MaxInt64)
		} else if !fault.Is(err, fault.NotFound) {
			return found, err
		}
		for entry, err := range e.History(kinds.Metric.String(), id).Before(e.Tx.SQL(), math.MaxInt64, history.NoLimit) {
			if err != nil {
				return found, err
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
				return found, err
			}
			if row.Date != "" && row.SourceID != 0 && (row.ProductID != nil || row.MobileAppID != nil) {
				found.hold(keyOf(row), entry.ID)
			}
		}
	}
	return found, nil
}

func batchTouches(e *erase.Erasure, entry history.Entry, rows traces) (touches bool, err error) {
	var parts []int
	if err := partsOf(e, entry).Pluck("part", &parts).Error; err != nil {
		return false, err
	}
	mayTouch := func(s Stream) bool { return len(rows.ids) > 0 || e.CoversDeleted(s.Subject.Kind(), s.Subject.ID) }
	for _, number := range parts {
		edits, err := readPart(e.Tx, entry.Undo, number, mayTouch)
		if err != nil {
			return false, err
		}
		for _, change := range edits {
			touches = rows.includes(change, entry.ID) || touches || e.CoversDeleted(change.key.Subject.Kind(), change.key.Subject.ID)
		}
	}
	return touches, nil
}
