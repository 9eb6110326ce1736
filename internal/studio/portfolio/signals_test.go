package portfolio_test

import (
	"math"
	"testing"
)

func TestASustainedDeclineIsRaised(t *testing.T) {
	s := storeStudio(t)
	for period, revenue := range []int{160, 240, 320, 400} {
		s.daily("app,run-ios", "revenue", 28*period+28, 28*period+1, revenue)
	}
	s.do("attention", "").wantItems(
		"medium sustained-decline Run: Down in each of three 28-day periods: revenue -60% in all (-20%, -25%, -33%) up to 2027-03-14.")
	s.do("attention", `"direction_slug": "home"`).want("total", "0")
	s.do("update_product", `"product_slug": "run", "portfolio_status": "frozen"`)
	s.do("attention", "").want("total", "0")
}

func TestASilentAppIsRaisedAndItsGapNamed(t *testing.T) {
	s := storeStudio(t)
	s.daily("app,run-ios", "installs", 56, 19, 100)
	s.daily("app,run-web", "installs", 56, 1, 10)
	s.do("attention", "").wantItems("medium app-silent Run iOS: Reported daily by store until 2027-02-24, and no figure in the 19 days since.").
		want("items.0.[product_slug,record.slug]", `["run","run-ios"]`)
	const gap = `[{"source_slug":"store","mobile_app_slug":"run-ios","from":"2027-02-25","to":"2027-03-14"}]`
	s.do("overview", "").want("growth.installs.[current,previous,change_percent,gaps]", "[1280,3080,"+gap+"]")
	s.do("list_products", "").want("items.0.growth.[to,installs,previous_installs,installs_change_percent,gaps]", `["2027-03-14",1280,3080,`+gap+"]")
	s.do("director_brief", "").says(
		"Installs, 2027-02-15 to 2027-03-14: 1,280 against 3,080 before (change withheld: no figures from store for run-ios, 2027-02-25",
		"installs 1280 against 3080 before up to 2027-03-14, gaps: no figures from store for run-ios")

	s.do("update_product", `"product_slug": "run", "portfolio_status": "frozen"`)
	s.do("attention", "").want("total", "0")
	s.do("update_product", `"product_slug": "run", "portfolio_status": "next"`)
	s.daily("app,run-ios", "installs", 18, 1, 0)
	s.do("attention", `"kind": "app-silent"`).want("total", "0")
}

func TestADirectionCountsItsAppsThatHaveNoProduct(t *testing.T) {
	s := storeStudio(t)
	s.create("app", `"name": "Stray", "platform": "iOS", "direction_slug": "home"`)
	s.daily("app,stray", "installs", 70, 12, 10)
	s.create("decision", decisionText+`"direction_slug": "home", "decided_at": "2027-02-03"`)
	s.do("overview", `"direction_slug": "home"`).want("growth.installs.previous", "280").want("attention.items.#.kind", `["app-silent","app-without-product"]`)
	s.do("get_decision", `"decision_id": 1`).want("outcome.figures.installs.previous", "280")
}

func TestAMissingRateIsRaisedUntilItArrives(t *testing.T) {
	s := storeStudio(t)
	s.daily("app,run-ios", "revenue,currency", 5, 3, "10,EUR")
	s.do("attention", "").wantItems(
		"medium missing-rate Store: No rate from EUR to USD for 3 days, 2027-03-10 to 2027-03-12, so that money is left out of totals.")
	s.do("attention", `"direction_slug": "home"`).want("total", "0")
	s.create("exchange_rate", `"date": "2027-03-10", "base": "EUR", "quote": "USD", "rate": 1.1`)
	s.do("overview", "").want("[attention.total,growth.revenue.current]", `[0,"33"]`)
}

func TestTheNumbersOfTheSampleAgree(t *testing.T) {
	s := sampleStudio(t)
	const sleep = `"product_slug": "sleep-sounds"`
	overview, row := s.do("overview", sleep), s.do("get_product", sleep)
	summary := s.do("get_metrics_summary", sleep).want("period.to", `"2027-03-12"`) // Google Play is late
	for _, name := range []string{"installs", "revenue"} {
		trend := overview.Get("growth." + name)
		current, previous, change := trend.Get("current"), trend.Get("previous"), trend.Get("change_percent")
		if !change.Exists() || math.Abs(100*(current.Float()/previous.Float()-1)-change.Float()) > 0.05 {
			t.Errorf("%s is %s", name, trend.Raw)
		}
		summary.want("total."+name, trend.Raw)
		row.want("growth.["+name+",previous_"+name+","+name+"_change_percent]", "["+current.Raw+","+previous.Raw+","+change.Raw+"]")
	}
}

func TestTheSampleShowsEveryRule(t *testing.T) {
	s := sampleStudio(t)
	whole := s.do("get_metrics_summary", "").want("total.revenue.period.to", `"2027-03-05"`).want("total.revenue.gaps.#.currency", `["GBP"]`)
	for _, name := range []string{"installs", "active_users", "revenue", "profit", "uninstalls", "crashes"} {
		if trend := whole.Get("total." + name); !trend.Get("change_percent").Exists() {
			t.Errorf("%s has no change: %s", name, trend.Raw)
		}
	}
	s.do("get_metrics_summary", `"product_slug": "receipt-scanner"`).want("total.installs.gaps.#.mobile_app_slug", `["receipt-scanner-ios"]`)
	s.do("get_metrics_series", `"measure": "revenue", "group_by": "source"`).want("items.#.name", `["app-store","google-play","ad-network","sponsors"]`)
	for id, verdict := range map[string]string{"4": `"met"`, "5": `"too-early"`, "6": `"missed"`} {
		s.do("get_decision", `"decision_id": `+id).want("outcome.verdict", verdict)
	}
}
