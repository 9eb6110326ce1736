package figures_test

import (
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/studio/figures"
)

func TestEachMeasureWaitsForItsOwnSources(t *testing.T) {
	s := newStudio(t)
	s.daily("ios", "app-store", 120, 0, "installs", 100, "revenue", 10, "uninstalls", 3, "crashes", 2)
	s.daily("android", "google-play", 120, 6, "installs", 900)
	s.daily("android", "google-play", 120, 40, "revenue", 10)
	s.daily("android", "google-play", 120, 10, "uninstalls", 3)
	s.daily("android", "google-play", 120, 11, "crashes", 2)
	s.report("squats", "direct", 45, "revenue", 56)
	s.want(s.summary(), "period", `{"from":"2026-01-27","to":"2026-02-23"}`,
		"total.installs", `{"current":28000,"previous":28000,"change_percent":0,"days":28,"previous_days":28}`,
		"total.revenue.period.to", `"2026-01-20"`, "total.revenue"+numbers, `["616","560",10]`, "total.profit.period.to", `"2026-01-20"`,
		"total.uninstalls.period.to", `"2026-02-19"`,
		"total.crashes.period.to", `"2026-02-28"`, "total.crashes"+gaps, `[["google-play","android","2026-02-19","2026-02-28"]]`)
	s.want(s.summary("mobile_app_slug", "ios"), "period.to", `"2026-02-28"`)
	s.want(s.summary("from", ago(20)), "period", `{"from":"2026-02-09","to":"2026-02-23"}`, "total.revenue.period.to", `"2026-03-01"`)
	s.want(ask(s, (*figures.Reader).Growth), "to", `"2026-02-23"`, "revenue"+numbers, `["616","560",10]`)
	s.want(ask(s, (*figures.Reader).Briefs), "1.[to,installs,previous_installs,installs_change_percent]", `["2026-02-23",28000,28000,0]`,
		"1.[revenue_to,revenue,previous_revenue,revenue_change_percent]", `["2026-01-20","616","560",10]`)
}

func TestWholeMonthsCompareWithTheMonthsBefore(t *testing.T) {
	s := newStudio(t)
	s.daily("ios", "app-store", 250, 1, "installs", 100)
	s.want(s.summary("from", "2025-12-01", "to", "2025-12-31"), "previous_period", `{"from":"2025-11-01","to":"2025-11-30"}`,
		"total.installs"+numbers, "[3100,3000,3.3]", "total.installs.daily_change_percent", "0")
	s.want(s.summary("from", "2025-10-01", "to", "2025-12-31"), "previous_period", `{"from":"2025-07-01","to":"2025-09-30"}`)
	s.want(s.summary(), "period.from", `"2026-02-01"`, "previous_period.from", `"2026-01-04"`, "total.installs.daily_change_percent", "")
	s.refused("before it starts", "get_metrics_summary", "from", today, "to", ago(1))
}

func TestAChangeNeedsAPreviousAboveZero(t *testing.T) {
	s := newStudio(t)
	s.daily("ios", "app-store", 56, 1, "revenue", 1)
	s.report("ios", "ads", 40, "ad_spend", 100)
	s.want(s.summary(), "total.profit"+numbers, `["28","-72"]`, "total.ad_spend"+numbers, `["0","100",-100]`)
}

func TestALittleUnknownAdSpendLeavesProfitKnown(t *testing.T) {
	s := newStudio(t)
	s.daily("ios", "app-store", 120, 1, "revenue", 10000)
	s.daily("ios", "ads", 113, 100, "ad_spend", 5)
	s.want(s.summary(), "total.profit"+numbers, `["280000","280000",0]`, "total.ad_spend.gaps.#", "1")
}

func TestSorting(t *testing.T) {
	s := newStudio(t)
	for app, amounts := range map[string][2]int{"ios": {100, 60}, "android": {5, 1}, "web": {1, 30}} {
		s.daily(app, "app-store", 56, 29, "revenue", amounts[0], "active_users", amounts[1])
		s.daily(app, "app-store", 28, 1, "revenue", amounts[1], "active_users", amounts[0])
	}
	s.report("loose", "app-store", 1, "installs", 1)
	s.report("ios", "ads", 1, "ad_spend", 5000)
	for sort, want := range map[string]string{
		"-installs": "loose ios web android", "revenue": "loose android web ios", "revenue_change": "ios android loose web",
		"-revenue_change": "web loose android ios", "-profit": "web android loose ios", "-activeUsersChange": "ios android web loose",
	} {
		s.want(s.summary("group_by", "app", "sort", sort), "items.#.record.slug", `["`+strings.ReplaceAll(want, " ", `","`)+`"]`)
	}
	s.refused("cannot be sorted", "get_metrics_summary", "sort", "name")
}

func TestFiltersLimitAndScopes(t *testing.T) {
	s := newStudio(t)
	s.report("ios", "app-store", 1, "installs", 1)
	s.report("naps", "manual", 1, "installs", 20)
	s.report("loose", "app-store", 1, "installs", 300)
	s.want(s.summary("limit", 2), "total.installs.current", "321", "items.#.record.kind", `["app","product"]`, "left_out", "1")
	s.want(s.summary("direction_slug", "sleep"), "total.installs.current", "320")
	s.want(s.summary("product_slug", "naps"), "total.installs.current", "20")
	s.want(s.summary("product_slug", "naps", "direction_slug", "fitness"), "total", "{}", "items", "[]")
	s.want(ask(s, (*figures.Reader).Growth), "installs.current", "321")
	s.do("update_product", "product_slug", "naps", "name", "Secret name")
	s.origin.Caller.Scopes, s.origin.Caller.Reload = access.Scopes{"metrics:read"}, nil
	s.want(s.summary("product_slug", "naps"), "items.0.record.title", `"naps"`, "omitted", `["product"]`)
}

func TestASumTooLargeToHoldIsLeftOutAndNotWrappedRound(t *testing.T) {
	s := newStudio(t)
	s.daily("ios", "app-store", 20, 1, "revenue", "999999999999")
	s.want(s.summary(), "total.revenue.[current,days]", "[20]")
	s.daily("android", "app-store", 19, 1, "revenue", "-999999999999")
	s.want(s.summary(), "total.revenue.current", `"999999999999"`)
}

func TestAllOfTimeCostsNoMoreThanItsFigures(t *testing.T) {
	s := newStudio(t)
	s.do("create_metric", "mobile_app_slug", "ios", "source_id", 1, "date", "0001-01-01", "installs", 5)
	s.daily("ios", "app-store", 20, 1, "installs", 1)
	s.want(s.summary("from", "0001-01-01", "to", "9999-12-31"), "total.installs.[current,days]", "[25,21]",
		"total.installs.gaps.0.to", `"9999-12-31"`)
}
