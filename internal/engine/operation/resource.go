package operation

import (
	"fmt"

	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// Resource is Records with the model's own type. Rules reach it through gen/kinds, beside the resource's fields.
type Resource[M record.Record] string

// Kind is any Resource.
type Kind interface {
	fmt.Stringer
	TableName() string
}

// String is the resource's name.
func (r Resource[M]) String() string { return string(r) }

// TableName is the resource's table, for SQL of a rule's own.
func (Resource[M]) TableName() string {
	var none M
	return none.TableName()
}

// Find is Records.Find.
func (r Resource[M]) Find(tx *Tx, id int64, slug string) (M, error) {
	return one[M](tx.Records(string(r)).Find(id, slug))
}

// Get is Records.Get.
func (r Resource[M]) Get(tx *Tx, id int64, slug string) (M, error) {
	return one[M](tx.Records(string(r)).Get(id, slug))
}

// Select is Records.Select.
func (r Resource[M]) Select(tx *Tx, where Condition, limit int, order ...string) ([]M, error) {
	found, err := tx.Records(string(r)).Select(where, limit, order...)
	return record.As[M](found), err
}

// Rows is Records.Rows.
func (r Resource[M]) Rows(tx *Tx, where Condition, limit int, order ...string) ([]M, error) {
	found, err := tx.Records(string(r)).Rows(where, limit, order...)
	return record.As[M](found), err
}

// Each is Records.Each.
func (r Resource[M]) Each(tx *Tx, where Condition, visit func(M) error) error {
	return tx.Records(string(r)).Each(where, func(found record.Record) error { return visit(as[M](found)) })
}

// Show is Records.Show.
func (r Resource[M]) Show(tx *Tx, view View, records ...M) error {
	return tx.Records(string(r)).Show(view, record.Map(records, func(m M) record.Record { return m })...)
}

// Create stores a new record. The values pass the resource's rules, but not the checks on a caller's arguments.
func (r Resource[M]) Create(tx *Tx, values ...Value[M]) (M, error) {
	return r.CreateFrom(tx, argumentsOf(values))
}

// CreateFrom is Create with a caller's checked arguments.
func (r Resource[M]) CreateFrom(tx *Tx, args *wire.Object) (M, error) {
	return one[M](tx.Records(string(r)).Create(args))
}

// Update changes some fields, and returns the record as stored.
func (r Resource[M]) Update(tx *Tx, old M, values ...Value[M]) (M, error) {
	return one[M](tx.Records(string(r)).Update(old, argumentsOf(values)))
}

// Delete is Records.Delete.
func (r Resource[M]) Delete(tx *Tx, old M) error { return tx.Records(string(r)).Delete(old) }

// Stamp sets a read-only field that only keeps track of something. It is no edit, so the record keeps its
// version and gets no entry in history; the write's answer still counts it.
func (r Resource[M]) Stamp(tx *Tx, id int64, value Value[M]) error {
	r.Report(tx, id, history.Update, value.name)
	return tx.SQL().ORM().Table(tx.Engine.table(string(r)).Table).Where("id = ? AND workspace_id = ?", id, tx.WorkspaceID()).Update(value.name, value.value).Error
}

func one[M record.Record](r record.Record, err error) (M, error) { return as[M](r), err }
