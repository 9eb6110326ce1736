package figures

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// A rollup holds one measure's figures for a block of days and a shard of subjects, so that a whole portfolio takes few
// reads and one day's figures rewrite little. Each shard also has an index, which says on which days there are figures.
const (
	// rollupFormat must change with anything that this file stores.
	rollupFormat = "2"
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
	s := make(days, 0, len(encoded)/2)
	for end := day(0); len(encoded) > 0; {
		from := end + day(encoded.number())
		end = from + day(encoded.number())
		s = append(s, between(from, end))
	}
	return s
}

// draft is a chunk that is being made.
type draft struct {
	present uint64
	values  [blockDays]int64
}

func (d *draft) set(on day, value int64) {
	d.present |= 1 << (on % blockDays)
	d.values[on%blockDays] = value
}

// encode writes a bit for each day with a figure, the bytes that a figure takes, and the figures.
func (d *draft) encode() []byte {
	width := 2
	for _, value := range d.values {
		if value != int64(int32(value)) {
			width = 8
		} else if value != int64(int16(value)) {
			width = max(width, 4)
		}
	}
	encoded := append(binary.LittleEndian.AppendUint64(make([]byte, 0, 17+width*bits.OnesCount64(d.present)), d.present), byte(width))
	for left := d.present; left != 0; left &= left - 1 {
		encoded = binary.LittleEndian.AppendUint64(encoded, uint64(d.values[bits.TrailingZeros64(left)]))[:len(encoded)+width]
	}
	return encoded
}

// chunk is a track's figures in one block. They have one width, so that any can be read without the others.
type chunk struct {
	block   int64
	present uint64
	width   int
	values  []byte
}

func decodeChunk(block int64, encoded []byte) chunk {
	return chunk{block, binary.LittleEndian.Uint64(encoded), int(encoded[8]), encoded[9:]}
}

// find gives a bit for each figure in some of the block's days, and the place of the first.
func (c *chunk) find(p period) (present uint64, first int) {
	before := uint64(1)<<(p.From%blockDays) - 1
	upToEnd := uint64(math.MaxUint64) >> (blockDays - 1 - p.To%blockDays)
	return c.present & upToEnd &^ before, bits.OnesCount64(c.present & before)
}

func (c *chunk) value(place int) int64 {
	switch c.width {
	case 2:
		return int64(int16(binary.LittleEndian.Uint16(c.values[2*place:])))
	case 4:
		return int64(int32(binary.LittleEndian.Uint32(c.values[4*place:])))
	}
	return int64(binary.LittleEndian.Uint64(c.values[8*place:]))
}

// sum adds up the figures in some of the block's days, and counts them.
func (c *chunk) sum(p period) (sum exactSum, figures int) {
	present, first := c.find(p)
	figures = bits.OnesCount64(present)
	for place := first; place < first+figures; place++ {
		sum.add(c.value(place))
	}
	return sum, figures
}

// figures yields the figures in some of the block's days.
func (c *chunk) figures(p period) iter.Seq2[day, int64] {
	return func(yield func(day, int64) bool) {
		for left, place := c.find(p); left != 0; left, place = left&(left-1), place+1 {
			if !yield(day(c.block*blockDays)+day(bits.TrailingZeros64(left)), c.value(place)) {
				return
			}
		}
	}
}
