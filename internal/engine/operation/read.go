package operation

import (
	"cmp"
	"errors"
	"slices"

	"gorm.io/gorm"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// reader loads one resource's records from the caller's workspace. The types that write build on it.
type reader struct {
	*table
	tx *Tx
}

func (tx *Tx) reader(resource string) reader { return reader{tx.Engine.table(resource), tx} }

// budget bounds the text that one answer or batch holds in memory. It always has room for a first record.
type budget struct{ spent int }

func (b *budget) usedUp() bool { return b != nil && b.spent >= schema.MostAnswerBytes }

func (b *budget) spend(bytes int) {
	if b != nil {
		b.spent += bytes
	}
}

var errBudgetUsedUp = errors.New("no more records fit")

// load reads the records that meet a condition.
func (r reader) load(fields selection, where Condition) ([]record.Record, error) {
	return r.loadWithin(nil, fields, where)
}

// loadWithin is load that stops after the record which uses a budget up.
func (r reader) loadWithin(room *budget, fields selection, where Condition) ([]record.Record, error) {
	if err := r.relyOn(where); err != nil {
		return nil, err
	}
	return r.fetch(room, fields, where)
}

// fetch is loadWithin for records that the caller has said it relies on.
func (r reader) fetch(room *budget, fields selection, where Condition) ([]record.Record, error) {
	records, err := r.fetchAhead(room, fields, where)
	r.relyOnRecords(records)
	return records, err
}

// fetchAhead is fetch for records that may go unused. The caller must rely on each that it uses.
func (r reader) fetchAhead(room *budget, fields selection, where Condition) (records []record.Record, err error) {
	c, query := r.source(fields)
	args := append([]any{r.tx.WorkspaceID()}, where.Args...)
	err = c.Each(query+"t.workspace_id = ? AND "+where.String(), args, func(rows *store.Rows) error {
		cells, err := rows.Cells()
		if err != nil {
			return err
		}
		loaded, err := r.recordOf(fields.fields, cells, room)
		if records = append(records, loaded); err == nil && room.usedUp() {
			return errBudgetUsedUp
		}
		return err
	})
	if errors.Is(err, errBudgetUsedUp) {
		err = nil
	}
	return records, err
}

func (r reader) recordOf(fields []*schema.Field, cells []store.Cell, room *budget) (record.Record, error) {
	made := r.newRecord()
	made.RecordMeta().WorkspaceID = r.tx.WorkspaceID()
	texts := optionalTexts{}
	for i, f := range fields {
		cell := &cells[i]
		if cell.Kind == store.Null {
			continue
		}
		room.spend(len(cell.Text))
		if err := fill(made, f.Name, cell, &texts); err != nil {
			return nil, err
		}
		if f.Storage == schema.Names {
			names, _ := record.Get(made, f.Name).([]string)
			slices.Sort(names)
		}
	}
	return made, nil
}

// loadOne returns nil when no record meets the condition.
func (r reader) loadOne(where Condition) (found record.Record, err error) {
	records, err := r.load(r.whole, where)
	if len(records) > 0 {
		found = records[0]
	}
	return found, err
}

const (
	hasID   = "t.id = ?"
	hasSlug = "t.slug = ?"
)

func (r reader) byID(id int64) (record.Record, error) { return r.loadOne(Where(hasID, id)) }

// each goes through the records that meet a condition, a batch at a time. Visit may write.
func (r reader) each(where Condition, visit func(record.Record) error) error {
	const size = 500
	if err := r.relyOn(where); err != nil {
		return err
	}
	// A dry run's new records have negative ids.
	for after := int64(-1 << 62); ; {
		room := &budget{}
		batch, err := r.fetch(room, r.whole, where.And(Where("t.id > ?", after)).followedBy("ORDER BY t.id LIMIT ?", size))
		if err = cmp.Or(err, r.tx.Ctx.Err()); err != nil || len(batch) == 0 {
			return err
		}
		after = batch[len(batch)-1].RecordMeta().ID
		if err := each(batch, visit); err != nil || len(batch) < size && !room.usedUp() {
			return err
		}
	}
}

// query starts a GORM query on the workspace's rows.
func (r reader) query() *gorm.DB {
	return r.tx.SQL().ORM().Table(r.Table).Where("workspace_id = ?", r.tx.WorkspaceID())
}

func (r reader) loadChildren(parents []record.Record) error {
	for _, ref := range r.Children {
		childReader := r.tx.reader(ref.Source.Name)
		ofParents := Where(r.tx.SQL().In(column(ref.IDField()), record.IDs(parents)))
		children, err := childReader.load(childReader.whole, ofParents.followedBy(byPosition))
		if err != nil {
			return err
		}
		if err := childReader.loadChildren(children); err != nil {
			return err
		}
		byParent := map[int64][]record.Record{}
		for _, child := range children {
			id := record.Int(child, ref.IDField())
			byParent[id] = append(byParent[id], child)
		}
		for _, parent := range parents {
			record.SetChildren(parent, ref.ChildList, byParent[parent.RecordMeta().ID])
		}
	}
	return nil
}

const byPosition = "ORDER BY t.position, t.id"

func (r reader) show(view View, records ...record.Record) error {
	if len(records) == 0 {
		return nil
	}
	if view != Listed {
		if err := r.loadChildren(records); err != nil {
			return err
		}
	}
	return each(r.hooks.decorate, func(decorate func(*Tx, []record.Record, View) error) error { return decorate(r.tx, records, view) })
}
