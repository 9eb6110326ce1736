package figures

import (
	"cmp"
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
	// blocks has those that were read for all measures at once.
	blocks map[int64]map[string][][]byte
	links  map[measure.Subject]model.RecordLink
}

// Read starts a Reader.
func Read(tx *operation.Tx, s Selection) *Reader {
	r := &Reader{tx: tx, today: measure.DayOf(tx.Today()), target: currencyOf(tx.Caller.Workspace.Currency), links: map[measure.Subject]model.RecordLink{}}
	r.members = sync.OnceValue(func() *members { return r.loadMembers(s) })
	r.sources = sync.OnceValue(r.loadSources)
	r.rates = sync.OnceValue(r.loadRates)
	r.archived = sync.OnceValue(r.loadArchived)
	return r
}

// Beside starts a Reader of another selection, which shares what this one knows of the sources.
func (r *Reader) Beside(s Selection) *Reader {
	other := Read(r.tx, s)
	other.sources = func() *sources {
		found := r.sources()
		other.keep(r.err)
		return found
	}
	return other
}

// Err is the first failure to read, if there has been one.
func (r *Reader) Err() error { return r.err }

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
