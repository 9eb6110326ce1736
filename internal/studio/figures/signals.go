package figures

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/recall"
)

// Signals are what the overview and attention ask of a selection. A Reader gives them, and so does Recall.
type Signals interface {
	Growth() (*model.Growth, error)
	Falls() ([]Fall, error)
	Declines() ([]Decline, error)
	SilentApps() ([]SilentApp, error)
	MissingRates() ([]MissingRate, error)
	Beside(Selection) *Reader
}

// Recall gives a Reader's signals, but counts only the products that have changed since it last did under the same name.
func Recall(tx *operation.Tx, s Selection, at *recall.Moment, name string) Signals {
	r := Read(tx, s)
	if at == nil {
		return r
	}
	r.members = sync.OnceValue(func() *members {
		found, _ := recall.Query(at, kinds.App.String(), fmt.Sprint("members ", s), func() (*members, int, error) {
			const bytesPerSubject = 64
			found := r.loadMembers(s)
			return found, bytesPerSubject * (len(found.apps) + len(found.products)), r.err
		})
		return found
	})
	archived := r.archived
	r.archived = sync.OnceValue(func() map[int64]bool {
		found, _ := recall.Query(at, kinds.Product.String(), "archived", func() (map[int64]bool, int, error) {
			const bytesPerProduct = 24
			found := archived()
			return found, bytesPerProduct * len(found), r.err
		})
		return found
	})
	return recalled{r, sync.OnceValue(func() *survey {
		key := "signals " + name
		earlier, _, _ := recall.Earlier[*survey](at, key)
		now := r.survey(earlier)
		if r.err == nil {
			at.Keep(key, now, now.bytes())
		}
		return now
	})}
}

type recalled struct {
	reader *Reader
	survey func() *survey
}

// gather joins one of the lists that each product has.
func gather[Item any](c recalled, listOf func(*standing) []Item) (all []Item) {
	for _, s := range c.survey().standings {
		all = append(all, listOf(s)...)
	}
	return all
}

func (c recalled) Beside(s Selection) *Reader { return c.reader.Beside(s) }

func (c recalled) Falls() ([]Fall, error) {
	falls := gather(c, func(s *standing) []Fall { return s.falls })
	return falls, c.reader.err
}

func (c recalled) Declines() ([]Decline, error) {
	declines := gather(c, func(s *standing) []Decline { return s.declines })
	return declines, c.reader.err
}

func (c recalled) SilentApps() ([]SilentApp, error) {
	silent := gather(c, func(s *standing) []SilentApp { return s.silent })
	slices.SortFunc(silent, func(a, b SilentApp) int { return cmp.Compare(a.AppID, b.AppID) })
	return silent, c.reader.err
}

func (c recalled) MissingRates() ([]MissingRate, error) {
	unrated := gather(c, func(s *standing) []unratedMoney { return s.unrated })
	slices.SortStableFunc(unrated, func(a, b unratedMoney) int { return cmp.Compare(a.measure, b.measure) })
	return missingRatesOf(unrated), c.reader.err
}

func (c recalled) Growth() (*model.Growth, error) {
	r, all := c.reader, c.survey()
	if r.err != nil {
		return nil, r.err
	}
	stated := all.totals[max(0, slices.IndexFunc(all.totals, func(t total) bool { return t.isCounted }))].periods
	row := &model.MetricsRow{}
	for i, m := range growthMeasures {
		r.addTrend(row, quantityOf(m), comparison{current: all.table(i, currentPeriod), previous: all.table(i, previousPeriod)}, &stated, gapsInTotal)
	}
	days := shown(stated.current)
	return &model.Growth{From: days.From, To: days.To, Currency: r.target.String(), Installs: row.Installs, ActiveUsers: row.ActiveUsers, Revenue: row.Revenue}, r.err
}
