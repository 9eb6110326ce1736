package figures_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/dev/testbed"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of the random studios")
	seeds     = flag.Uint64("seeds", 4, "how many random studios to try")
)

var (
	sourceKinds = []string{"app-store", "google-play", "ads", "direct", "manual", "analytics"}
	directions  = []string{"north", "south"}
	dollarsFor  = map[string]float64{"BRL": 0.2, "EUR": 1.1, "GBP": 1.3, "JPY": 0.007, "USD": 1}
)

// history is how far back a random studio's figures go.
const history = 130

// randomStudio makes each change both on the server and in the world that the naive calculation reads.
type randomStudio struct {
	*studio
	world
	*rand.Rand
	products, apps []*subject
	lateness       map[*source]day
	// undo has, for each kind of change, what takes back the latest ones.
	undo map[string][]func()
}

func pick[T any](r *randomStudio, from ...T) T { return from[r.IntN(len(from))] }

func (r *randomStudio) oneIn(n int) bool { return r.IntN(n) == 0 }
func (r *randomStudio) anyDay() day      { return today - day(r.IntN(history)) }

func newRandomStudio(t *testing.T, seed uint64) *randomStudio {
	r := &randomStudio{
		studio: newStudio(t), Rand: rand.New(rand.NewPCG(seed, 0)), lateness: map[*source]day{}, undo: map[string][]func(){},
		world: world{currency: "USD", figures: map[stream]map[day]amounts{}, rates: map[rate]float64{}},
	}
	for _, slug := range directions {
		r.add("/directions", slug, obj{})
	}
	for i, kind := range append(slices.Clone(sourceKinds), pick(r, sourceKinds...), "manual") {
		s := &source{slug: fmt.Sprint("s", i), kind: kind, id: i}
		r.add("/sources", s.slug, obj{"kind": kind})
		r.sources, r.lateness[s] = append(r.sources, s), pick[day](r, 0, 1, 1, 2, 5, 10, 11, 12, 40, 41, 42)
	}
	for i := range 4 {
		p := &subject{slug: fmt.Sprint("p", i), direction: directions[i%2]}
		r.add("/products", p.slug, obj{"direction_slug": p.direction})
		r.products = append(r.products, p)
	}
	for i := range 8 {
		app := &subject{slug: fmt.Sprint("a", i), isApp: true, platform: pick(r, "iOS", "Android", "Web")}
		fields := obj{"platform": app.platform}
		switch i {
		case 0:
		case 1:
			app.direction, fields["direction_slug"] = directions[0], directions[0]
		default:
			app.product = pick(r, r.products...)
			fields["product_slug"] = app.product.slug
		}
		r.add("/apps", app.slug, fields)
		r.apps = append(r.apps, app)
	}
	return r
}

func changeOf(answer testbed.Answer) int64 {
	id, _ := strconv.ParseInt(answer.Header.Get("X-Change-Id"), 10, 64) // absent when nothing changed
	return id
}

// revertible remembers how to take a change back, on the server and in the world.
func (r *randomStudio) revertible(kind string, id int64, restore func()) {
	if id != 0 {
		r.undo[kind] = append(r.undo[kind], func() {
			r.post("/changes/revert", obj{"change_ids": []int64{id}})
			restore()
		})
	}
}

func (r *randomStudio) revert() {
	kind := pick(r, "figures", "figures", "rates", "subjects")
	if last := len(r.undo[kind]) - 1; last >= 0 {
		r.undo[kind][last]()
		r.undo[kind] = r.undo[kind][:last]
	}
}

// someDays is a daily run, perhaps with a hole, or a scattering, or a run about as long as the 14 days that make blanks unknown.
func (r *randomStudio) someDays(from *source) (days []day) {
	span := period{today - history, today - r.lateness[from]}
	if r.oneIn(4) {
		span.From = r.anyDay()
	}
	if r.oneIn(5) {
		span.To = min(span.To, span.From+day(pick(r, 0, 12, 13, 14, 60)))
	}
	hole, scattered := period{}, r.oneIn(4)
	if r.oneIn(3) {
		hole.From = r.anyDay()
		hole.To = hole.From + day(pick(r, 0, 0, 1, 3, 20))
	}
	for d := range span.days {
		if !hole.has(d) && (!scattered || r.oneIn(3)) {
			days = append(days, d)
		}
	}
	return days
}

func (r *randomStudio) someValue(measure string, size float64) float64 {
	switch {
	case measure == "rating":
		return float64(10+r.IntN(41)) / 10
	case measure == "crash_free":
		return float64(900+r.IntN(101)) / 10
	case r.oneIn(40):
		return 0
	case measure == "revenue" && r.oneIn(20):
		return -math.Round(size*r.Float64()*100) / 100
	case isMoney(measure):
		return math.Round(size*(0.5+r.Float64())*100) / 100
	}
	return math.Round(size * (0.5 + r.Float64()))
}

// someRows stores figures in the world, and returns them as CSV.
func (r *randomStudio) someRows(from *source, about *subject) string {
	currency, size := pick(r, "", "", "", "", "USD", "EUR", "EUR", pick(r, currencies...)), pick(r, 3.0, 40, 900)
	sent := slices.DeleteFunc(slices.Clone(measures), func(string) bool { return r.oneIn(2) })
	if len(sent) == 0 {
		sent = []string{"revenue"}
	}
	column := "product_slug"
	if about.isApp {
		column = "mobile_app_slug"
	}
	var csv strings.Builder
	fmt.Fprintf(&csv, "%s,date,currency,%s", column, strings.Join(sent, ","))
	for _, d := range r.someDays(from) {
		fmt.Fprintf(&csv, "\n%s,%s,%s", about.slug, d, currency)
		for _, measure := range sent {
			value, s := r.someValue(measure, size), stream{from, about, measure}
			fmt.Fprint(&csv, ",", value)
			figure := amounts{"": value}
			if isMoney(measure) {
				figure = amounts{}
				if currency != "" {
					maps.Copy(figure, r.figures[s][d])
				}
				figure[cmp.Or(currency, r.currency)] = value
			}
			if r.figures[s] == nil {
				r.figures[s] = map[day]amounts{}
			}
			r.figures[s][d] = figure
		}
	}
	return csv.String()
}

func (r *randomStudio) sendFigures() {
	before := map[stream]map[day]amounts{}
	for s, figures := range r.figures {
		before[s] = maps.Clone(figures)
	}
	from, about := pick(r, pick(r, r.sources[:2]...), pick(r, r.sources...)), pick(r, r.apps...)
	if r.oneIn(5) {
		about = pick(r, r.products...)
	}
	if csv := r.someRows(from, about); strings.Contains(csv, "\n") {
		r.revertible("figures", changeOf(r.post("/metrics/import", obj{"source_slug": from.slug, "csv": csv})), func() { r.figures = before })
	}
}

func (r *randomStudio) sendReport() {
	from, start, measure := pick(r, r.sources[:2]...), r.anyDay(), pick(r, "installs", "revenue")
	covered, before := period{start, min(today-1, start+day(r.IntN(40)))}, r.reports
	if covered.length() > 0 {
		r.reports = append(slices.Clone(before), report{from, measure, covered})
		r.revertible("figures", r.accountReport(from.slug, covered, measure), func() { r.reports = before })
	}
}

func (r *randomStudio) sendRates() {
	base, quote := pick(r, "EUR", "USD", pick(r, currencies...)), pick(r, "USD", pick(r, currencies...))
	if base == quote {
		return
	}
	before := maps.Clone(r.rates)
	var rows []obj
	for d := pick(r, today-history-3, r.anyDay()); d < today; d += day(pick(r, 7, 30, 36, 37, 60)) {
		value := math.Round(dollarsFor[base]/dollarsFor[quote]*(0.8+0.4*r.Float64())*1e6) / 1e6
		r.rates[rate{d, base, quote}] = value
		rows = append(rows, obj{"date": d, "base": base, "quote": quote, "rate": value})
	}
	if rows != nil {
		r.revertible("rates", changeOf(r.post("/exchange-rates/bulk-create", obj{"exchange_rates": rows})), func() { r.rates = before })
	}
}

func (r *randomStudio) changeSubject() {
	app := pick(r, r.apps...)
	changed, path := app, "/apps/"
	if r.oneIn(5) {
		changed, path = pick(r, r.products...), "/products/"
	}
	before := *changed
	var fields obj
	switch {
	case !changed.isApp:
		changed.ended, fields = true, obj{"portfolio_status": "archived"}
	case r.oneIn(2):
		app.ended, fields = true, obj{"implementation_status": "retired"}
	default:
		app.product = pick(r, r.products...)
		fields = obj{"product_slug": app.product.slug}
	}
	r.revertible("subjects", changeOf(r.patch(path+changed.slug, fields)), func() { *changed = before })
}

func (r *randomStudio) changeKind() {
	changed := pick(r, r.sources[2:]...)
	changed.kind = pick(r, sourceKinds...)
	r.patch("/sources/"+changed.slug, obj{"kind": changed.kind})
}

func (r *randomStudio) changeCurrency() {
	r.currency = pick(r, "USD", "EUR", "JPY")
	r.patch("/workspace", obj{"currency": r.currency})
}

func (r *randomStudio) someQuestion(n naive) *question {
	q := &question{naive: n, studio: r.studio, selection: selection{n.byProduct, func(stream) bool { return true }}}
	switch direction, product, app := pick(r, directions...), pick(r, r.products...), pick(r, r.apps...); r.IntN(5) {
	case 0:
		q.filter, q.selection.includes = "&directionSlug="+direction, func(s stream) bool { return s.subject.owner().direction == direction }
	case 1:
		q.filter, q.selection = "&productSlug="+product.slug, n.of(product)
	case 2:
		q.filter, q.selection = "&mobileAppSlug="+app.slug, n.of(app)
	}
	switch d := r.anyDay(); r.IntN(8) {
	case 0:
		q.from = d + 5
	case 1:
		q.to = d
	case 2, 3:
		q.from, q.to = d, d+day(r.IntN(50))
	case 4:
		whole := calendarPeriod(pick(r, "month", "month", "quarter"), d)
		q.from, q.to = whole.From, whole.To
	}
	return q
}

func (r *randomStudio) check() {
	n := naive{calculate(&r.world, false), calculate(&r.world, true)}
	for range 2 {
		q := r.someQuestion(n)
		switch earlier := monthOf(r.anyDay()); r.IntN(10) {
		case 0:
			q.previousFrom = earlier.From
		case 1:
			q.previousTo = earlier.To
		case 2:
			q.previousFrom, q.previousTo = earlier.From, earlier.To
		}
		q.checkSummary(pick(r, "product", "app"), pick(r, "", "-")+pick(r, measuresAndProfit...)+pick(r, "", "_change"), 1+r.IntN(4))
	}
	for _, groupBy := range []string{"none", "product", "app", "platform", "direction", "source"} {
		measure := pick(r, "revenue", pick(r, measuresAndProfit...), pick(r, measuresAndProfit...))
		r.someQuestion(n).checkSeries(measure, pick(r, "day", "week", "month", "quarter"), groupBy)
	}
	(&question{studio: r.studio, filter: pick(r, "", "&directionSlug=north", "&productSlug=p1")}).checkGrowth()
}

func TestSummariesAndSeriesAgreeWithANaiveCalculation(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := newRandomStudio(t, seed)
			for range 8 {
				for range 8 {
					pick(r, r.sendFigures, r.sendFigures, r.sendFigures, r.sendFigures, r.sendRates, r.sendRates, r.revert,
						pick(r, r.sendReport, r.changeSubject), pick(r, r.sendReport, r.changeSubject, r.changeKind, r.changeCurrency))()
				}
				r.check()
			}
		})
	}
}
