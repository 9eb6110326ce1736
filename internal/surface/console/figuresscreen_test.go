package console_test

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/project-apps/project-apps/internal/engine/naming"
)

func daysAgo(days int) string { return time.Now().UTC().AddDate(0, 0, -days).Format(time.DateOnly) }

func withClass(within *html.Node, class string) []*html.Node {
	return slices.DeleteFunc(elements(within), func(node *html.Node) bool { return !slices.Contains(strings.Fields(attribute(node, "class")), class) })
}

func (p page) download(label string) [][]string {
	p.t.Helper()
	answer := p.Get(attribute(p.find("a", label), "href"))
	text, marked := strings.CutPrefix(answer.Body, "\ufeff")
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || !marked || !strings.HasPrefix(answer.Header.Get("Content-Disposition"), "attachment") {
		p.t.Fatalf("%s: %s gave %v: %.200s", p.path, label, err, answer.Body)
	}
	return rows
}

// sameFigure compares what is shown with the API's value. Without a value, no number may be shown.
func (p page) sameFigure(where, shown string, want gjson.Result) {
	p.t.Helper()
	number, err := strconv.ParseFloat(strings.NewReplacer(",", "", "%", "", " USD", "").Replace(shown), 64)
	if known := want.Type != gjson.Null; known != (err == nil) || known && number != want.Float() {
		p.t.Errorf("%s shows %q in %s, and the API gives %q", p.path, shown, where, want.Raw)
	}
}

// allScorecardNames follows the scorecard through its pages.
func (p page) allScorecardNames() []string {
	if !strings.Contains(textOf(p.byID("scorecard")), "Next page") {
		return p.scorecardNames()
	}
	return append(p.scorecardNames(), p.click("Next page").allScorecardNames()...)
}

func (p page) scorecardNames() (names []string) {
	for _, heading := range elements(elements(p.byID("scorecard"), "tbody")[0], "th") {
		names = append(names, textOf(heading))
	}
	return names
}

func TestEveryNumberOnTheFiguresScreenIsTheAPIs(t *testing.T) {
	s, p := studio(t)
	direction := s.REST("GET", "/products/push-ups", nil).OK().Get("directionSlug").Str
	for _, c := range []struct{ of, filter, measure, interval, group, dates string }{
		{"", "", "installs", "day", "", ""},
		{"", "", "revenue", "week", "source", "&from=" + daysAgo(80) + "&to=" + daysAgo(0)},
		{"", "", "profit", "month", "direction", "&from=" + daysAgo(400)},
		{"", "", "rating", "week", "product", "&to=" + daysAgo(20)},
		{"direction." + direction, "&directionSlug=" + direction, "active_users", "quarter", "platform", "&from=" + daysAgo(200)},
		{"product.push-ups", "&groupBy=app&productSlug=push-ups", "revenue", "day", "app", ""},
		{"product.receipt-scanner", "&groupBy=app&productSlug=receipt-scanner", "active_users", "day", "", ""},
		{"product.receipt-scanner", "&groupBy=app&productSlug=receipt-scanner", "installs", "week", "", ""},
		{"app.push-ups-ios", "&mobileAppSlug=push-ups-ios", "crash_free", "week", "", ""},
	} {
		shown := p.open(fmt.Sprintf("/figures?of=%s&measure=%s&interval=%s&group=%s%s", c.of, c.measure, c.interval, c.group, c.dates))
		summary := s.REST("GET", "/metrics-summary?limit=50&sort=-"+c.measure+c.filter+c.dates, nil).OK()
		total, period := summary.Get("total."+naming.Camel(c.measure)), summary.Get("period")
		if total.Get("period").Exists() {
			period = total.Get("period")
		}
		shown.sameFigure("the headline", textOf(withClass(shown.byID("chart"), "figure")[0]), total.Get("current"))
		shown.form("Show these dates").holds("from", period.Get("from").Str, "to", period.Get("to").Str)
		shown.hasScorecard(summary.Get("items").Array(), c.measure)

		asked, _ := url.ParseQuery(fmt.Sprintf("measure=%s&interval=%s&from=%s&to=%s%s", c.measure, c.interval, period.Get("from"), period.Get("to"), c.filter))
		if asked.Del("groupBy"); c.group != "" {
			asked.Set("groupBy", c.group)
		}
		shown.hasSeries(gjson.Parse(s.REST("GET", "/metrics-series?"+asked.Encode(), nil).OK().Body))
	}
}

func (p page) hasSeries(series gjson.Result) {
	p.t.Helper()
	items, periods, file := series.Get("items").Array(), series.Get("periods").Array(), p.download("Download the chart")
	rows, slots := elements(elements(p.byID("values"), "tbody")[0], "tr"), elements(withClass(p.root, "slots")[0], "div")
	if len(items) == 0 || len(rows) != len(periods) || len(slots) != len(periods) || len(file) != 1+len(periods) || len(file[0]) != 5+len(items) {
		p.t.Fatalf("%s has %d rows and the columns %q for %d periods and %d items", p.path, len(rows), file[0], len(periods), len(items))
	}
	for i, start := range periods {
		cut := strings.Contains(series.Get("incomplete").Raw, start.Str)
		if strings.Contains(textOf(slots[i]), "Incomplete period") != cut {
			p.t.Errorf("%s says %q of %s, and the incomplete periods are %s", p.path, textOf(slots[i]), start, series.Get("incomplete"))
		}
		incomplete := cut
		for n, item := range items {
			want, patchy := item.Get("values").Array()[i], strings.Contains(item.Get("incomplete").Raw, start.Str)
			incomplete = incomplete || patchy
			if p.sameFigure("the file", file[1+i][2+n], want); n >= 8 {
				continue
			}
			reading := withClass(slots[i], "reading")[n]
			p.sameFigure("the table", textOf(withClass(rows[i], "number")[n]), want)
			p.sameFigure("the chart", textOf(elements(reading, "b")[0]), want)
			if strings.Contains(textOf(reading), "incomplete") != (patchy && want.Type != gjson.Null) {
				p.t.Errorf("%s says %q of %s, and the API %s", p.path, textOf(reading), start, item.Get("incomplete"))
			}
		}
		if got := file[1+i][3+len(items)]; got != strconv.FormatBool(incomplete) {
			p.t.Errorf("%s: the file says incomplete=%s of %s", p.path, got, start)
		}
	}
}

func (p page) hasScorecard(items []gjson.Result, chosen string) {
	p.t.Helper()
	file, rows := p.download("Download the scorecard"), elements(elements(p.byID("scorecard"), "tbody")[0], "tr")
	if len(items) == 0 || len(rows) != len(file)-1 || file[0][4] != chosen {
		p.t.Fatalf("%s has %d rows, and its file %d with the columns %q", p.path, len(rows), len(file)-1, file[0])
	}
	for i, item := range items {
		if title := item.Get("record.title").Str; p.scorecardNames()[i] != title || file[1+i][0] != title {
			p.t.Errorf("%s has %q in row %d, and the API %q", p.path, p.scorecardNames()[i], i, title)
		}
		// The second cell is the first measure's change.
		cells := slices.Delete(elements(rows[i], "td"), 1, 2)
		for n, cell := range cells {
			at := 4 + 6*n
			trend, change := item.Get(naming.Camel(file[0][at])), ""
			for _, shown := range withClass(cell, "change") {
				change = textOf(shown)
			}
			p.sameFigure("the scorecard", textOf(withClass(cell, "number")[0]), trend.Get("current"))
			p.sameFigure("the scorecard's change", change, trend.Get("changePercent"))
			for offset, field := range []string{"current", "previous", "changePercent"} {
				p.sameFigure("the file's "+file[0][at+offset], file[1+i][at+offset], trend.Get(field))
			}
		}
	}
}

func TestPresetsChooseTheirDatesAndKeepTheRest(t *testing.T) {
	s, p := studio(t)
	last, _ := time.Parse(time.DateOnly, s.REST("GET", "/metrics-summary?productSlug=plank", nil).OK().Get("period.to").Str)
	today := time.Now().UTC()
	month := func(of time.Time, back int) time.Time { return of.AddDate(0, -back, 1-of.Day()) }
	shown := p.open("/products/plank").click("Installs").form("Apply").with("group", "platform").ask()
	for label, want := range map[string][2]time.Time{
		"7 days": {last.AddDate(0, 0, -6), last}, "28 days": {last.AddDate(0, 0, -27), last}, "90 days": {last.AddDate(0, 0, -89), last},
		"12 months": {month(last, 11), last}, "Last month": {month(today, 1), month(today, 0).AddDate(0, 0, -1)},
	} {
		shown.click(label).form("Show these dates").
			holds("from", want[0].Format(time.DateOnly), "to", want[1].Format(time.DateOnly), "of", "product.plank", "group", "platform")
	}
	shown.click("This month").form("Show these dates").holds("from", month(today, 0).Format(time.DateOnly))
	shown.click("This year").form("Show these dates").holds("from", today.Format("2006")+"-01-01")
	shown.form("Show these dates").with("from", daysAgo(9), "to", daysAgo(3)).ask().form("Apply").holds("from", daysAgo(9), "group", "platform")
}

// ask sends a form whose method is GET.
func (f form) ask() page {
	f.t.Helper()
	return f.open(f.action + "?" + f.values.Encode())
}

func TestTheFiguresScreenSaysWhatIsWrongWithAnAddress(t *testing.T) {
	_, p := studio(t)
	for query, want := range map[string]string{
		"measure=fame": `"fame", which is not`, "period=ever": `"ever"`, "interval=hour": `"hour"`, "group=colour": `"colour"`, "sort=fame": "cannot be sorted",
		"from=2024-02-30": "is not a date", "to=0000-01-01": "is not a date", "from=2024-03-01&to=2024-02-01": "before it starts",
		"from=2001-01-01&interval=day": "Choose a longer interval", "from=0001-01-01&to=9999-12-31": "39996 quarters",
	} {
		p.visit("/figures?"+query).shows(http.StatusUnprocessableEntity, want, "Interval")
		p.visit("/figures/series.csv?"+query).shows(http.StatusUnprocessableEntity, want)
	}
	for _, of := range []string{"task.1", "product.none", "product", "product.Not%20a%20slug"} {
		p.visit("/figures?of=" + of).shows(http.StatusNotFound)
	}
	p.open("/figures?to=0001-01-03", "No source has reported")
	p.open("/figures?from=9999-12-30", "No source has reported")
	p.open("/figures?group=product&skip=999").click("Previous groups").shows(http.StatusOK, "Show as a table").lacks("##")
}

func TestTheScorecardHasEveryProductAndItsFileKeepsTextAsText(t *testing.T) {
	s, p := studio(t)
	const formula = `=HYPERLINK("x";"<b>y</b>")`
	before := int(s.REST("GET", "/overview", nil).OK().Get("productCount").Int())
	figures := "product,source,date,installs\n"
	for i := range 60 {
		name := fmt.Sprint("Extra ", i)
		if i == 59 {
			name = formula
		}
		s.REST("POST", "/products", map[string]any{"name": name, "slug": fmt.Sprint("extra-", i), "directionId": 1}).OK()
		if i > 0 {
			figures += fmt.Sprintf("extra-%d,manual-entry,%s,%d\n", i, daysAgo(15), 1_000_000+i)
		}
	}
	s.Tool("import_metrics", map[string]any{"csv": figures}).OK()

	shown := p.open("/figures?group=product", fmt.Sprint(before+60, " products"), "Groups 1 to 8 of ").lacks("<b>y")
	names := shown.allScorecardNames()
	if names[0] != formula || names[58] != "Extra 1" || !slices.Contains(names, "Extra 0") {
		t.Errorf("the scorecard has %q", names)
	}
	card, series := shown.download("Download the scorecard"), shown.download("Download the chart")
	if card[1][0] != "'"+formula || len(card) != 1+len(names) || series[0][2] != "'"+formula || series[0][60] != "Extra 1" {
		t.Errorf("the files start with %q and %q", card[1], series[0])
	}
	if legend := textOf(withClass(shown.click("Next groups").root, "legend")[0]); !strings.Contains(legend, "Extra 51 1,000,051") {
		t.Errorf("the next groups are %q", legend)
	}
	byName := shown.click("Product")
	sorted := byName.allScorecardNames()
	if !slices.IsSortedFunc(sorted, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) }) {
		t.Errorf("by name, the order is %q", sorted)
	}
	if reversed := byName.click("Product").scorecardNames(); reversed[0] != sorted[len(sorted)-1] {
		t.Errorf("the other way round, the order is %q", reversed)
	}
	fallen := s.REST("GET", "/metrics-summary?sort=installs_change", nil).OK().Get("items.0.record.title").Str
	if first := shown.click("Change").click("Change").scorecardNames()[0]; first != fallen {
		t.Errorf("the greatest fall is %q's, and the API says %q's", first, fallen)
	}
}

func TestTheScorecardsPagesTogetherAreItsFile(t *testing.T) {
	s, p := studio(t)
	figures := "product,source,date,installs\n"
	for i := range 110 {
		s.REST("POST", "/products", map[string]any{"name": fmt.Sprint("Extra ", i), "slug": fmt.Sprint("extra-", i), "directionId": 1}).OK()
		if i%10 > 0 {
			figures += fmt.Sprintf("extra-%d,manual-entry,%s,%d\n", i, daysAgo(15), i*37%50)
		}
	}
	s.Tool("import_metrics", map[string]any{"csv": figures}).OK()
	for _, sort := range []string{"", "installs_change", "-name"} {
		first := p.open("/figures?sort=" + sort).lacks("First page")
		second := first.click("Next page")
		var want []string
		for _, row := range second.download("Download the scorecard")[1:] {
			want = append(want, row[0])
		}
		if got := first.allScorecardNames(); len(want) < 110 || !slices.Equal(got, want) {
			t.Errorf("by %q the pages have %q, and the file %q", sort, got, want)
		}
		if sorted := second.click("Change").allScorecardNames(); len(sorted) != len(want) {
			t.Errorf("another order has %d rows from its first page on", len(sorted))
		}
	}
}

func TestDecisionsAreMarkedOnTheirOwnCharts(t *testing.T) {
	s, p := studio(t)
	s.REST("POST", "/apps", map[string]any{"name": "Second", "platform": "Web", "productSlug": "push-ups"}).OK()
	s.Tool("import_metrics", map[string]any{"csv": "app,source,date,installs\nsecond,manual-entry," + daysAgo(5) + ",7"}).OK()
	decide := func(title string, ago int, key, slug string) string {
		made := s.REST("POST", "/decisions", map[string]any{"title": title, "decision": "Do it.", "decidedAt": daysAgo(ago), key: slug}).OK()
		return "/decisions/" + made.Get("id").String()
	}
	own, old := decide("New icon", 12, "productSlug", "push-ups"), decide("Old icon", 70, "productSlug", "push-ups")
	ofApp, other := decide("Widget", 14, "mobileAppSlug", "push-ups-ios"), decide("Timer", 12, "productSlug", "plank")
	for path, want := range map[string][]string{
		"/products/push-ups": {own, ofApp}, "/figures?of=product.push-ups&period=90d": {own, old, ofApp}, "/figures": nil,
		"/figures?of=app.push-ups-ios": {own, ofApp}, "/apps/second": {own},
	} {
		links := elements(withClass(p.open(path).root, "plot")[0], "a")
		for _, decision := range []string{own, old, ofApp, other} {
			if slices.ContainsFunc(links, func(a *html.Node) bool { return attribute(a, "href") == decision }) != slices.Contains(want, decision) {
				t.Errorf("%s should mark %q, and is wrong about %s", path, want, decision)
			}
		}
	}
	p.open(old).click("See the chart").shows(http.StatusOK, "Old icon")
}

func TestTheDashboardCountsAppsAndWhatItsPanelsLeaveOut(t *testing.T) {
	s, p := studio(t)
	for i := range 21 {
		direction := s.REST("POST", "/directions", map[string]any{"name": fmt.Sprint("Line ", i)}).OK().Get("id").Int()
		s.REST("POST", "/products", map[string]any{"name": fmt.Sprint("Shaky ", i), "directionId": direction, "healthStatus": "at-risk"}).OK()
	}
	overview, apps := s.REST("GET", "/overview", nil).OK(), s.REST("GET", "/apps?count=true", nil).OK().Get("total").String()
	risks := 10 + overview.Get("risksLeftOut").Int()
	dashboard := p.open("/", "Apps"+apps, "10 of "+overview.Get("attention.total").String(), fmt.Sprint("10 of ", risks),
		fmt.Sprint("20 of ", 20+overview.Get("directionsLeftOut").Int()), "The latest 5")
	dashboard.click("Apps").shows(http.StatusOK, apps+" apps")
	p.open(attribute(elements(elements(dashboard.root, "footer")[0], "a")[0], "href"), fmt.Sprint(risks, " products"))
}
