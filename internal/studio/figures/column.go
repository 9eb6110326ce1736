package figures

import (
	"iter"
	"slices"
	"sort"

	"github.com/project-apps/project-apps/internal/studio/measure"
)

// stream is what one source says about one subject in one measure.
type stream struct {
	column       *column
	subject, top measure.Subject
	source       *source
	days         days
	tracks       []track
	// blanks is set by unknownBlanks.
	blanks       days
	blanksAreSet bool
}

type streamKey struct {
	subject measure.Subject
	source  int64
}

func (s *stream) key() streamKey { return streamKey{s.subject, s.source.ID} }

// track is a stream's figures in one currency.
type track struct {
	currency currency
	// encodedDays is its entry in the index, which few questions need.
	encodedDays []byte
	// chunks are those read so far, in order.
	chunks []chunk
}

// column is the selection's streams of one measure.
type column struct {
	reader  *Reader
	measure measure.Measure
	// streams are in the order in which they count.
	streams []*stream
	byKey   map[streamKey]*stream
	// blocksRead has those read for the whole selection.
	blocksRead map[int64]bool

	// The streams as they count toward their products, and as they count in each app by itself.
	all   []*share
	byTop map[measure.Subject][]*share
	byApp map[measure.Subject][]*share
}

func (r *Reader) column(m measure.Measure) *column {
	if r.columns[m] != nil {
		return r.columns[m]
	}
	c := &column{reader: r, measure: m, blocksRead: map[int64]bool{}}
	if r.columns[m] = c; !r.sources().hasFigures[m] {
		return c
	}
	members := r.members()
	c.byKey = make(map[streamKey]*stream, len(members.apps))
	var last *stream // the tracks of a stream come together, the one with no currency first
	c.read(indexBlock, members.shards, func(key trackKey, content []byte) {
		if key.currency == noCurrency {
			last = nil
			if top, selected := members.topOf(key.subject); selected {
				last = &stream{column: c, subject: key.subject, top: top, source: r.sources().byID[key.source], days: decodeDays(content)}
				c.streams, c.byKey[last.key()] = append(c.streams, last), last
			}
		}
		if last != nil {
			last.tracks = append(last.tracks, track{currency: key.currency, encodedDays: content})
		}
	})
	slices.SortFunc(c.streams, (*stream).compare)
	return c
}

// read visits a block's entries in some shards or, given nil, in all.
func (c *column) read(block int64, shards []int64, visit func(trackKey, []byte)) {
	for _, entries := range c.reader.rollupsOf(c.measure, block, shards) {
		for key, content := range decodeEntries(entries) {
			visit(key, content)
		}
	}
}

// readChunks gives the streams in some shards their chunks of a block.
func (c *column) readChunks(block int64, shards []int64) {
	c.read(block, shards, func(key trackKey, content []byte) {
		s := c.byKey[streamKey{key.subject, key.source}]
		if s == nil {
			return
		}
		t := &s.tracks[slices.IndexFunc(s.tracks, func(t track) bool { return t.currency == key.currency })]
		if t.chunks == nil {
			t.chunks = make([]chunk, 0, 2) // what two default periods take, most of the time
		}
		if at, found := t.place(block); !found {
			t.chunks = slices.Insert(t.chunks, at, decodeChunk(block, content))
		}
	})
}

func (t *track) place(block int64) (at int, found bool) {
	at = sort.Search(len(t.chunks), func(i int) bool { return t.chunks[i].block >= block })
	return at, at < len(t.chunks) && t.chunks[at].block == block
}

// isRead reports whether a stream has been given its chunks of a block in which it has figures.
func (s *stream) isRead(block int64) bool {
	for i := range s.tracks {
		if _, found := s.tracks[i].place(block); found {
			return true
		}
	}
	return s.column.blocksRead[block]
}

// blocks yields the counted days in a period, as runs that each lie in one block. If every figure of the stream counts,
// a run may take in blank days too. Blocks without figures are skipped, so a long period costs no more than its figures.
func (s *share) blocks(p period) iter.Seq2[int64, period] {
	return func(yield func(int64, period) bool) {
		for rest := p; rest.Length() > 0; {
			next := firstReaching(s.counted, rest.From)
			if next == len(s.counted) || s.counted[next].From > rest.To {
				return
			}
			run := common(s.counted[next], rest)
			if !s.partlyCounted {
				run.To = rest.To
			}
			block := blockOf(run.From)
			if run = common(run, daysOfBlock(block)); !yield(block, run) {
				return
			}
			rest.From = run.To + 1
		}
	}
}

// piece is a track's figures on some days of one block.
type piece struct {
	*chunk
	track *track
	days  period
}

// pieces yields the counted figures in a period. A block is read for the whole selection at once.
func (s *share) pieces(p period) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for block, run := range s.blocks(p) {
			if c := s.column; !s.isRead(block) {
				c.blocksRead[block] = true
				c.readChunks(block, c.reader.members().shards)
			}
			for i := range s.tracks {
				t := &s.tracks[i]
				if at, found := t.place(block); found && !yield(piece{&t.chunks[at], t, run}) {
					return
				}
			}
		}
	}
}
