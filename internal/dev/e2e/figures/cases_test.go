package figures_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/dev/testbed"
)

var lastFourWeeks, fourWeeksBefore = lastDays(28), period{today - 56, today - 29}

// smallStudio has the products timer and notes, each with an app in both stores.
func smallStudio(t *testing.T) *studio {
	t.Helper()
	s := newStudio(t)
	s.add("/directions", "tools", obj{})
	s.addSources("app-store", "google-play")
	s.addProduct("timer", "tools")
	s.addProduct("notes", "tools")
	return s
}

func gapOf(source, app string, p period) []obj {
	return []obj{{"sourceSlug": source, "mobileAppSlug": app, "from": p.From, "to": p.To}}
}

func TestSalesThatNearlyStopAreNoRise(t *testing.T) {
	const sales = "mobile_app_slug,date,revenue\ntimer-ios,2026-02-27,10\ntimer-ios,2026-03-17,20\n"
	const revenue = "/metrics-summary?productSlug=timer"
	t.Run("from an account's reports", func(t *testing.T) {
		s := smallStudio(t)
		s.daily("app-store", "timer-ios", "revenue", fourWeeksBefore, 10)
		s.post("/metrics/import", obj{"source_slug": "app-store", "csv": sales})
		s.accountReport("app-store", lastFourWeeks, "revenue")
		s.get(revenue).Want("total.revenue.current", "30").Want("total.revenue.previous", "280").
			Want("total.revenue.changePercent", -89.3).Want("total.revenue.gaps", nil)
	})
	t.Run("from plain rows", func(t *testing.T) {
		s := smallStudio(t)
		s.daily("app-store", "timer-ios", "revenue", fourWeeksBefore, 10)
		s.post("/metrics/import", obj{"source_slug": "app-store", "csv": sales})
		s.get(revenue).Want("total.revenue.current", "30").Want("total.revenue.previous", "280").Want("total.revenue.changePercent", nil).
			Want("total.revenue.gaps", gapOf("app-store", "timer-ios", period{dayOf("2026-02-18"), dayOf("2026-02-26")}))
	})
}

func TestAnAppThatFallsSilentIsNotSteady(t *testing.T) {
	silence := lastDays(18)
	withSilence := func(t *testing.T) *studio {
		s := smallStudio(t)
		s.daily("app-store", "timer-ios", "installs", period{fourWeeksBefore.From, silence.From - 1}, 100)
		s.daily("app-store", "notes-ios", "installs", lastDays(56), 100)
		return s
	}
	t.Run("from an account's reports", func(t *testing.T) {
		s := withSilence(t)
		s.accountReport("app-store", lastDays(56), "installs")
		s.get("/metrics-summary?productSlug=timer").Want("total.installs.current", 1000).Want("total.installs.previous", 2800).
			Want("total.installs.changePercent", -64.3).Want("total.installs.gaps", nil)
	})
	t.Run("from plain rows", func(t *testing.T) {
		s := withSilence(t)
		s.get("/metrics-summary?productSlug=timer").Want("total.installs.current", 1000).Want("total.installs.previous", 2800).
			Want("total.installs.changePercent", nil).Want("total.installs.gaps", gapOf("app-store", "timer-ios", silence))
		s.get("/attention?kind=app-silent").Want("items.#.record.slug", []string{"timer-ios"})
	})
}

func TestALateStoreIsNoFall(t *testing.T) {
	s := smallStudio(t)
	s.daily("app-store", "timer-ios", "installs", lastDays(70), 100)
	s.daily("google-play", "timer-android", "installs", period{today - 70, today - 6}, 300)
	s.get("/metrics-summary").Want("period", period{today - 33, today - 6}).
		Want("total.installs", obj{"current": 11200, "previous": 11200, "changePercent": 0, "days": 28, "previousDays": 28})
	s.get("/overview").Want("growth.to", today-6).Want("growth.installs.changePercent", 0)
}

func TestASlowDeclineNeedsAttention(t *testing.T) {
	s := smallStudio(t)
	for i, level := range []float64{400, 320, 240, 160} {
		from := today - day(4-i)*30
		s.daily("app-store", "timer-ios", "revenue", period{from, from + 29}, level)
	}
	s.daily("app-store", "notes-ios", "revenue", lastDays(120), 400)
	s.get("/attention?kind=sustained-decline").Want("items.#.record.slug", []string{"timer"})
}

func TestAMonthComparesWithTheMonthBefore(t *testing.T) {
	s := smallStudio(t)
	s.daily("app-store", "timer-ios", "installs", period{dayOf("2025-06-01"), today - 1}, 100)
	s.get("/metrics-summary?from=2025-12-01&to=2025-12-31").Want("previousPeriod", obj{"from": "2025-11-01", "to": "2025-11-30"}).
		Want("total.installs", obj{"current": 3100, "previous": 3000, "changePercent": 3.3, "dailyChangePercent": 0, "days": 31, "previousDays": 30})
	s.get("/metrics-summary?from=2025-10-01&to=2025-12-31").Want("previousPeriod", obj{"from": "2025-07-01", "to": "2025-09-30"})
}

func TestARatingIsWeightedByUse(t *testing.T) {
	s := smallStudio(t)
	s.daily("app-store", "timer-ios", "rating", lastDays(56), 3)
	s.daily("google-play", "timer-android", "rating", lastDays(56), 5)
	wantRating := func(want float64) {
		t.Helper()
		if got := s.get("/metrics-summary?productSlug=timer").Get("total.rating.current").Float(); math.Abs(got-want) > 0.005 {
			t.Errorf("the product is rated %v, want %v", got, want)
		}
	}
	s.daily("app-store", "timer-ios", "installs", lastDays(56), 10_000)
	wantRating(4)
	s.daily("google-play", "timer-android", "installs", lastDays(56), 10)
	wantRating(3)
	s.daily("app-store", "timer-ios", "active_users", lastDays(56), 100)
	wantRating(3)
	s.daily("google-play", "timer-android", "active_users", lastDays(56), 300)
	wantRating(4.5)
}

func TestASponsorshipFromAManualSourceIsSaidNotToCount(t *testing.T) {
	s := smallStudio(t)
	s.addSources("manual", "direct")
	yesterday := lastDays(1)
	summary := fmt.Sprintf("/metrics-summary?from=%s&to=%s", yesterday.From, yesterday.To)
	s.daily("app-store", "timer-ios", "revenue", yesterday, 50).Want("notCounted", nil)
	row := obj{"mobile_app_slug": "timer-ios", "source_slug": "manual", "date": yesterday.To, "revenue": "5000"}
	for _, answer := range []testbed.Answer{s.daily("manual", "timer-ios", "revenue", yesterday, 5000).Want("created", 1), s.post("/metrics", row)} {
		if note := answer.Get("notCounted").String(); !strings.Contains(note, "not counted") || !strings.Contains(note, "direct") {
			t.Errorf("the answer does not say that the figure is not counted, and name direct: %s", answer.Body)
		}
	}
	s.get("%s", summary).Want("total.revenue.current", "50")
	s.daily("direct", "timer-ios", "revenue", yesterday, 5000).Want("notCounted", nil)
	s.get("%s", summary).Want("total.revenue.current", "5050")
}

func TestAnotherWorkspaceCurrencyConvertsAndNeverRelabels(t *testing.T) {
	s := smallStudio(t)
	s.daily("app-store", "timer-ios", "revenue", lastDays(56), 10)
	s.patch("/workspace", obj{"currency": "JPY"})
	s.get("/metrics-summary").Want("currency", "JPY").Want("total.revenue.current", nil).Want("total.revenue.changePercent", nil).
		Want("total.revenue.gaps.0.currency", "USD")
	s.get("/attention?kind=missing-rate").Want("total", 1)
	s.post("/exchange-rates", obj{"date": fourWeeksBefore.From, "base": "USD", "quote": "JPY", "rate": 150})
	s.post("/exchange-rates", obj{"date": lastFourWeeks.From, "base": "JPY", "quote": "USD", "rate": 0.00625})
	s.get("/metrics-summary").Want("total.revenue.current", "44800").Want("total.revenue.previous", "42000").
		Want("total.revenue.changePercent", 6.7).Want("total.revenue.gaps", nil)
	s.get("/attention?kind=missing-rate").Want("total", 0)
	s.patch("/workspace", obj{"currency": "USD"})
	s.get("/metrics-summary").Want("total.revenue.current", "280")
}

func TestAQuartersWeeklyInstallsByPlatformAreOneSmallAnswer(t *testing.T) {
	s := smallStudio(t)
	for _, product := range []string{"timer", "notes"} {
		s.daily("app-store", product+"-ios", "installs", lastDays(200), 20_000)
		s.daily("google-play", product+"-android", "installs", lastDays(200), 30_000)
	}
	// The quarter starts on a Wednesday and ends on one.
	weeks := func(daily int) []int {
		return append(append([]int{5 * daily}, slices.Repeat([]int{7 * daily}, 12)...), 3*daily)
	}
	for surface, answer := range map[string]testbed.Answer{
		"REST": s.get("/metrics-series?measure=installs&interval=week&groupBy=platform&from=2025-10-01&to=2025-12-31"),
		"MCP":  s.Tool("get_metrics_series", obj{"measure": "installs", "interval": "week", "group_by": "platform", "from": "2025-10-01", "to": "2025-12-31"}).OK(),
	} {
		answer.Want("periods.#", 14).Want("periods.1", "2025-10-06").Want("incomplete.#", 2).
			Want("items", []obj{{"name": "Android", "values": weeks(60_000)}, {"name": "iOS", "values": weeks(40_000)}})
		t.Logf("over %s the answer has %d bytes", surface, len(answer.Body))
		if len(answer.Body) >= 2000 {
			t.Errorf("over %s the answer is not under 2 KB: %s", surface, answer.Body)
		}
	}
}

func TestASmallCampaignThatHasEndedDoesNotHideProfit(t *testing.T) {
	s := smallStudio(t)
	s.addSources("ads")
	s.daily("app-store", "timer-ios", "revenue", lastDays(120), 10_000)
	s.daily("ads", "timer-ios", "ad_spend", period{today - 100, today - 87}, 5)
	s.get("/metrics-summary").Want("total.profit", obj{"current": "280000", "previous": "280000", "changePercent": 0, "days": 28, "previousDays": 28})
}

func TestAProductThatEarnsNothingRanksBelowOneThatEarnsLittle(t *testing.T) {
	s := smallStudio(t)
	s.daily("app-store", "timer-ios", "revenue", lastDays(56), 1)
	s.daily("app-store", "notes-ios", "installs", lastDays(56), 1)
	s.get("/metrics-summary?sort=revenue").Want("items.#.record.slug", []string{"notes", "timer"})
}

func TestAnAppIsSilentAfterTenDaysEvenIfItsSourceIs(t *testing.T) {
	s := smallStudio(t)
	for _, measure := range []string{"installs", "revenue"} {
		s.daily("google-play", "timer-android", measure, period{today - 60, today - 9}, 100)
	}
	s.get("/attention?kind=app-silent").Want("total", 0)
	s.setToday(today + 2)
	s.get("/attention?kind=app-silent").Want("items.#.record.slug", []string{"timer-android"})
}
