package figures

import (
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// Added gathers the figures of new rows, which go into the rollups without being read back. Its zero value is ready.
type Added struct {
	byShard map[int64][]addedChunk
	bytes   int
	// open has the drafts of the stream and block that came last.
	open []openDraft
	rows rowDays
}

type addedChunk struct {
	draftKey
	encoded []byte
}

type openDraft struct {
	draftKey
	draft
}

// Add takes a count, an amount in millionths of the currency, or a StoredFraction. A stream's days should come together.
func (a *Added) Add(sourceID int64, s measure.Subject, on measure.Day, code string, m measure.Measure, value int64) {
	key := draftKeyOf(sourceID, s, on, code, m, value)
	if len(a.open) > 0 {
		if last := &a.open[0].draftKey; last.block != key.block || last.track.subject != s || last.track.source != sourceID {
			a.closeDrafts()
		}
	}
	for i := range a.open {
		if d := &a.open[i]; d.measure == m && d.track.currency == key.track.currency {
			d.set(on, value)
			return
		}
	}
	a.open = append(a.open, openDraft{draftKey: key})
	a.open[len(a.open)-1].set(on, value)
}

// AddRow takes each new row itself, beside its figures.
func (a *Added) AddRow(sourceID int64, s measure.Subject, on measure.Day, code string, shape Shape) {
	a.rows.add(sourceID, s, on, code, shape)
}

func (a *Added) closeDrafts() {
	const overhead = 80
	if a.byShard == nil {
		a.byShard = map[int64][]addedChunk{}
	}
	for i := range a.open {
		d := &a.open[i]
		number, encoded := shardOf(d.track.subject), d.encode()
		a.byShard[number], a.bytes = append(a.byShard[number], addedChunk{d.draftKey, encoded}), a.bytes+overhead+cap(encoded)
	}
	a.open = a.open[:0]
}

// Full reports whether the figures hold so much memory that they should be stored now.
func (a *Added) Full() bool { return a.bytes+a.rows.bytes() > 4<<20 }

// Store puts the figures into the rollups and forgets them. It also refreshes the outdated days, which may be nil.
// Those are read from the rows, so they must be stored with or after any figures that were added to them.
func (a *Added) Store(tx *operation.Tx, outdated Outdated) error {
	a.closeDrafts()
	added, rows := a.byShard, a.rows.all()
	*a = Added{}
	return refresh(tx, outdated, added, rows)
}
