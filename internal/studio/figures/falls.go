package figures

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/project-apps/project-apps/internal/engine/operation"
)

const (
	fallDays = 7
	// fewestFallDays is how many days of each week a stream needs to be compared.
	fewestFallDays = 3
	// streamsKind marks the rollups that hold a product's counted figures stream by stream.
	streamsKind = "streams"
)

// Fall is a sharp fall in one measure of a product.
type Fall struct {
	ProductID int64
	Measure   string
	// Current and Previous are daily averages over the last Days days and over as many before them.
	Current, Previous float64
	ChangePercent     float64
	Days              int
}

// isSharp ignores small volumes, where a large share is a handful of people.
func isSharp(m measure, current, previous float64) bool {
	const leastVolume, leastShare, leastStars, leastCrashFreePoints = 10, 0.3, 0.3, 1
	switch drop := round(previous-current, 6); m {
	case rating:
		return drop >= leastStars
	case crashFree:
		return drop >= leastCrashFreePoints
	default:
		return previous >= leastVolume && round(drop/previous, 6) >= leastShare
	}
}

// origin is a stream within a product. Its app is 0 for the product's own rows.
type origin struct{ source, app int64 }

// encodeStreams writes a block's counted reports: for each stream its source, its app, the size of its days, and its days.
func encodeStreams(ofBlock []report) (encoded []byte) {
	slices.SortFunc(ofBlock, func(a, b report) int {
		return cmp.Or(cmp.Compare(a.source, b.source), cmp.Compare(a.app, b.app), cmp.Compare(a.day, b.day))
	})
	var days []byte
	for from, reports := range runs(ofBlock, func(r report) origin { return origin{r.source, r.app} }) {
		days = days[:0]
		for _, r := range reports {
			var cells dayCells
			for m := range measures {
				if r.counted.has(m) {
					cells[m] = r.cell(m)
				}
			}
			days = appendDay(days, r.day, cells)
		}
		if len(days) > 0 {
			encoded = append(binary.AppendVarint(binary.AppendVarint(binary.AppendVarint(encoded, from.source), from.app), int64(len(days))), days...)
		}
	}
	return encoded
}

// nextStream undoes encodeStreams for the first stream.
func nextStream(encoded []byte) (from origin, days, rest []byte) {
	var head [3]int64
	for i := range head {
		value, size := binary.Varint(encoded)
		head[i], encoded = value, encoded[size:]
	}
	return origin{head[0], head[1]}, encoded[:head[2]], encoded[head[2]:]
}

// fortnight is one stream's figures in the two weeks.
type fortnight struct {
	origin
	current, previous week
}

type week struct {
	sum  [measures]float64
	days [measures]uint8
}

func (w *week) add(cells *dayCells) {
	for m := range measures {
		if cells[m].rows > 0 {
			w.sum[m] += cells[m].value(m)
			w.days[m]++
		}
	}
}

func (w *week) mean(m measure) float64 { return w.sum[m] / float64(w.days[m]) }

// likeWithLike gives a product's daily averages from the streams that are present in both weeks, so that
// a late report, a launch or a retirement neither looks like a fall nor hides one. Without any, both are 0.
func likeWithLike(streams []fortnight, m measure) (current, previous float64) {
	var compared float64
	for i := range streams {
		if s := &streams[i]; min(s.current.days[m], s.previous.days[m]) >= fewestFallDays {
			current, previous, compared = current+s.current.mean(m), previous+s.previous.mean(m), compared+1
		}
	}
	if m.isScore() && compared > 0 {
		return current / compared, previous / compared
	}
	return current, previous
}

func readFortnights(tx *operation.Tx, productIDs []int64) (map[int64][]fortnight, error) {
	p := lastDays(tx, fallDays)
	both := period{p.previous.from, p.current.to}
	products := map[int64][]fortnight{}
	var cells dayCells
	return products, readBlocks(tx, streamsKind, productIDs, both, func(id int64, start day, encoded []byte) {
		streams := products[id]
		for len(encoded) > 0 {
			from, days, rest := nextStream(encoded)
			at := slices.IndexFunc(streams, func(f fortnight) bool { return f.origin == from })
			if at < 0 {
				at, streams = len(streams), append(streams, fortnight{origin: from})
			}
			cells.visitDays(days, start, both, func(d day, cells *dayCells) {
				if p.current.contains(d) {
					streams[at].current.add(cells)
				} else {
					streams[at].previous.add(cells)
				}
			})
			encoded = rest
		}
		products[id] = streams
	})
}

// Falls compares the last 7 days with the 7 before, for the products or, given nil, for all. It checks no scope.
// It orders by product, and puts a product's worst fall first.
func Falls(tx *operation.Tx, productIDs []int64) (falls []Fall, err error) {
	if productIDs != nil && len(productIDs) == 0 {
		return nil, nil
	}
	products, err := readFortnights(tx, productIDs)
	for id, streams := range products {
		for m := range measures {
			if current, previous := likeWithLike(streams, m); isSharp(m, current, previous) {
				falls = append(falls, Fall{id, Measures[m], round(current, 2), round(previous, 2), round(100*(current-previous)/previous, 1), fallDays})
			}
		}
	}
	slices.SortStableFunc(falls, func(a, b Fall) int {
		return cmp.Or(cmp.Compare(a.ProductID, b.ProductID), cmp.Compare(a.ChangePercent, b.ChangePercent))
	})
	return falls, err
}
