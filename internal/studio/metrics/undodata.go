package metrics

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// undoPart is some of what a batch did. All of a day's edits are in one.
type undoPart struct {
	Batch string
	Part  int
	// Edits is what packEdits gives.
	Edits []byte
	// FormerCurrency is set in a part from before rows had currencies. Edits is then a list of formerEdit, in gob.
	FormerCurrency *string
}

func (undoPart) TableName() string { return "metric_undo" }

func writePart(tx *operation.Tx, batch string, number int, edits []edit) error {
	return tx.SQL().Create(&undoPart{Batch: batch, Part: number, Edits: packEdits(edits)})
}

func everyStream(Stream) bool { return true }

// readPart gives the edits of the wanted streams.
func readPart(tx *operation.Tx, batch string, number int, wanted func(Stream) bool) ([]edit, error) {
	var row undoPart
	if err := tx.SQL().ORM().Take(&row, &undoPart{Batch: batch, Part: number}).Error; err != nil {
		return nil, err
	}
	if row.FormerCurrency == nil {
		return unpackEdits(row.Edits, wanted)
	}
	edits, err := decodeFormerEdits(row.Edits, *row.FormerCurrency)
	return slices.DeleteFunc(edits, func(e edit) bool { return !wanted(e.key.Stream) }), err
}

// packedFormat starts a part, so that no other format is taken for this one.
const packedFormat = 0

// packEdits writes varints, and texts after their lengths. It names the measures, so it can be read whatever the spec has
// gained or lost. Each stream's edits follow their size, so a reader can pass over them.
func packEdits(all []edit) []byte {
	packed := appendNumbers(nil, packedFormat, int64(measure.Count))
	for _, name := range MeasureNames() {
		packed = appendText(packed, name)
	}
	var ofStream []byte
	for stream, edits := range runs(all, func(e edit) Stream { return e.key.Stream }) {
		ofStream = ofStream[:0]
		var lastDay measure.Day
		for _, e := range edits {
			ofStream = appendText(appendNumbers(ofStream, int64(e.key.Day-lastDay)), e.currency())
			ofStream, lastDay = e.now.appendTo(e.old.appendTo(ofStream)), e.key.Day
		}
		var isApp int64
		if stream.Subject.IsApp {
			isApp = 1
		}
		packed = appendText(appendNumbers(packed, stream.Source, isApp, stream.Subject.ID), ofStream)
	}
	return packed
}

// noState stands where a row's version would.
const noState = -1

func (s *state) appendTo(packed []byte) []byte {
	if s == nil {
		return appendNumbers(packed, noState)
	}
	packed = appendText(appendNumbers(packed, s.version, s.id, int64(s.values.has)), s.createdAt)
	for m := range s.values.has.all() {
		packed = binary.AppendVarint(packed, s.values.held[m])
	}
	return packed
}

func appendNumbers(packed []byte, numbers ...int64) []byte {
	for _, number := range numbers {
		packed = binary.AppendVarint(packed, number)
	}
	return packed
}

func appendText[Text ~string | []byte](packed []byte, text Text) []byte {
	return append(binary.AppendVarint(packed, int64(len(text))), text...)
}

var errDamaged = errors.New("the figures that were kept for a revert are damaged")

func unpackEdits(packed []byte, wanted func(Stream) bool) (edits []edit, err error) {
	part := unpacker{rest: packed}
	if part.number() != packedFormat {
		return nil, errDamaged
	}
	var names []string
	for left := part.number(); left > 0 && !part.damaged; left-- {
		names = append(names, string(part.text()))
	}
	places := placesOf(names)
	for len(part.rest) > 0 {
		k := key{Stream: Stream{part.number(), measure.Subject{IsApp: part.number() == 1, ID: part.number()}}}
		ofStream := unpacker{rest: part.text()}
		if !wanted(k.Stream) {
			continue
		}
		for len(ofStream.rest) > 0 {
			k.Day += measure.Day(ofStream.number())
			currency := string(ofStream.text())
			edits = append(edits, edit{k, ofStream.state(currency, places), ofStream.state(currency, places)})
		}
		part.damaged = part.damaged || ofStream.damaged
	}
	if part.damaged {
		return nil, errDamaged
	}
	return edits, nil
}

// placesOf finds stored measures among today's. It gives -1 for one that is gone.
func placesOf(names []string) []int {
	return record.Map(names, func(name string) int {
		return slices.IndexFunc(measure.All[:], func(f *schema.Field) bool { return f.Name == name || f.RenamedFrom == name })
	})
}

// unpacker gives zeros once it has met damage.
type unpacker struct {
	rest    []byte
	damaged bool
}

func (u *unpacker) number() int64 {
	number, size := binary.Varint(u.rest)
	if size <= 0 {
		*u = unpacker{damaged: true}
		return 0
	}
	u.rest = u.rest[size:]
	return number
}

func (u *unpacker) text() (text []byte) {
	if size := u.number(); size < 0 || size > int64(len(u.rest)) {
		*u = unpacker{damaged: true}
	} else {
		text, u.rest = u.rest[:size], u.rest[size:]
	}
	return text
}

func (u *unpacker) state(currency string, places []int) *state {
	version := u.number()
	if version == noState {
		return nil
	}
	row := &state{currency: currency, version: version, id: u.number()}
	has := measureSet(u.number())
	row.createdAt = record.Time(u.text())
	for stored := range has.all() {
		if value := u.number(); int(stored) < len(places) && places[stored] >= 0 {
			m := measure.Measure(places[stored])
			row.values.has, row.values.held[m] = row.values.has|only(m), value
		}
	}
	return row
}
