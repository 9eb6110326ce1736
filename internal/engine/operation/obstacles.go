package operation

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// conflict is a reason why an entry cannot be undone. asConflict gives it its hint.
func conflict(format string, args ...any) error {
	return fault.New(fault.Conflict, fmt.Sprintf(format, args...), "")
}

func undoOf(entry history.Entry) (more undo) {
	_ = json.Unmarshal([]byte(entry.Undo), &more) // most entries have none
	return more
}

// decodeValues reads an entry's values into a record, and lists the fields among them that still exist.
func decodeValues(t *table, values string) (record.Record, []*schema.Field, error) {
	var present map[string]json.RawMessage
	if err := json.Unmarshal([]byte(cmp.Or(values, "{}")), &present); err != nil {
		return nil, nil, err
	}
	r := t.newRecord()
	var fields []*schema.Field
	for _, f := range t.content {
		value, there := present[f.Name]
		if !there {
			value, there = present[f.RenamedFrom]
		}
		if !there || f.Storage == schema.RefSlug {
			continue
		}
		if err := json.Unmarshal(value, r.Field(f.Name)); err != nil {
			return nil, nil, err
		}
		fields = append(fields, f)
	}
	return r, fields, nil
}

// refuseObstacles lets an entry be undone only if nothing that still stands has changed its fields since.
// A creation's fields are all of them.
func (r *reverter) refuseObstacles(t *table, entry history.Entry, current record.Record) error {
	link := Link{Kind: entry.Kind, ID: entry.RecordID, Title: entry.Title}
	switch {
	case entry.Action == history.Delete && current != nil:
		return conflict("The %s exists again.", link)
	case entry.Action == history.Delete:
		return nil
	case current == nil:
		return conflict("The %s has been deleted since.", link)
	}
	written, fields, err := decodeValues(t, entry.New)
	if err != nil {
		return err
	}
	guarded := func(f *schema.Field) bool {
		if entry.Action == history.Create {
			return f.Storage != schema.RefSlug && !f.ReadOnly && f.Name != schema.Position
		}
		return slices.Contains(fields, f)
	}
	if err := r.refuseLaterEntries(t, entry, link, guarded); err != nil {
		return err
	}
	// Some writes, such as an import of metrics, have no entry for each record.
	for _, f := range t.content {
		derived := f.Storage == schema.Names || f.Name == schema.Position || f.Storage == schema.Column && f.Ref != "" && len(t.RefOf(f).Follows) > 0
		was := record.Get(written, f.Name)
		if !slices.Contains(fields, f) {
			was = t.defaults[f.Name] // the spec has gained the field since, or it was empty
		}
		if guarded(f) && !derived && !record.Equal(was, record.Get(current, f.Name)) {
			return conflict("The %s of the %s has changed since.", f.Name, link)
		}
	}
	return nil
}

func (r *reverter) refuseLaterEntries(t *table, entry history.Entry, link Link, guarded func(*schema.Field) bool) error {
	later, err := history.After(r.SQL(), entry)
	if err != nil {
		return err
	}
	// A revert of a later change only cancels it, and Stands accounts for the two.
	cancelling := map[int64]bool{}
	for _, other := range later {
		cancelling[other.RevertedBy] = true
	}
	for _, other := range later {
		own := other.ChangeID == r.changeID || slices.Contains(r.changeIDs, other.ChangeID)
		if own || other.Action != history.Update || cancelling[other.ChangeID] || undoOf(other).Cause == sideEffect && undoOf(entry).Cause == asked {
			continue
		}
		_, changed, err := decodeValues(t, other.New)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(changed, guarded)
		if at < 0 {
			continue
		}
		if stands, err := history.Stands(r.SQL(), other); err != nil {
			return err
		} else if stands {
			return conflict("Change %d has changed %s of the %s since.", other.ChangeID, changed[at].Name, link)
		}
	}
	return nil
}
