package operation

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// order is how a list is sorted: by a field, empty values last, and then by id.
type order struct {
	name       string
	field      *schema.Field // nil for the id alone
	descending bool
}

func orderOf(t *table, sort string) order {
	const newestFirst = "-created_at"
	if sort == newestFirst {
		sort = ""
	}
	name, descending := strings.CutPrefix(sort, "-")
	// Records are made in the order of their ids.
	if name == "" || name == "created_at" {
		return order{name: sort, descending: sort == ""}
	}
	return order{sort, t.Record.Field(name), descending}
}

// sortValue is a value as its field's SortExpression gives it.
func sortValue(f *schema.Field, value any) any {
	text, isText := value.(string)
	switch {
	case isText && len(f.Rank) > 0:
		return slices.Index(f.Rank, text)
	case isText && f.Type == schema.String:
		// Both databases lower only ASCII here.
		return strings.Map(func(r rune) rune {
			if r >= 'A' && r <= 'Z' {
				return r + 'a' - 'A'
			}
			return r
		}, text)
	}
	return value
}

// cursorAt holds the sort values of the last row sent, so that no later write can shift the next page.
func (o order) cursorAt(last record.Record) string {
	position := []any{last.Base().ID, o.name}
	if o.field != nil {
		position = append(position, record.Get(last, o.field.Name))
	}
	encoded, _ := json.Marshal(position) // plain values always encode
	return base64.RawURLEncoding.EncodeToString(encoded)
}

// BrokenCursor is the error for a cursor that this list did not give out.
func BrokenCursor() *fault.Error {
	return fault.New(fault.InvalidArgument, "The cursor is not one that this list gave out.",
		"Pass the last page's cursor exactly as it came, with the same sort; or leave cursor out to start again.").At("$.cursor")
}

func (o order) decodeCursor(cursor string) (id int64, value any, err error) {
	encoded, _ := base64.RawURLEncoding.DecodeString(cursor) // what does not decode does not parse either
	parsed, _ := wire.Parse(encoded)
	position, _ := parsed.([]any)
	fields := []*schema.Field{{Name: "id", Type: schema.Int}, {Name: "sort", Type: schema.Enum, Enum: []string{o.name}}}
	if o.field != nil {
		fields = append(fields, o.field)
	}
	if len(position) != len(fields) {
		return 0, nil, BrokenCursor()
	}
	for i, f := range fields {
		if position[i] == nil && f.Nullable {
			return id, nil, nil
		}
		if value, err = wire.Read(f, position[i]); err != nil {
			return 0, nil, BrokenCursor()
		}
		if i == 0 {
			id, _ = value.(int64)
		}
	}
	return id, value, nil
}

// stretchesAfter splits what follows a cursor into stretches that an index can each serve directly:
// the rest of the rows with the same value, those with further values, and those with none.
func (o order) stretchesAfter(cursor string) ([]conditions, error) {
	direction, beyond := "", " > ?"
	if o.descending {
		direction, beyond = " DESC", " < ?"
	}
	byID := " ORDER BY t.id" + direction
	var id int64
	var value any
	if cursor != "" {
		var err error
		if id, value, err = o.decodeCursor(cursor); err != nil {
			return nil, err
		}
	}
	if o.field == nil && cursor == "" {
		return []conditions{{text: "TRUE" + byID}}, nil
	} else if o.field == nil {
		return []conditions{{"t.id" + beyond + byID, []any{id}}}, nil
	}
	key := o.field.SortExpression()
	byKey := " ORDER BY " + key + direction + ", t.id" + direction
	var stretches []conditions
	switch {
	case cursor == "":
		stretches = []conditions{{text: key + " IS NOT NULL" + byKey}}
	case value == nil:
		return []conditions{{key + " IS NULL AND t.id" + beyond + byID, []any{id}}}, nil
	default:
		value = sortValue(o.field, value)
		stretches = []conditions{{key + " = ? AND t.id" + beyond + byID, []any{value, id}}, {key + beyond + byKey, []any{value}}}
	}
	if o.field.Nullable {
		stretches = append(stretches, conditions{text: key + " IS NULL" + byID})
	}
	return stretches, nil
}
