package operation

import (
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// fill is record.Set, but that it spares the commonest values the allocation that passing them as any takes.
func fill(r record.Record, name string, cell *store.Cell, texts *optionalTexts) error {
	field := r.Field(name)
	if cell.Kind == store.Integer && putInteger(field, cell.Int) || cell.Kind == store.Text && putText(field, cell.Text, texts) {
		return nil
	}
	return record.Set(r, name, cell.Value())
}

// putInteger reports whether the field was one for an integer.
func putInteger(field any, value int64) bool {
	switch field := field.(type) {
	case *int64:
		*field = value
	case **int64:
		*field = new(value)
	default:
		return false
	}
	return true
}

// putText reports whether the field was one for a text.
func putText(field any, value string, texts *optionalTexts) bool {
	switch field := field.(type) {
	case *string:
		*field = value
	case **string:
		*field = texts.add(value)
	case *record.Time:
		*field = record.Time(value)
	case **record.Time:
		*field = (*record.Time)(texts.add(value))
	case *record.Date:
		*field = record.Date(value)
	case **record.Date:
		*field = (*record.Date)(texts.add(value))
	default:
		return false
	}
	return true
}

// optionalTexts is what one record's optional texts point into, so that they need not be allocated one by one.
type optionalTexts struct{ free []string }

func (o *optionalTexts) add(text string) *string {
	const atOnce = 6
	if len(o.free) == 0 {
		o.free = make([]string, atOnce)
	}
	place := &o.free[0]
	*place, o.free = text, o.free[1:]
	return place
}
