package operation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"gorm.io/gorm"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// persister is the one place that writes a record's row. It keeps the record's version, history and search entry in step.
type persister struct{ reader }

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
func (p persister) persist(old, now record.Record, why cause) error {
	fields := p.differing(old, now)
	if old != nil && len(fields) == 0 {
		return nil
	}
	meta := now.RecordMeta()
	meta.Version, meta.UpdatedAt = meta.Version+1, record.TimeOf(p.tx.Now)
	if err := foldNames(now, fields); err != nil {
		return err
	}
	action, err := history.Update, error(nil)
	if old == nil {
		action, err = history.Create, p.insertRow(now)
	} else {
		err = p.updateRow(now, fields)
	}
	if err != nil {
		return fmt.Errorf("write a %s: %w", p.Name, err)
	}
	links, err := p.relink(old, now, fields)
	if err != nil {
		return err
	}
	return p.wrote(action, old, now, fields, undo{Links: links, Cause: why})
}

func (p persister) insertRow(r record.Record) error {
	meta := r.RecordMeta()
	meta.WorkspaceID = p.tx.WorkspaceID()
	if meta.CreatedAt == "" {
		meta.CreatedAt = meta.UpdatedAt
	}
	if meta.ID == 0 && p.tx.DryRun {
		p.tx.lastDraft--
		meta.ID = p.tx.lastDraft
	}
	return p.tx.SQL().CreateChecked(p.Table, r, &meta.ID)
}

func (p persister) updateRow(r record.Record, fields []*schema.Field) error {
	columns := []string{schema.Version, "updated_at"}
	for _, f := range fields {
		if f.Storage == schema.Column {
			columns = append(columns, f.Name)
		}
		if f.Folded {
			columns = append(columns, f.FoldedColumn())
		}
	}
	p.tx.rewrites++
	return p.tx.SQL().UpdateChecked(p.Table, r, r.RecordMeta().ID, columns...)
}

// remove deletes one record that nothing refers to.
func (p persister) remove(r record.Record) error {
	for _, beforeDelete := range p.hooks.beforeDelete {
		if err := beforeDelete(p.tx, r); err != nil {
			return err
		}
	}
	fields := p.differing(nil, r)
	links, err := p.relink(r, nil, fields)
	if err != nil {
		return err
	}
	p.tx.rewrites++
	if err := p.tx.SQL().ORM().Delete(r).Error; err != nil {
		return fmt.Errorf("delete a %s: %w", p.Name, err)
	}
	return p.wrote(history.Delete, r, nil, fields, undo{links, r.RecordMeta().Version, r.RecordMeta().CreatedAt, asked})
}

// relink rewrites the join tables of the fields that are lists of names, and returns their former targets.
func (p persister) relink(old, now record.Record, fields []*schema.Field) (former map[string][]int64, err error) {
	for _, f := range fields {
		if f.Storage != schema.Names {
			continue
		}
		ref := p.RefOf(f)
		if old != nil {
			if former == nil {
				former = map[string][]int64{}
			}
			if former[f.Name], err = p.unlink(ref, old); err != nil {
				return nil, err
			}
		}
		if now != nil {
			if err := p.link(ref, now); err != nil {
				return nil, err
			}
		}
	}
	return former, nil
}

// joinRow is a row of any join table.
type joinRow struct{ RecordID, TargetID int64 }

var joinColumns = []string{"record_id", "target_id"}

func (p persister) unlink(ref *schema.Ref, r record.Record) (targets []int64, err error) {
	rows := p.tx.SQL().ORM().Table(ref.JoinTable).Where("record_id = ?", r.RecordMeta().ID).Session(&gorm.Session{})
	if err := rows.Pluck("target_id", &targets).Error; err != nil {
		return nil, err
	}
	return targets, rows.Delete(&joinRow{}).Error
}

func (p persister) link(ref *schema.Ref, r record.Record) error {
	targets := p.tx.reader(ref.TargetName)
	names, _ := record.Get(r, ref.Name).([]string)
	for _, name := range names {
		target, err := targets.byName(targets.TitleField, name)
		if err != nil {
			return err
		}
		if err := p.tx.SQL().InsertChecked(ref.JoinTable, joinColumns, []any{r.RecordMeta().ID, target.RecordMeta().ID}); err != nil {
			return err
		}
	}
	return nil
}

// wrote brings derived data, history, the search index and the transaction's own memory up to date with a write.
func (p persister) wrote(action string, old, now record.Record, fields []*schema.Field, more undo) error {
	subject := cmp.Or(now, old)
	if action != history.Create {
		p.tx.seen.forget(p.table)
	} else if p.tx.isLong && p.asTarget != nil {
		p.tx.seen.of(p.asTarget)[newestRecord{}] = now
	}
	p.tx.effects.note(recordKey{p.table, subject.RecordMeta().ID}, action, fields)
	for _, stored := range p.hooks.stored {
		if err := stored(p.tx, old, now); err != nil {
			return err
		}
	}
	entry := p.entryFor(subject, action)
	var problems [3]error
	if old != nil {
		entry.Old, problems[0] = encodeFields(old, fields)
	}
	if now != nil {
		entry.New, problems[1] = encodeFields(now, fields)
	}
	if more.Links != nil || more.Version != 0 || more.Cause != asked {
		entry.Undo, problems[2] = encode(more)
	}
	if err := errors.Join(problems[:]...); err != nil {
		return err
	}
	if err := p.tx.noteWrite(entry, old, now); err != nil {
		return err
	}
	if p.inTree() {
		return p.tx.trees.note(p.reader, old, now)
	}
	if old != nil && now != nil && !slices.ContainsFunc(fields, func(f *schema.Field) bool { return f.Search }) {
		return nil
	}
	return indexer(p).reindex(subject.RecordMeta().ID, old != nil, now)
}

func (t *table) entryFor(r record.Record, action string) history.Entry {
	return history.Entry{Kind: t.Name, Family: t.familyOf(r), RecordID: r.RecordMeta().ID, Title: t.linkTo(r).Title, Action: action}
}

func encode(value any) (string, error) {
	encoded, err := json.Marshal(value, json.Deterministic(true))
	return string(encoded), err
}

// encodeFields is encode of valuesOf, without the map.
func encodeFields(r record.Record, fields []*schema.Field) (_ string, err error) {
	sorted := append(make([]*schema.Field, 0, 32), fields...)
	slices.SortFunc(sorted, func(a, b *schema.Field) int { return cmp.Compare(a.Name, b.Name) })
	encoded := append(make([]byte, 0, 512), '{')
	for i, f := range sorted {
		if i > 0 {
			encoded = append(encoded, ',')
		}
		encoded = append(append(append(encoded, '"'), f.Name...), `":`...)
		switch value := valueOf(r, f).(type) {
		case string:
			encoded, err = jsontext.AppendQuote(encoded, value)
		case int64:
			encoded = strconv.AppendInt(encoded, value, 10)
		default:
			var text string
			text, err = encode(value)
			encoded = append(encoded, text...)
		}
		if err != nil {
			return "", err
		}
	}
	return string(append(encoded, '}')), nil
}

func valuesOf(r record.Record, fields []*schema.Field) record.Values {
	values := make(record.Values, len(fields))
	for _, f := range fields {
		values[f.Name] = valueOf(r, f)
	}
	return values
}

func valueOf(r record.Record, f *schema.Field) any {
	value := record.Get(r, f.Name)
	if value == nil && f.List > 0 {
		return []any{}
	}
	return value
}
