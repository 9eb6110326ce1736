package operation

import (
	"testing"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

func FuzzCursor(f *testing.F) {
	orders := []order{
		{descending: true},
		{name: "due_at", field: &schema.Field{Name: "due_at", Type: schema.Date, Nullable: true}},
		{name: "-name", field: &schema.Field{Name: "name", Type: schema.String}, descending: true},
	}
	f.Add("WzcsIiJd")
	f.Add("WzcsImR1ZV9hdCIsIjIwMjctMDEtMDUiXQ")
	f.Add("WzcsImR1ZV9hdCIsbnVsbF0")
	f.Add("not a cursor")
	f.Fuzz(func(t *testing.T, cursor string) {
		for _, o := range orders {
			stretches, err := o.stretchesAfter(cursor)
			if refused := fault.Is(err, fault.InvalidArgument); refused == (len(stretches) > 0) {
				t.Errorf("%q gave %d stretches and %v", cursor, len(stretches), err)
			}
		}
	})
}
