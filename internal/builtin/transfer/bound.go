package transfer

import (
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/sheet"
)

// BoundColumn is a column that gives a field.
type BoundColumn struct {
	Field    *schema.Field
	Index    int
	Quantity sheet.Quantity
}

// BoundColumns lists what Bind has found, for a Shortcut.
func (f *File) BoundColumns() []BoundColumn {
	return record.Map(f.columns, func(c column) BoundColumn { return BoundColumn{c.Field, c.index, c.quantity} })
}
