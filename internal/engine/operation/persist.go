package operation

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// Every record is written by persist or remove, which keep its version, history and search entry in step.

// undo is what reverting needs beyond the values that history shows.
type undo struct {
	// Links has the former targets of each list of names, by id, since they may be renamed.
	Links     map[string][]int64 `json:"links,omitempty"`
	Version   int64              `json:"version,omitempty"`
	CreatedAt record.Time        `json:"created_at,omitempty"`
	Cause     cause              `json:"cause,omitempty"`
}

// cause says whether a write was asked for, or only follows from another: a link that follows its leader,
// or a position that makes room. Side effects never stand in a revert's way.
type cause string

const (
	asked      cause = ""
	sideEffect cause = "side-effect"
)

// persist inserts a record when old is nil, and otherwise updates the fields that differ, if any do.
func (tx *Tx) persist(t *table, old, now record.Record, why cause) error {
	fields := t.differing(old, now)
	if old != nil && len(fields) == 0 {
		return nil
	}
	meta := now.Base()
	meta.Version, meta.UpdatedAt = meta.Version+1, record.TimeOf(tx.Now)
	action, err := history.Update, error(nil)
	if old == nil {
		action, err = history.Create, tx.insertRow(t, now)
	} else {
		err = tx.updateRow(now, fields)
	}
	if err != nil {
		return fmt.Errorf("write a %s: %w", t.Name, err)
	}
	links, err := tx.relink(t, old, now, fields)
	if err != nil {
		return err
	}
	return tx.wrote(t, action, old, now, fields, undo{Links: links, Cause: why})
}

func (tx *Tx) insertRow(t *table, r record.Record) (err error) {
	meta := r.Base()
	meta.WorkspaceID = tx.WorkspaceID()
	if meta.CreatedAt == "" {
		meta.CreatedAt = meta.UpdatedAt
	}
	if meta.ID == 0 && tx.DryRun {
		tx.lastDraft--
		meta.ID = tx.lastDraft
	}
	if meta.ID != 0 {
		return tx.SQL().ORM().Create(r).Error
	}
	meta.ID, err = t.inserter.Insert(tx.SQL(), r)
	return err
}

func (tx *Tx) updateRow(r record.Record, fields []*schema.Field) error {
	columns := []string{schema.Version, "updated_at"}
	for _, f := range fields {
		if f.Storage == schema.Column {
			columns = append(columns, f.Name)
		}
	}
	return tx.SQL().ORM().Model(r).Select(columns).Updates(r).Error
}

// remove deletes one record that nothing refers to.
func (tx *Tx) remove(t *table, r record.Record) error {
	for _, rules := range t.rules {
		if rules.BeforeDelete != nil {
			if err := rules.BeforeDelete(tx, r); err != nil {
				return err
			}
		}
	}
	fields := t.differing(nil, r)
	links, err := tx.relink(t, r, nil, fields)
	if err != nil {
		return err
	}
	if err := tx.SQL().ORM().Delete(r).Error; err != nil {
		return fmt.Errorf("delete a %s: %w", t.Name, err)
	}
	return tx.wrote(t, history.Delete, r, nil, fields, undo{links, r.Base().Version, r.Base().CreatedAt, asked})
}

// relink rewrites the join tables of the fields that are lists of names, and returns their former targets.
func (tx *Tx) relink(t *table, old, now record.Record, fields []*schema.Field) (former map[string][]int64, err error) {
	for _, f := range fields {
		if f.Storage != schema.Names {
			continue
		}
		ref := t.RefOf(f)
		if old != nil {
			if former == nil {
				former = map[string][]int64{}
			}
			query := fmt.Sprintf("DELETE FROM %q WHERE record_id = ? RETURNING target_id", ref.JoinTable)
			if former[f.Name], err = store.Column[int64](tx.SQL(), query, old.Base().ID); err != nil {
				return nil, err
			}
		}
		if now != nil {
			if err := tx.link(ref, now); err != nil {
				return nil, err
			}
		}
	}
	return former, nil
}

func (tx *Tx) link(ref *schema.Ref, r record.Record) error {
	targets := tx.Engine.table(ref.TargetName)
	names, _ := record.Get(r, ref.Name).([]string)
	for _, name := range names {
		target, err := tx.findByName(targets, targets.TitleField, name)
		if err != nil {
			return err
		}
		if _, err := tx.SQL().Exec(fmt.Sprintf("INSERT INTO %q (record_id, target_id) VALUES (?, ?)", ref.JoinTable), r.Base().ID, target.Base().ID); err != nil {
			return err
		}
	}
	return nil
}

// wrote brings history, the search index and this transaction's own memory up to date with a write.
func (tx *Tx) wrote(t *table, action string, old, now record.Record, fields []*schema.Field, more undo) error {
	subject := now
	if now == nil {
		subject = old
	}
	tx.forget(t, action)
	for _, rules := range t.rules {
		if rules.Stored != nil {
			if err := rules.Stored(tx, old, now); err != nil {
				return err
			}
		}
	}
	entry := history.Entry{Kind: t.Name, Family: t.familyOf(subject), RecordID: subject.Base().ID, Title: tx.Engine.LinkTo(subject).Title, Action: action}
	var problems [3]error
	if old != nil {
		entry.Old, problems[0] = encode(valuesOf(old, fields))
	}
	if now != nil {
		entry.New, problems[1] = encode(valuesOf(now, fields))
	}
	if more.Links != nil || more.Version != 0 || more.Cause != asked {
		entry.Undo, problems[2] = encode(more)
	}
	if err := errors.Join(problems[:]...); err != nil {
		return err
	}
	if err := tx.Note(entry); err != nil {
		return err
	}
	if t.Parent != nil || len(t.Children) > 0 {
		return tx.noteTreeChange(t, old, now)
	}
	if old != nil && now != nil && !slices.ContainsFunc(fields, func(f *schema.Field) bool { return f.Search }) {
		return nil
	}
	return tx.reindex(t, subject.Base().ID, old != nil, now)
}

// forget drops what this transaction remembers of a table, and of the records that show its slugs or names.
func (tx *Tx) forget(t *table, action string) {
	if action == history.Create {
		return
	}
	maps.DeleteFunc(tx.targets, func(remembered *table, _ map[any]record.Record) bool {
		return remembered.Resource == t.Resource || slices.ContainsFunc(t.Referrers, func(ref *schema.Ref) bool { return ref.Source == remembered.Resource })
	})
}

func encode(value any) (string, error) {
	encoded, err := json.Marshal(value, json.Deterministic(true))
	return string(encoded), err
}

// differing lists the content fields that differ. With no old record, it lists those that have a value.
func (t *table) differing(old, now record.Record) (fields []*schema.Field) {
	for _, f := range t.content {
		var before any
		if old != nil {
			before = record.Get(old, f.Name)
		}
		if !record.Equal(before, record.Get(now, f.Name)) {
			fields = append(fields, f)
		}
	}
	return fields
}

func valuesOf(r record.Record, fields []*schema.Field) record.Values {
	values := make(record.Values, len(fields))
	for _, f := range fields {
		if values[f.Name] = record.Get(r, f.Name); f.List > 0 && values[f.Name] == nil {
			values[f.Name] = []any{}
		}
	}
	return values
}
