package search

import (
	"bytes"
	"slices"

	"github.com/project-apps/project-apps/internal/engine/store"
)

// These are FTS5's own, from the description of its file format at the top of fts5_index.c.
const (
	totalsRecord    = 1
	structureRecord = 10
	cookieBytes     = 4
	mostSegments    = 2000
	// mostLevels leaves merges room below FTS5's 64.
	mostLevels = 40
)

// withOrigins marks the structure of an index that has contentless_delete.
var withOrigins = []byte{0xff, 0, 0, 1}

// structure is FTS5's list of an index's segments. Higher levels have older segments, and each level has its oldest first.
type structure struct {
	cookie []byte
	writes uint64
	levels []level
}

type level struct {
	// merging counts the segments that are partly merged into the last one of the next level.
	merging  uint64
	segments []segment
}

type segment struct {
	id, firstPage, lastPage uint64
	// Each row has an origin, by which its removal finds its segment.
	firstOrigin, lastOrigin             uint64
	tombstonePages, tombstones, entries uint64
}

func (s *segment) fields() []*uint64 {
	return []*uint64{&s.id, &s.firstPage, &s.lastPage, &s.firstOrigin, &s.lastOrigin, &s.tombstonePages, &s.tombstones, &s.entries}
}

func (s *segment) pages() uint64 { return 1 + s.lastPage - s.firstPage }

func (s *structure) all() (segments []segment) {
	for _, l := range s.levels {
		segments = append(segments, l.segments...)
	}
	return segments
}

func readBlock(c *store.Conn, index string, id int) (block []byte, err error) {
	err = c.Row("SELECT block FROM "+index+"_data WHERE id = ?", id).Scan(&block)
	return block, err
}

// readStructure gives nil for one that it would not write back just as it is.
func readStructure(c *store.Conn, index string) (s *structure, err error) {
	block, err := readBlock(c, index, structureRecord)
	if header := cookieBytes + len(withOrigins); err == nil && len(block) > header {
		r := varints{rest: block[header:]}
		levels, _ := r.next(), r.next()
		s = &structure{cookie: block[:cookieBytes], writes: r.next(), levels: make([]level, min(levels, mostLevels))}
		for i := range s.levels {
			s.levels[i] = level{merging: r.next(), segments: make([]segment, min(r.next(), mostSegments))}
			for at := range s.levels[i].segments {
				for _, field := range s.levels[i].segments[at].fields() {
					*field = r.next()
				}
			}
		}
		if !bytes.Equal(s.encode(), block) {
			s = nil
		}
	}
	return s, err
}

func (s *structure) encode() []byte {
	block := appendVarints(slices.Concat(s.cookie, withOrigins), uint64(len(s.levels)), uint64(len(s.all())), s.writes)
	for _, l := range s.levels {
		block = appendVarints(block, l.merging, uint64(len(l.segments)))
		for _, segment := range l.segments {
			for _, field := range segment.fields() {
				block = appendVarints(block, *field)
			}
		}
	}
	return block
}

// varints reads SQLite's integers below 2⁵⁶: seven bits to a byte, the highest first. Past the end they are 0.
type varints struct{ rest []byte }

func (r *varints) next() (value uint64) {
	for more := true; more && len(r.rest) > 0; r.rest = r.rest[1:] {
		value, more = value<<7|uint64(r.rest[0]&0x7f), r.rest[0] >= 0x80
	}
	return value
}

func appendVarints(block []byte, values ...uint64) []byte {
	for _, value := range values {
		start := len(block)
		block = append(block, byte(value&0x7f))
		for value >>= 7; value > 0; value >>= 7 {
			block = append(block, byte(value&0x7f)|0x80)
		}
		slices.Reverse(block[start:])
	}
	return block
}
