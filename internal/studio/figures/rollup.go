package figures

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// A rollup holds one measure's figures for a block of days and a shard of subjects, so that a whole portfolio takes few
// reads and one day's figures rewrite little. Each shard also has an index, which says on which days each track has
// figures. There, the track with no currency has the days of its whole stream.
const (
	// rollupFormat must change with the way that anything in a rollup is stored.
	rollupFormat = "4"
	blockDays    = 64
	shardIDs     = 16
	indexBlock   = -1
)

type rollup struct {
	WorkspaceID int64  `gorm:"primaryKey"`
	Measure     string `gorm:"primaryKey"`
	Block       int64  `gorm:"primaryKey"`
	Shard       int64  `gorm:"primaryKey"`
	Entries     []byte
}

func (rollup) TableName() string { return "metric_rollups" }

// span is the first and last day of a source's figures in a shard.
type span struct {
	WorkspaceID       int64
	Measure           string
	SourceID, Shard   int64
	FirstDay, LastDay day
}

func (span) TableName() string { return "metric_spans" }

func shardOf(s measure.Subject) int64 { return s.ID / shardIDs }

func blockOf(d day) int64 { return int64(d / blockDays) }

func daysOfBlock(block int64) period {
	return between(day(block*blockDays), day((block+1)*blockDays-1))
}

const million = 1e6

// unitOf is how many stored units make one of a measure's own. All but counts are in millionths, so that sums are exact.
func unitOf(m measure.Measure) float64 {
	if measure.All[m].Type == schema.Int {
		return 1
	}
	return million
}

// currency is a code. It is noCurrency for what is not money, and for an amount of zero, which needs no rate.
type currency [3]byte

var noCurrency currency

func currencyOf(code string) (c currency) {
	copy(c[:], code)
	return c
}

func (c currency) String() string { return strings.TrimRight(string(c[:]), "\x00") }

// trackKey names a track: a stream's figures in one currency.
type trackKey struct {
	subject  measure.Subject
	source   int64
	currency currency
}

func (k trackKey) compare(other trackKey) int {
	return cmp.Or(k.subject.Compare(other.subject), cmp.Compare(k.source, other.source), bytes.Compare(k.currency[:], other.currency[:]))
}

// encodeEntries writes each track's key, the size of its content, and the content: a chunk, or in an index its days.
func encodeEntries(contents map[trackKey][]byte) (encoded []byte) {
	for _, key := range slices.SortedFunc(maps.Keys(contents), trackKey.compare) {
		subject := uint64(key.subject.ID) << 1
		if key.subject.IsApp {
			subject |= 1
		}
		encoded = binary.AppendUvarint(binary.AppendUvarint(encoded, subject), uint64(key.source))
		encoded = binary.AppendUvarint(append(encoded, key.currency[:]...), uint64(len(contents[key])))
		encoded = append(encoded, contents[key]...)
	}
	return encoded
}

func decodeEntries(encoded []byte) iter.Seq2[trackKey, []byte] {
	return func(yield func(trackKey, []byte) bool) {
		for rest := cursor(encoded); len(rest) > 0; {
			subject := rest.number()
			key := trackKey{subject: measure.Subject{IsApp: subject&1 == 1, ID: subject >> 1}, source: rest.number()}
			key.currency = currency(rest.take(len(key.currency)))
			if !yield(key, rest.take(int(rest.number()))) {
				return
			}
		}
	}
}

// cursor is what is left to decode.
type cursor []byte

func (c *cursor) take(size int) (taken []byte) {
	taken, *c = (*c)[:size], (*c)[size:]
	return taken
}

func (c *cursor) number() int64 {
	value, size := binary.Uvarint(*c)
	*c = (*c)[size:]
	return int64(value)
}

// encode writes each run's distance from the one before, and its length.
func (s days) encode() (encoded []byte) {
	var end day
	for _, run := range s {
		encoded = binary.AppendUvarint(binary.AppendUvarint(encoded, uint64(run.From-end)), uint64(run.To-run.From))
		end = run.To
	}
	return encoded
}

func decodeDays(encoded cursor) days {
	return slices.AppendSeq(make(days, 0, len(encoded)/2), runsIn(encoded))
}

func runsIn(encoded cursor) iter.Seq[period] {
	return func(yield func(period) bool) {
		for rest, end := encoded, day(0); len(rest) > 0; {
			from := end + day(rest.number())
			if end = from + day(rest.number()); !yield(between(from, end)) {
				return
			}
		}
	}
}
