package figures

import (
	"cmp"
	"maps"
	"slices"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// Decline is a measure of a product that was down in each of three periods running.
type Decline struct {
	ProductID int64
	Measure   string
	// ChangePercents has each period's change, oldest first, and ChangePercent the three together.
	ChangePercents [3]float64
	ChangePercent  float64
	// Period is the last of the three.
	Period measure.Period
}

// Declines orders by product, and puts a product's worst decline first.
func (r *Reader) Declines() (declines []Decline, err error) {
	for _, m := range growthMeasures {
		recent := newTable(m, period{}, period{})
		for top := range r.column(m).countTops().byTop {
			if top.IsApp || !r.isDown(top, recent) {
				continue
			}
			if d, found := r.decline(top, m); found {
				declines = append(declines, d)
			}
		}
	}
	slices.SortStableFunc(declines, func(a, b Decline) int {
		return cmp.Or(cmp.Compare(a.ProductID, b.ProductID), cmp.Compare(a.ChangePercent, b.ChangePercent))
	})
	return declines, r.err
}

// isDown spares most products the cost of judging gaps. It uses a table of two periods as its own.
func (r *Reader) isDown(product measure.Subject, t *table) bool {
	const mostLeft = 0.95 // well above a decline's threshold, so that rounding cannot matter
	g := r.groupOf(product)
	t.clear()
	t.periods[1] = measure.DaysEnding(r.lastDay(t.measure, g), periodDays)
	t.periods[0] = before(t.periods[1])
	t.addShares(g(t.measure))
	return t.known(0) && t.known(1) && t.unrounded(1) <= mostLeft*t.unrounded(0)
}

func (r *Reader) decline(product measure.Subject, m measure.Measure) (d Decline, found bool) {
	const leastPercent, fewestDays = 10, periodDays / 2
	g := r.groupOf(product)
	d = Decline{ProductID: product.ID, Measure: m.String(), Period: measure.DaysEnding(r.lastDay(m, g), periodDays)}
	latest := r.table(quantityOf(m), g, d.Period)
	earliest := latest
	for i := range slices.Backward(d.ChangePercents[:]) {
		c := comparison{current: earliest, previous: r.table(quantityOf(m), g, before(earliest.span()))}
		ratio, given := c.ratio()
		if !given || percent(ratio) > -leastPercent {
			return d, false
		}
		d.ChangePercents[i], earliest = percent(ratio), c.previous
	}
	level := *earliest.value(0)
	d.ChangePercent = percent(*latest.value(0) / level)
	if isSummed(m) {
		level /= periodDays
	}
	return d, level >= leastVolume && earliest.days(0) >= fewestDays
}

// SilentApp is an app that reported daily and has stopped.
type SilentApp struct {
	// ProductID is 0 for an app without one. SourceID gave its last figure.
	AppID, ProductID, SourceID int64
	Last                       record.Date
	// Days have passed since.
	Days int
}

// SilentApps orders by app.
func (r *Reader) SilentApps() (silent []SilentApp, err error) {
	// Most apps show a recent figure in the first measure, and then the others need not be read.
	heard := map[measure.Subject]bool{}
	quiet := map[measure.Subject][]*stream{}
	for _, m := range allMeasures {
		if len(heard) == len(r.members().apps) {
			break
		}
		for _, s := range r.column(m).streams {
			switch {
			case !s.subject.IsApp || heard[s.subject]:
			case s.hasEnded() || r.today-s.days.last() < s.patience():
				heard[s.subject] = true
			default:
				quiet[s.subject] = append(quiet[s.subject], s)
			}
		}
	}
	for _, subject := range slices.SortedFunc(maps.Keys(quiet), measure.Subject.Compare) {
		var all days
		for _, s := range quiet[subject] {
			all = all.union(s.days)
		}
		wasDaily := slices.ContainsFunc(all, func(run period) bool { return run.Length() >= dailyRun && all.last()-run.To <= periodDays })
		if heard[subject] || !wasDaily {
			continue
		}
		latest := slices.MaxFunc(quiet[subject], func(a, b *stream) int { return cmp.Compare(a.days.last(), b.days.last()) })
		found := SilentApp{AppID: subject.ID, SourceID: latest.source.ID, Last: all.last().Date(), Days: int(r.today - all.last())}
		if !latest.top.IsApp {
			found.ProductID = latest.top.ID
		}
		silent = append(silent, found)
	}
	return silent, r.err
}

// patience is how many days without a figure make a stream silent. A monthly source has longer, if the stream was in its last report.
func (s *stream) patience() day {
	if m := s.column.measure; s.days.last() == s.source.reported[m].span.last() {
		return s.source.patience(m)
	}
	return dailyPatience
}

// MissingRate is counted money in one currency that cannot be converted.
type MissingRate struct {
	Currency string
	// SourceID is one of the sources that have such money.
	SourceID int64
	From, To record.Date
	// Days is how many have such money.
	Days int
}

// MissingRates orders by currency.
func (r *Reader) MissingRates() (missing []MissingRate, err error) {
	type money struct {
		source int64
		days   days
	}
	foreign := map[currency][]money{}
	for _, m := range allMeasures {
		if !m.IsMoney() {
			continue
		}
		for _, s := range r.whole(m) {
			for _, t := range s.tracks {
				if r.needsRate(t) {
					foreign[t.currency] = append(foreign[t.currency], money{s.source.ID, t.days.minus(s.days.minus(s.counted))})
				}
			}
		}
	}
	for code, all := range foreign {
		var used days
		for _, one := range all {
			used = used.union(one.days)
		}
		if unrated := r.rates().unrated(code, used); unrated != nil {
			at := slices.IndexFunc(all, func(one money) bool { return one.days.count(unrated[len(unrated)-1]) > 0 })
			missing = append(missing, MissingRate{code.String(), all[at].source, unrated.first().Date(), unrated.last().Date(), unrated.count(measure.AllTime)})
		}
	}
	slices.SortFunc(missing, func(a, b MissingRate) int { return cmp.Compare(a.Currency, b.Currency) })
	return missing, r.err
}
