package trackers

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// fieldMarks has a fingerprint for some of markedFields. An import keeps one for every task, and a map would take several times the memory.
// So it is one text, with a place between commas for each field. It is stored as a JSON object.
type fieldMarks string

var markedFields = append([]string{projectMark}, mergedFields...)

// noValue stands for the empty fingerprint, since an empty place means that nothing is known.
const noValue = "."

func (m fieldMarks) places() []string {
	places := make([]string, len(markedFields))
	copy(places, strings.Split(string(m), ","))
	return places
}

func (m fieldMarks) get(field string) (fingerprint string, known bool) {
	place := m.places()[slices.Index(markedFields, field)]
	return strings.TrimPrefix(place, noValue), place != ""
}

func (m *fieldMarks) set(field, fingerprint string) { m.put(field, cmp.Or(fingerprint, noValue)) }

func (m *fieldMarks) forget(field string) { m.put(field, "") }

func (m *fieldMarks) put(field, place string) {
	places := m.places()
	places[slices.Index(markedFields, field)] = place
	*m = fieldMarks(strings.TrimRight(strings.Join(places, ","), ","))
}

func (m fieldMarks) MarshalJSON() ([]byte, error) {
	byField := make(map[string]string, len(markedFields))
	for at, place := range m.places() {
		if place != "" {
			byField[markedFields[at]] = strings.TrimPrefix(place, noValue)
		}
	}
	return json.Marshal(byField)
}

func (m *fieldMarks) UnmarshalJSON(stored []byte) error {
	var byField map[string]string
	err := json.Unmarshal(stored, &byField)
	*m = ""
	for _, field := range markedFields {
		if fingerprint, known := byField[field]; known {
			m.set(field, fingerprint)
		}
	}
	return err
}
