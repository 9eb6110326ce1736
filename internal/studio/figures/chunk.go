package figures

import (
	"encoding/binary"
	"iter"
	"math"
	"math/bits"
)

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

// overlaid gives an encoded chunk with the figures of both, of which the first may be nil.
func overlaid(under, over []byte) []byte {
	if under == nil {
		return over
	}
	var both draft
	for _, encoded := range [...][]byte{under, over} {
		c := decodeChunk(0, encoded)
		for on, value := range c.figures(daysOfBlock(0)) {
			both.set(on, value)
		}
	}
	return both.encode()
}

// days gives those that have a figure.
func (c chunk) days() (present days) {
	first := daysOfBlock(c.block).From
	for left := c.present; left != 0; {
		start := bits.TrailingZeros64(left)
		end := start + bits.TrailingZeros64(^(left >> start))
		present, left = append(present, between(first+day(start), first+day(end-1))), left>>end<<end
	}
	return present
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
	var small int64 // a block of narrow figures cannot overflow it
	switch values := c.values[first*c.width : (first+figures)*c.width]; c.width {
	case 2:
		for ; len(values) >= 2; values = values[2:] {
			small += int64(int16(binary.LittleEndian.Uint16(values)))
		}
	case 4:
		for ; len(values) >= 4; values = values[4:] {
			small += int64(int32(binary.LittleEndian.Uint32(values)))
		}
	default:
		for ; len(values) >= 8; values = values[8:] {
			sum.add(int64(binary.LittleEndian.Uint64(values)))
		}
	}
	sum.add(small)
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
