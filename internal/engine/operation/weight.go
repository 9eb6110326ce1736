package operation

import (
	"reflect"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/record"
)

// weight is about how much JSON a record takes, without its children.
type weight struct{ bytes, values int }

func (w *weight) add(other weight, times int) {
	w.bytes, w.values = w.bytes+times*other.bytes, w.values+times*other.values
}

// perValue is the room that a number, a null, or a text's quotes and separators take.
const perValue = 8

func (t *table) weigh(r record.Record) (w weight) {
	for _, f := range t.whole.fields {
		w.bytes += len(f.Name)
		w.addValue(reflect.ValueOf(r.Field(f.Name)).Elem())
	}
	return w
}

func (w *weight) addValue(value reflect.Value) {
	w.add(weight{perValue, 1}, 1)
	switch value = reflect.Indirect(value); value.Kind() {
	case reflect.String:
		text := value.String()
		w.bytes += len(text) + strings.Count(text, "\n") + strings.Count(text, `"`) + strings.Count(text, `\`)
	case reflect.Slice:
		if value.Type().Elem().Kind() == reflect.Uint8 { // free-form JSON
			w.bytes += value.Len()
			return
		}
		for i := range value.Len() {
			w.addValue(value.Index(i))
		}
	case reflect.Struct:
		for field, inner := range value.Fields() {
			w.bytes += len(field.Name)
			w.addValue(inner)
		}
	default:
	}
}

// weighTree weighs a record with the children that it has loaded.
func (r reader) weighTree(root record.Record) weight {
	w := r.weigh(root)
	w.add(weight{perValue, 1}, 1+len(r.Children))
	for _, ref := range r.Children {
		for _, child := range record.Children(root, ref.ChildList) {
			w.add(r.tx.reader(ref.Source.Name).weighTree(child), 1)
		}
	}
	return w
}
