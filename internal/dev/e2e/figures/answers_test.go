package figures_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// question is one call to the server, to be held against the naive calculation.
type question struct {
	naive
	*studio
	dates
	// filter is the query's part that makes the selection.
	filter    string
	selection selection
	path      string
}

func camel(name string) string {
	first, second, found := strings.Cut(name, "_")
	if !found {
		return name
	}
	return first + strings.ToUpper(second[:1]) + second[1:]
}

func (q *question) ask(path string, args ...any) gjson.Result {
	q.path = fmt.Sprintf(path, args...) + q.filter
	for name, d := range map[string]day{"from": q.from, "to": q.to, "previousFrom": q.previousFrom, "previousTo": q.previousTo} {
		if d != 0 {
			q.path += fmt.Sprintf("&%s=%s", name, d)
		}
	}
	return q.get("%s", q.path).Get("@this")
}

// differs ends the test, since one wrong rule would otherwise be reported hundreds of times.
func (q *question) differs(what string, got gjson.Result, format string, args ...any) {
	q.t.Helper()
	q.t.Fatalf("GET %s\n%s: want %s\ngot %.1500s", q.path, what, fmt.Sprintf(format, args...), got.Raw)
}

// rounding is how far an answer's two decimals may be from the naive value.
const rounding = 0.0052

func (f figure) agreesWith(got gjson.Result) bool {
	if got.Type == gjson.Null {
		return !f.known
	}
	return f.known && math.Abs(got.Float()-f.value) < rounding
}

func (f figure) String() string {
	return fmt.Sprintf("{%v, known %v, complete %v, %d days, %d holes}", f.value, f.known, f.complete, f.days, len(f.holes))
}

// checkGaps wants each gap to be true and, unless some were left out, each hole to be in one.
func (q *question) checkGaps(what string, gaps gjson.Result, leftOut bool, holes map[hole]bool) {
	unnamed := maps.Clone(holes)
	for _, gap := range gaps.Array() {
		p := period{dayOf(gap.Get("from").String()), dayOf(gap.Get("to").String())}
		needed := false
		for d := range p.days {
			h := hole{gap.Get("sourceSlug").String(), gap.Get("mobileAppSlug").String() + gap.Get("productSlug").String(), gap.Get("currency").String(), d}
			// A gap in money may span days that have none, and one in a level days that it skips.
			if _, isHole := holes[h]; !isHole && (d == p.From || d == p.To) {
				q.differs(what, gaps, "no gap at %v", h)
			}
			needed = needed || holes[h]
			delete(unnamed, h)
		}
		if !needed {
			q.differs(what, gaps, "no gap %s, since the figure is complete", gap.Raw)
		}
	}
	for h, needed := range unnamed {
		if needed && (!leftOut || !gaps.Exists()) {
			q.differs(what, gaps, "a gap at %v", h)
		}
	}
}

// checkTrend returns the figures that it expected.
func (q *question) checkTrend(row string, got gjson.Result, s selection, measure string) (now, before figure) {
	current, previous := q.periods(q.selection.lastDay(measure))
	now, before = q.figure(s, measure, current), q.figure(s, measure, previous)
	what := fmt.Sprintf("%s of %s over %v after %v", measure, row, current, previous)
	holes := maps.Clone(now.holes)
	for h, needed := range before.holes {
		holes[h] = holes[h] || needed
	}
	if !now.present && !before.present && now.complete && before.complete {
		if got.Exists() {
			q.differs(what, got, "nothing")
		}
		return now, before
	}
	if !now.agreesWith(got.Get("current")) || !before.agreesWith(got.Get("previous")) ||
		int(got.Get("days").Int()) != now.days || int(got.Get("previousDays").Int()) != before.days {
		q.differs(what, got, "%v after %v", now, before)
	}
	hasChange := now.known && before.known && now.complete && before.complete && got.Get("previous").Float() > 0
	ratio := got.Get("current").Float() / got.Get("previous").Float()
	wantChange := func(field string, shown bool, ratio float64) {
		if change := got.Get(field); change.Exists() != shown || shown && math.Abs(change.Float()-100*(ratio-1)) > 0.0501 {
			q.differs(what, got, "%s shown: %v, from %v after %v", field, shown, now, before)
		}
	}
	wantChange("changePercent", hasChange, ratio)
	monthly := q.from != 0 && q.to != 0 && current.isWholeMonths() && previous.isWholeMonths()
	wantChange("dailyChangePercent", hasChange && monthly && isSum(measure), ratio*float64(previous.length())/float64(current.length()))
	q.checkGaps(what, got.Get("gaps"), got.Get("gapsLeftOut").Int() > 0, holes)
	return now, before
}

// groups splits the question's selection.
func (q *question) groups(by string) map[string]selection {
	whole := q.selection
	if by == "app" || by == "product" && whole.appsAlone {
		by, whole.calculation = "app", q.byApp
	}
	nameOf := func(s stream) string {
		return map[string]string{
			"none": "total", "product": s.subject.owner().slug, "app": s.subject.slug, "source": s.source.slug,
			"platform": cmp.Or(s.subject.platform, "none"), "direction": cmp.Or(s.subject.owner().direction, "none"),
		}[by]
	}
	groups := map[string]selection{}
	for _, s := range whole.streams {
		if name := nameOf(s); whole.includes(s) {
			groups[name] = whole.narrowed(func(other stream) bool { return nameOf(other) == name })
		}
	}
	return groups
}

func (q *question) checkSummary(groupBy, sort string, limit int) {
	const path = "/metrics-summary?groupBy=%s&sort=%s&limit=%d"
	summary := q.ask(path, groupBy, sort, 50)
	for _, measure := range measuresAndProfit {
		trend := summary.Get("total." + camel(measure))
		q.checkTrend("the total", trend, q.selection, measure)
		current, previous := q.periods(q.selection.lastDay(measure))
		if statedCurrent, statedPrevious := periodsOf(summary, trend); trend.Exists() && (statedCurrent != current || statedPrevious != previous) {
			q.differs("the periods of "+measure, summary, "%v after %v", current, previous)
		}
	}
	sortedBy, byChange := strings.CutSuffix(strings.TrimPrefix(sort, "-"), "_change")
	ranks, listed := map[string]float64{}, 0
	for name, group := range q.groups(groupBy) {
		row, hasFigure := summary.Get(fmt.Sprintf("items.#(record.slug==%q)", name)), false
		for _, measure := range measures {
			current, previous := q.periods(q.selection.lastDay(measure))
			hasFigure = hasFigure || q.figure(group, measure, current).present || q.figure(group, measure, previous).present
		}
		if hasFigure != row.Exists() {
			q.differs("the row "+name, summary.Get("items.#.record.slug"), "listed: %v", hasFigure)
		}
		if !hasFigure {
			continue
		}
		listed++
		for _, measure := range measuresAndProfit {
			if now, before := q.checkTrend(name, row.Get(camel(measure)), group, measure); measure == sortedBy {
				ranks[name] = rank(now, before, byChange, sort[0] == '-')
			}
		}
	}
	order := summary.Get("items.#.record.slug")
	if len(order.Array()) != listed || !inOrder(order, ranks) {
		q.differs("the rows", order, "the order of %v", ranks)
	}
	cut, kept := q.ask(path, groupBy, sort, limit), min(limit, listed)
	if cut.Get("total").Raw != summary.Get("total").Raw || int(cut.Get("leftOut").Int()) != listed-kept ||
		fmt.Sprint(cut.Get("items").Array()) != fmt.Sprint(summary.Get("items").Array()[:kept]) {
		q.differs("a limit", cut, "the same total, and the first %d of %s", kept, order.Raw)
	}
}

// rank is least for the row that comes first.
func rank(now, before figure, byChange, greatestFirst bool) float64 {
	if !now.known || byChange && !before.known {
		return math.Inf(1)
	}
	if byChange {
		now.value -= before.value
	}
	if greatestFirst {
		return -now.value
	}
	return now.value
}

func inOrder(names gjson.Result, ranks map[string]float64) bool {
	reached := math.Inf(-1)
	for _, name := range names.Array() {
		if ranks[name.String()] < reached-4*rounding {
			return false
		}
		reached = ranks[name.String()]
	}
	return true
}

func (q *question) checkSeries(measure, interval, groupBy string) {
	whole := q.current(q.selection.lastDay(measure), func(end day) day {
		start := end + 1
		for range 13 {
			start = calendarPeriod(interval, start-1).From
		}
		if first := q.selection.firstDay(measure); first <= end {
			return max(start, calendarPeriod(interval, first).From)
		}
		return start
	})
	series := q.ask("/metrics-series?measure=%s&interval=%s&groupBy=%s", measure, interval, groupBy)
	var parts []period
	var starts, unfinished []day
	for d := whole.From; d <= whole.To; d = calendarPeriod(interval, d).To + 1 {
		full := calendarPeriod(interval, d)
		part := period{d, min(full.To, whole.To)}
		parts, starts = append(parts, part), append(starts, full.From)
		if part != full || full.To >= today {
			unfinished = append(unfinished, full.From)
		}
	}
	q.wantDays("from and to", series.Get("[from,to]"), []day{whole.From, whole.To})
	q.wantDays("periods", series.Get("periods"), starts)
	q.wantDays("incomplete", series.Get("incomplete"), unfinished)
	ranks, holes := map[string]float64{}, map[hole]bool{}
	for name, group := range q.groups(groupBy) {
		overall := q.figure(group, measure, whole)
		if !overall.present {
			continue
		}
		ranks[name] = rank(overall, figure{}, false, true)
		item := series.Get(fmt.Sprintf("items.#(name==%q)", name))
		if !item.Exists() {
			continue // the count below tells whether it may be left out
		}
		var incomplete []day
		for i, part := range parts {
			f := q.figure(group, measure, part)
			if !f.agreesWith(item.Get(fmt.Sprint("values.", i))) {
				q.differs(fmt.Sprint(name, " over ", part), item, "%v at %d", f, i)
			}
			if !f.complete {
				incomplete = append(incomplete, starts[i])
			}
			maps.Copy(holes, f.holes)
		}
		q.wantDays("incomplete in "+name, item.Get("incomplete"), incomplete)
	}
	names, fit := series.Get("items.#.name"), min(len(ranks), 1000/len(parts))
	if len(names.Array()) != fit || int(series.Get("leftOut").Int()) != len(ranks)-fit || !inOrder(names, ranks) {
		q.differs("the items", series.Get("{leftOut,items.#.name}"), "the first %d of %v", fit, ranks)
	}
	q.checkGaps("gaps", series.Get("gaps"), series.Get("gapsLeftOut").Int() > 0, holes)
}

func (q *question) wantDays(what string, got gjson.Result, want []day) {
	if !slices.EqualFunc(got.Array(), want, func(date gjson.Result, d day) bool { return date.String() == d.String() }) {
		q.differs(what, got, "%v", want)
	}
}

// checkGrowth wants the overview and the products' rows to repeat what summaries say.
func (q *question) checkGrowth() {
	growth, summary := q.ask("/overview?").Get("growth"), q.ask("/metrics-summary?")
	for _, measure := range []string{"installs", "activeUsers", "revenue"} {
		const fields = ".{current,previous,changePercent,days,previousDays}"
		if got, want := growth.Get(measure+fields), summary.Get("total."+measure+fields); got.Raw != want.Raw {
			q.differs(measure+" in the overview", got, "%s", want.Raw)
		}
	}
	for _, product := range q.get("/products").Get("items").Array() {
		total := q.get("/metrics-summary?productSlug=%s", product.Get("slug")).Get("total")
		for field, inSummary := range map[string]string{
			"installs": "installs.current", "installsChangePercent": "installs.changePercent", "revenue": "revenue.current",
			"revenueChangePercent": "revenue.changePercent", "activeUsersChangePercent": "activeUsers.changePercent",
		} {
			if want := total.Get(inSummary).Raw; product.Get("growth."+field).Raw != want {
				q.differs(field+" in the row of "+product.Get("slug").String(), product.Get("growth"), "%s", want)
			}
		}
	}
}
