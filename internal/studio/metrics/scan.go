package metrics

import (
	"database/sql"
	"iter"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// runs yields each stretch of items that have the same key.
func runs[Item any, Key comparable](items []Item, keyOf func(Item) Key) iter.Seq2[Key, []Item] {
	return func(yield func(Key, []Item) bool) {
		for rest := items; len(rest) > 0; {
			key, end := keyOf(rest[0]), 1
			for end < len(rest) && keyOf(rest[end]) == key {
				end++
			}
			if !yield(key, rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

// rowScanner reads queries that end in a row's date and measureColumns.
type rowScanner struct {
	date    record.Date
	values  [measures]any
	targets []any
}

func newRowScanner(leading ...any) *rowScanner {
	s := &rowScanner{targets: leading}
	s.targets = append(s.targets, &s.date)
	for m := range s.values {
		s.targets = append(s.targets, &s.values[m])
	}
	return s
}

func (s *rowScanner) scan(rows *sql.Rows) (_ measure.Day, f values, err error) {
	err = rows.Scan(s.targets...)
	for m := range measures {
		f.set(m, s.values[m])
	}
	return measure.DayOf(s.date), f, err
}
