package figures_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// The simulated studio has figures from before it is watched, so that every period has one before it.
var (
	simulated = period{dayOf("2025-05-01"), dayOf("2026-03-17")}
	watched   = period{dayOf("2025-09-19"), simulated.To}

	launch      = dayOf("2025-11-03")
	retirement  = dayOf("2025-12-12")
	sponsorship = dayOf("2026-01-14")
)

const launchedProduct, retiredProduct = 4, 6

// simulation knows every figure from the day it happens, while the server hears of it late.
type simulation struct {
	random *rand.Rand
	truth  map[string]map[day]float64
	// arrivals has the CSV lines that reach the server on each day.
	arrivals map[day][]string
}

func (sim *simulation) happens(source, app, measure string, d, arrival day, value float64) {
	if value == 0 {
		return // stores write no row for a day without sales
	}
	cells := map[string]string{measure: fmt.Sprint(value)}
	line := fmt.Sprintf("%s,%s,%s,%s,%s,%s,%s\n", source, app, d, cells["installs"], cells["active_users"], cells["revenue"], cells["ad_spend"])
	arrival = max(arrival, watched.From)
	sim.arrivals[arrival] = append(sim.arrivals[arrival], line)
	sim.truth[measure][d] += value
}

// count draws how many things happen on a day, from a Poisson distribution.
func (sim *simulation) count(mean float64) (n float64) {
	if mean > 30 {
		return max(0, math.Round(mean+sim.random.NormFloat64()*math.Sqrt(mean)))
	}
	for waited := sim.random.ExpFloat64(); waited < mean; waited += sim.random.ExpFloat64() {
		n++
	}
	return n
}

// runApp gives an app of the product with a rank its life. Sizes fall with rank, and the last ten products sell twice a week.
func (sim *simulation) runApp(rank int, source, app string) {
	life := simulated
	switch rank {
	case launchedProduct:
		life.From = launch
	case retiredProduct:
		life.To = retirement - 1
	}
	size, drift := (0.5+sim.random.Float64())*600/math.Pow(float64(rank), 1.7), sim.random.NormFloat64()*0.003
	for d := range life.days {
		size *= math.Exp(drift + sim.random.NormFloat64()*0.02)
		installs := size * (1 + 0.2*math.Sin(2*math.Pi*float64(d)/7))
		sales := installs / 10
		if rank > 15 {
			sales = 2.0 / 7
		}
		countsArrive, moneyArrives := d+2, d+2
		if source == "google-play" {
			countsArrive, moneyArrives = d+5, monthOf(d).To+5
		}
		sim.happens(source, app, "installs", d, countsArrive, sim.count(installs))
		sim.happens(source, app, "active_users", d, countsArrive, sim.count(size*12))
		sim.happens(source, app, "revenue", d, moneyArrives, sim.count(sales)*4.25)
	}
}

func newSimulation(s *studio, seed uint64) *simulation {
	sim := &simulation{
		random:   rand.New(rand.NewPCG(seed, 0)),
		truth:    map[string]map[day]float64{"installs": {}, "active_users": {}, "revenue": {}, "ad_spend": {}},
		arrivals: map[day][]string{},
	}
	s.add("/directions", "studio", obj{})
	s.addSources("app-store", "google-play", "ads", "direct")
	for rank := 1; rank <= 25; rank++ {
		product := fmt.Sprint("p", rank)
		s.addProduct(product, "studio")
		sim.runApp(rank, "app-store", product+"-ios")
		sim.runApp(rank, "google-play", product+"-android")
	}
	sim.happens("direct", "p2-ios", "revenue", sponsorship, sponsorship+1, 5000)
	// Campaigns last under 14 days. A longer one looks like a daily feed that broke, and profit then has a gap until a zero is sent.
	for start := simulated.From; start < simulated.To; start += day(20 + sim.random.IntN(50)) {
		app := fmt.Sprintf("p%d-android", 1+sim.random.IntN(3))
		for d := range (period{start, start + day(3+sim.random.IntN(10))}).days {
			sim.happens("ads", app, "ad_spend", d, d+1, sim.count(120))
		}
	}
	return sim
}

func (sim *simulation) total(measure string, p period) (sum float64) {
	if measure == "profit" {
		return sim.total("revenue", p) - sim.total("ad_spend", p)
	}
	for d := range p.days {
		sum += sim.truth[measure][d]
	}
	return sum
}

// periodsOf gives the periods that a summary states for one measure's trend.
func periodsOf(summary, trend gjson.Result) (current, previous period) {
	stated := func(name string) period {
		p := trend.Get(name)
		if !p.Exists() {
			p = summary.Get(name)
		}
		return period{dayOf(p.Get("from").String()), dayOf(p.Get("to").String())}
	}
	return stated("period"), stated("previousPeriod")
}

func TestASimulatedStudioSeesItsTrueChangesOnNearlyEveryDay(t *testing.T) {
	s := newStudio(t)
	sim := newSimulation(s, *firstSeed)
	// A change counts only if it is about the newest days that the late source allows.
	longestWait := map[string]day{"installs": 5, "active_users": 5, "revenue": 35, "profit": 35}
	shown, worst := map[string]int{}, map[string]float64{}
	for now := range watched.days {
		s.setToday(now)
		if now == retirement {
			for _, platform := range []string{"ios", "android"} {
				s.patch(fmt.Sprintf("/apps/p%d-%s", retiredProduct, platform), obj{"implementation_status": "retired"})
			}
		}
		s.post("/metrics/import", obj{"csv": "source_slug,mobile_app_slug,date,installs,active_users,revenue,ad_spend\n" + strings.Join(sim.arrivals[now], "")})
		summary := s.get("/metrics-summary?limit=1").Get("@this")
		for measure, wait := range longestWait {
			trend := summary.Get("total." + camel(measure))
			current, previous := periodsOf(summary, trend)
			if !trend.Get("changePercent").Exists() || current.To < now-wait {
				t.Logf("on %s, %s has no change, or an old one: %s", now, measure, trend.Raw)
				continue
			}
			truth := 100 * (sim.total(measure, current)/sim.total(measure, previous) - 1)
			off := math.Abs(trend.Get("changePercent").Float() - truth)
			if off > 5 {
				t.Errorf("on %s, %s truly changed by %.1f%%, but the summary has %s", now, measure, truth, trend.Raw)
			}
			shown[measure]++
			worst[measure] = max(worst[measure], off)
		}
	}
	for measure := range longestWait {
		t.Logf("%s: shown on %d of %d days, at most %.2f points from the truth", measure, shown[measure], watched.length(), worst[measure])
		if float64(shown[measure]) < 0.95*float64(watched.length()) {
			t.Errorf("the change in %s is shown on fewer than 95%% of days", measure)
		}
	}
}
