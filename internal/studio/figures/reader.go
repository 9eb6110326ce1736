package figures

import (
	"cmp"
	"database/sql"
	"iter"
	"slices"
	"sort"
	"sync"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// Reader answers questions about a selection, and checks no scope. It reads what it needs when it first needs it, and
// keeps that for later questions, so it must not outlive a request or a write.
type Reader struct {
	tx    *operation.Tx
	today day
	// target is the workspace's currency.
	target currency
	// err is the first failure to read. Counting goes on with what there is, and every answer returns it.
	err error

	members  func() *members
	sources  func() *sources
	rates    func() *rates
	archived func() map[int64]bool
	columns  [measure.Count]*column
}

// Read starts a Reader.
func Read(tx *operation.Tx, s Selection) *Reader {
	r := &Reader{tx: tx, today: measure.DayOf(tx.Today()), target: currencyOf(tx.Caller.Workspace.Currency)}
	r.members = sync.OnceValue(func() *members { return r.loadMembers(s) })
	r.sources = sync.OnceValue(r.loadSources)
	r.rates = sync.OnceValue(r.loadRates)
	r.archived = sync.OnceValue(r.loadArchived)
	return r
}

func (r *Reader) keep(err error) { r.err = cmp.Or(r.err, err) }

func (r *Reader) loadArchived() map[int64]bool {
	ids, err := idsOf(r.tx, kinds.Product, kinds.Product.PortfolioStatus.Is(model.ProductPortfolioStatusArchived))
	r.keep(err)
	archived := map[int64]bool{}
	for _, id := range ids {
		archived[id] = true
	}
	return archived
}

// stream is what one source says about one subject in one measure.
type stream struct {
	column       *column
	subject, top measure.Subject
	source       *source
	days         days
	tracks       []*track
}

// track is a stream's figures in one currency.
type track struct {
	currency currency
	days     days
	// chunks are those read so far, in order.
	chunks []chunk
}

// column is the selection's streams of one measure.
type column struct {
	reader  *Reader
	measure measure.Measure
	// streams are in the order in which they count.
	streams    []*stream
	tracks     map[trackKey]*track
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
	c.tracks = make(map[trackKey]*track, len(members.apps))
	var last *stream
	c.readBlock(indexBlock, func(key trackKey, content []byte) {
		top, selected := members.topOf(key.subject)
		if !selected {
			return
		}
		if last == nil || last.subject != key.subject || last.source.ID != key.source {
			last = &stream{column: c, subject: key.subject, top: top, source: r.sources().byID[key.source]}
			c.streams = append(c.streams, last)
		}
		t := &track{currency: key.currency, days: decodeDays(content)}
		c.tracks[key], last.tracks, last.days = t, append(last.tracks, t), last.days.union(t.days)
	})
	slices.SortFunc(c.streams, (*stream).compare)
	return c
}

func (c *column) readBlock(block int64, visit func(trackKey, []byte)) {
	tx := c.reader.tx
	query, args := "SELECT entries FROM metric_rollups WHERE workspace_id = ? AND measure = ? AND block = ?", []any{tx.WorkspaceID(), c.measure.String(), block}
	if members := c.reader.members(); !members.all {
		among, arg := tx.SQL().In("shard", members.shards)
		query, args = query+" AND "+among, append(args, arg)
	}
	var entries []byte
	c.reader.keep(tx.SQL().Each(query, args, func(rows *sql.Rows) error {
		if err := rows.Scan(&entries); err != nil {
			return err
		}
		for key, content := range decodeEntries(entries) {
			visit(key, content)
		}
		return nil
	}))
}

// chunk gives a track's figures in a block, or nil. A block is read for the whole selection at once.
func (c *column) chunk(t *track, block int64) *chunk {
	at, found := t.place(block)
	if found {
		return &t.chunks[at]
	} else if c.blocksRead[block] {
		return nil
	}
	c.blocksRead[block] = true
	c.readBlock(block, func(key trackKey, content []byte) {
		if t := c.tracks[key]; t != nil {
			if t.chunks == nil {
				t.chunks = make([]chunk, 0, 2) // what two default periods take, most of the time
			}
			at, _ := t.place(block)
			t.chunks = slices.Insert(t.chunks, at, decodeChunk(block, content))
		}
	})
	return c.chunk(t, block)
}

func (t *track) place(block int64) (at int, found bool) {
	at = sort.Search(len(t.chunks), func(i int) bool { return t.chunks[i].block >= block })
	return at, at < len(t.chunks) && t.chunks[at].block == block
}

// chunks yields a track's chunks for the days of a set that lie in a period, each with a run of those days.
// The set must be among the stream's own days, which keeps the work in proportion to the figures.
func (c *column) chunks(t *track, set days, p period) iter.Seq2[*chunk, period] {
	return func(yield func(*chunk, period) bool) {
		for _, run := range overlaps(set, p) {
			for block := blockOf(run.From); block <= blockOf(run.To); block++ {
				if found := c.chunk(t, block); found != nil && !yield(found, common(run, daysOfBlock(block))) {
					return
				}
			}
		}
	}
}
