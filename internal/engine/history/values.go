package history

import (
	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/engine/schema"
)

// ValueOf reads a field from an entry's Old or New, and says under which key it is: the field may have been renamed since.
func ValueOf(values string, f *schema.Field) (key string, value gjson.Result) {
	if value = gjson.Get(values, f.Name); value.Exists() || f.RenamedFrom == "" {
		return f.Name, value
	}
	return f.RenamedFrom, gjson.Get(values, f.RenamedFrom)
}

// WithValue gives an entry's Old or New another value, as JSON, for a key that it has.
func WithValue(values, key, value string) string {
	was := gjson.Get(values, key)
	if !was.Exists() {
		return values
	}
	return values[:was.Index] + value + values[was.Index+len(was.Raw):]
}
