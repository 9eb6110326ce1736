package metrics

import (
	"bytes"
	"encoding/gob"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

var formerMeasures = [...]string{"installs", "active_users", "revenue", "rating", "crash_free"}

// formerEdit is an edit from before rows had currencies. Gob goes by field names, so these and key's are part of the format.
type formerEdit struct {
	Key      key
	Old, New *formerState
}

type formerState struct {
	// Figures has a bit and a value for each of formerMeasures.
	Figures struct {
		Has    uint64
		Values [len(formerMeasures)]int64
	}
	ID, Version int64
	CreatedAt   record.Time
}

// decodeFormerEdits puts the figures in the places of today's measures, and drops those of a measure that is gone.
func decodeFormerEdits(encoded []byte, currency string) ([]edit, error) {
	var stored []formerEdit
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&stored); err != nil {
		return nil, err
	}
	places := placesOf(formerMeasures[:])
	stateOf := func(s *formerState) *state {
		if s == nil {
			return nil
		}
		row := &state{currency: currency, id: s.ID, version: s.Version, createdAt: s.CreatedAt}
		for i, place := range places {
			if place >= 0 && s.Figures.Has&(1<<i) != 0 {
				row.values.set(measure.Measure(place), s.Figures.Values[i])
			}
		}
		return row
	}
	return record.Map(stored, func(e formerEdit) edit { return edit{e.Key, stateOf(e.Old), stateOf(e.New)} }), nil
}
