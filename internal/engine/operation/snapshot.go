package operation

import (
	"reflect"

	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// snapshot is a record as it was before a revert. A revert keeps one for every record that it touches, so
// long values are left out, and fetched again when the record's turn comes.
type snapshot struct {
	short   record.Record
	leftOut []longValue
}

type longValue struct {
	field *schema.Field
	// entryID names the entry that wrote the value. It is 0 while the record itself still has the value.
	entryID int64
}

// snapshotOf is nil for a record that does not exist.
func snapshotOf(t *table, r record.Record) *snapshot {
	const longestKept = 256
	if r == nil {
		return nil
	}
	s := &snapshot{short: record.Clone(r)}
	for _, f := range t.content {
		var w weight
		value := reflect.ValueOf(s.short.Field(f.Name)).Elem()
		if w.addValue(value); w.bytes > longestKept && f.Storage == schema.Column {
			value.SetZero()
			s.leftOut = append(s.leftOut, longValue{field: f})
		}
	}
	return s
}

// noteUndone is told of each entry that is undone, newest first.
func (s *snapshot) noteUndone(entry history.Entry) {
	if s == nil {
		return
	}
	for i, long := range s.leftOut {
		if _, written := history.ValueOf(entry.New, long.field); written.Exists() && long.entryID == 0 {
			s.leftOut[i].entryID = entry.ID
		}
	}
}

// whole gives the record as it was, given the record as it is now.
func (s *snapshot) whole(c *store.Conn, t *table, current record.Record) (record.Record, error) {
	was := record.Clone(s.short)
	for _, long := range s.leftOut {
		holder := current
		if long.entryID != 0 {
			entry, err := history.Get(c, long.entryID)
			if err == nil {
				holder, _, err = decodeValues(t, entry.New)
			}
			if err != nil {
				return nil, err
			}
		}
		if err := record.Set(was, long.field.Name, record.Get(holder, long.field.Name)); err != nil {
			return nil, err
		}
	}
	return was, nil
}
