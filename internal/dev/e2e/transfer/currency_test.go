package transfer_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const (
	plain, plainRow = "date,app,source,", "2026-01-15,squats-ios,app-store,"
	play, playRow   = "Date,Package Name,Daily User Installs,", "2026-01-15,com.example.squats,3,"
)

// wantAmounts checks the rows' currency, revenue, ad spend and installs, in the order of their ids.
func (s studio) wantAmounts(about, want string) {
	s.T.Helper()
	all := s.get("/metrics").Get("items").Array()
	slices.SortFunc(all, func(a, b gjson.Result) int { return cmp.Compare(a.Get("id").Int(), b.Get("id").Int()) })
	var rows []string
	for _, row := range all {
		rows = append(rows, strings.Join([]string{row.Get("currency").Str, row.Get("revenue").Str, row.Get("adSpend").Str, row.Get("installs").String()}, ":"))
	}
	if got := strings.Join(rows, " "); got != want {
		s.T.Errorf("%q gives %s, want %s", about, got, want)
	}
}

func TestAFileStatesItsCurrencies(t *testing.T) {
	s := stocked(t)
	for content, want := range map[string]string{
		play + "revenue,currency\n" + playRow + "900,RUB\n":                             "RUB:900::3",
		play + "Revenue (RUB)\n" + playRow + "900\n":                                    "RUB:900::3",
		plain + "revenue,Валюта\n" + plainRow + "9,usd\n" + plainRow + "900,₽":          "USD:9:: RUB:900::",
		plain + "revenue,currency\n" + plainRow + "9,\n" + plainRow + "8,HRK":           "USD:9:: HRK:8::",
		plain + "revenue,currency\n" + plainRow + "$9,CAD\n" + plainRow + "90 kr,SEK\n": "CAD:9:: SEK:90::",
		plain + "revenue_eur\n" + plainRow + "900\n":                                    "EUR:900::",
		plain + "Revenue in ₽\n" + plainRow + "900 руб.\n":                              "RUB:900::",
		plain + "revenue\n" + plainRow + "R$900\n" + plainRow + "(£2.50)\n":             "BRL:900:: GBP:-2.5::",
		plain + "revenue\n" + plainRow + "$1\n" + plainRow + "\"1 234,5 €\"\n":          "USD:1:: EUR:1234.5::",
		plain + "installs,Revenue (EUR),Ad spend ($)\n" + plainRow + "7,5,3\n":          "EUR:5::7 USD::3:",
		"Sales in TRY\n" + plain + "Revenue (TRY)\n" + plainRow + "900\n":               "TRY:900::",
		"TOP apps in all stores\n" + plain + "revenue\n" + plainRow + "9\n":             "USD:9::",
	} {
		s.load("metrics", content, "Rows:")
		change, exported := s.lastChange(), s.export("metrics")
		s.wantAmounts(content, want)
		s.load("metrics", content, "Created: 0, updated: 0,")
		s.load("metrics", exported, "Created: 0, updated: 0,")
		s.revert(change).OK()
		s.load("metrics", exported, "updated: 0, unchanged: 0.")
		s.wantExport("metrics", exported)
		s.revert(s.lastChange()).OK()
	}
}

func TestAnAmountInDoubtIsNeverStored(t *testing.T) {
	s := stocked(t)
	const unstated = "is named here, but not for the amounts"
	for _, c := range []struct{ content, ignored, want string }{
		{play + "revenue,Unit\n" + playRow + "900,₽\n", "Unit", unstated},
		{plain + "revenue,Merchant currency\n" + plainRow + "900,TRY\n", "Merchant currency", unstated},
		{plain + "revenue,Currency: RUB\n" + plainRow + "900,\n", "Currency: RUB", unstated},
		{plain + "Proceeds (RUB)\n" + plainRow + "900\n", "none", unstated},
		{"Sales in TRY\n" + plain + "revenue\n" + plainRow + "900\n", "none", unstated},
		{"All amounts in CAD\n" + plain + "revenue\n" + plainRow + "$900\n", "none", unstated},
		{"All amounts in RUB\n" + plain + "revenue,currency\n" + plainRow + "900,\n", "none", unstated},
		{play + "revenue\n" + playRow + "900 руб.\n", "none", "it may be BYN or RUB"},
		{plain + "revenue\n" + plainRow + "C$9\n", "none", "is ambiguous"},
		{plain + "revenue\n" + plainRow + "1.234 €\n", "none", "--decimal-mark"},
		{plain + "revenue\n" + plainRow + "5K\n", "none", "is not a number"},
		{plain + "revenue,currency\n" + plainRow + "900,Russian rouble\n", "none", "is not a currency"},
		{plain + "revenue,currency\n" + plainRow + "€9,USD\n", "none", "two currencies"},
		{plain + "Revenue (EUR),currency\n" + plainRow + "9,GBP\n", "none", "two currencies"},
		{plain + "revenue\n" + plainRow + "€9\n2026-01-16,squats-ios,app-store,8\n", "none", `Row 3, column "revenue": This amount names no currency`},
	} {
		for _, flags := range [][]string{nil, {"--ignore-column", c.ignored}} {
			stderr := strings.ToLower(s.refuseWith(flags, "metrics", c.content, c.want))
			if strings.Contains(stderr, "ignore") || strings.Contains(stderr, "delete") || strings.Contains(stderr, "did you mean") {
				t.Errorf("the advice for %q would lose the currency: %s", c.content, stderr)
			}
		}
	}
	s.refuseWith([]string{"--ignore-column", "currency"}, "metrics", plain+"revenue,currency\n"+plainRow+"900,RUB\n", unstated)
	s.load("metrics", plain+"revenue,Revenue (RUB)\n"+plainRow+"9,900\n", "Created: 1,", "--ignore-column", "Revenue (RUB)")
	s.load("metrics", plain+"revenue,currency,Buyer currency\n"+plainRow+"9,USD,RUB\n", "unchanged: 1.", "--ignore-column", "Buyer currency")

	s.REST("PATCH", "/workspace", obj{"currency": "RUB"}).OK()
	s.load("metrics", plain+"revenue\n"+plainRow+"900 руб.\n", "Created: 1,")
	s.refuse("metrics", plain+"revenue\n"+plainRow+"$9\n", `The currency "$" is ambiguous`)
	s.wantAmounts("a new currency", "USD:9:: RUB:900::")
}

func TestSalesAddUpWithinEachCurrency(t *testing.T) {
	s := stocked(t)
	const sales = plain + "installs,revenue,currency\n" + plainRow + "1,4.99,EUR\n" + plainRow + "1,3,\n" + plainRow + "1,4.99,EUR\n" + plainRow + ",2,USD\n"
	s.refuse("metrics", sales, `Row 3, column "installs"`, `Row 5, column "revenue"`)
	s.load("metrics", sales, "Rows: 4. Created: 2, updated: 0, unchanged: 0.\nRows combined with an earlier one of the same day: 2.", "--add-up")
	s.wantAmounts(sales, "EUR:9.98::3 USD:5::")
	s.load("metrics", plain+"installs,revenue\n"+plainRow+"4,20\n", "Also changed: 1 deleted: metric")
	s.wantAmounts("a resend", "USD:20::4")
}

func TestRatesImportAsPeopleSaveThem(t *testing.T) {
	s := stocked(t)
	const clean = "date,base,quote,rate\n2026-01-02,EUR,USD,1.085\n2026-01-15,USD,IDR,16250.5\n"
	s.load("exchange_rates", clean, "Created: 2,")
	for _, content := range []string{
		s.export("exchange_rates"),
		"Rates\r\n\r\nDate;Base;Quote;Rate\r\n02.01.2026;eur;usd;1,085\r\n15.01.2026; USD ;IDR;16.250,5\r\n",
		"date,base,quote,rate\n1/2/26,€,$,1.085\n1/15/26,USD,IDR,\"16,250.50\"\n",
	} {
		s.load("exchange_rates", content, "Rows: 2. Created: 0, updated: 0, unchanged: 2.")
	}
	const header = "date;base;quote;rate\n"
	s.refuse("exchange_rates", header+"2026-01-03;EUR;EUR;1\n2962-01-03;EUR;USD;1\n2026-01-04;EUR;USD;0\n2026-01-05;EUR;XYZ;1\n",
		`Row 2, column "quote": The base and the quote are both EUR`, `Row 3, column "date": The date 2962-01-03 is in the future`, "Row 4,", "Row 5,")
	s.refuse("exchange_rates", header+"2026-01-03;EUR;USD;1,085\n", "ambiguous", "--decimal-mark")
	s.refuse("exchange_rates", header+"2026-01-03;EUR;USD;1\n2026-01-03;EUR;USD;2\n", "Row 2 is about the same exchange rate")
	s.wantExport("exchange_rates", clean)

	rate := obj{"date": "2026-01-02", "base": "eur", "quote": "USD", "rate": 1.1}
	s.Tool("create_exchange_rate", rate).OK().Want("replaced.0.previous.rate", 1.085)
	s.Tool("list_exchange_rates", obj{"base": "eur"}).OK().Want("items.#.rate", []float64{1.1})
	s.REST("PATCH", "/exchange-rates/1", obj{"base": "USD"}).Refused("ValidationFailed", "both USD")
}

func TestEveryWriteSaysWhatIsNotCounted(t *testing.T) {
	s := stocked(t)
	s.post("/sources", obj{"name": "hand", "kind": "manual"})
	s.post("/sources", obj{"name": "banners", "kind": "ads"})
	row := func(source, date string) obj {
		return obj{"mobileAppSlug": "squats-ios", "sourceSlug": source, "date": date, "revenue": "5000"}
	}
	said := func(date string) string {
		return "Stored but not counted: revenue of the source hand on " + date + ", because the source app-store has that day. " +
			"To add revenue such as a sponsorship or web payments, use a source of the kind direct."
	}
	s.REST("POST", "/metrics", row("app-store", "2026-01-15")).OK().Want("notCounted", nil)
	s.REST("POST", "/metrics?dryRun=true", row("hand", "2026-01-15")).OK().Want("notCounted", said("2026-01-15"))
	const content = plain + "revenue\n2026-01-15,squats-ios,hand,5000\n"
	s.load("metrics", content, said("2026-01-15"), "--dry-run")
	s.Tool("import_metrics", obj{"csv": content}).OK().Want("created", 1).Want("not_counted", said("2026-01-15"))
	s.load("metrics", content, "unchanged: 1.\n"+said("2026-01-15"))
	byHand := "/metrics/" + s.get("/metrics?sourceSlug=hand").Get("items.0.id").Raw
	s.REST("PATCH", byHand, obj{"date": "2026-01-16"}).OK().Want("notCounted", nil)
	s.REST("PATCH", "/metrics/1", obj{"date": "2026-01-16"}).OK().Want("notCounted", said("2026-01-16"))
	s.get(byHand).Want("notCounted", nil)
	s.REST("POST", "/metrics/bulk-create", obj{"metrics": []obj{row("hand", "2026-01-17"), row("app-store", "2026-01-17")}}).OK().
		Want("items.1.notCounted", said("2026-01-17"))

	s.load("metrics", plain+"installs,rating\n2026-01-01,squats-ios,banners,1,4\n2026-01-03,squats-ios,banners,1,4\n",
		"installs, rating of the source banners from 2026-01-01 to 2026-01-03 (4 figures), because a source of the kind ads gives only revenue, ad_spend.")
	s.load("metrics", "date,product,source,revenue\n2026-01-16,squats,app-store,1\n", "the product's own row stands in for its apps' rows")
}
