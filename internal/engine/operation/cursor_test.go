package operation

import (
	"encoding/base64"
	"fmt"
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
	for _, o := range orders {
		for _, value := range []string{"", `,"2027-01-05"`, ",null"} {
			f.Add(base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "[7,%q%s]", cursors{order: o}.fingerprint(), value)))
		}
	}
	f.Add("not a cursor")
	f.Fuzz(func(t *testing.T, cursor string) {
		for _, o := range orders {
			stretches, err := cursors{order: o}.stretchesAfter(cursor)
			if refused := fault.Is(err, fault.InvalidArgument); refused == (len(stretches) > 0) {
				t.Errorf("%q gave %d stretches and %v", cursor, len(stretches), err)
			}
		}
	})
}
