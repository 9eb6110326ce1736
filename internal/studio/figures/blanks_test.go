package figures_test

import (
	"testing"

	"github.com/project-apps/project-apps/internal/studio/figures"
)

// newFreshStudio has a small app that keeps the source app-store up to date.
func newFreshStudio(t *testing.T) studio {
	t.Helper()
	s := newStudio(t)
	s.daily("loose", "app-store", 120, 1, "installs", 1, "revenue", 1, "active_users", 1)
	return s
}

func (s studio) squats() any {
	s.Helper()
	return s.summary("product_slug", "squats")
}

func TestAnAppThatStopsIsAGapUntilItIsKnownToBeZero(t *testing.T) {
	for name, settle := range map[string]func(studio){
		"account report": func(s studio) { s.cover(56, 1, "installs") },
		"retirement":     func(s studio) { s.do("update_app", "mobile_app_slug", "ios", "implementation_status", "retired") },
		"zeros":          func(s studio) { s.daily("ios", "manual", 18, 1, "installs", 0) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newFreshStudio(t)
			s.daily("ios", "app-store", 56, 19, "installs", 100)
			s.want(s.squats(), "total.installs"+numbers, "[1000,2800]", "total.installs"+gaps, `[["app-store","ios","2026-02-11","2026-02-28"]]`)
			s.want(ask(s, (*figures.Reader).Briefs), "1.[installs,installs_change_percent,gaps.#.from]", `[1000,["2026-02-11"]]`)
			settle(s)
			s.want(s.squats(), "total.installs"+numbers, "[1000,2800,-64.3]", "total.installs.gaps", "")
		})
	}
}

func TestAnArchivedProductsOwnRowsEndInZeros(t *testing.T) {
	s := newFreshStudio(t)
	s.daily("squats", "app-store", 56, 29, "installs", 100)
	s.want(s.squats(), "total.installs"+numbers, "[2800]", "total.installs"+gaps, `[["app-store","squats","2026-02-01","2026-02-28"]]`)
	s.do("update_product", "product_slug", "squats", "portfolio_status", "archived")
	s.want(s.squats(), "total.installs"+numbers, "[0,2800,-100]")
}

func TestALoneZeroEndsADailyStream(t *testing.T) {
	s := newStudio(t)
	s.daily("ios", "ads", 56, 29, "ad_spend", 10)
	s.want(s.summary(), "total.ad_spend.gaps.#.to", `["2026-02-28"]`)
	s.report("ios", "ads", 27, "ad_spend", 0)
	s.want(s.summary(), "total.ad_spend.current", `"0"`, "total.ad_spend.gaps.#.to", `["2026-02-01"]`)
}

func TestOccasionalSalesAndALaunchHaveZerosBetween(t *testing.T) {
	s := newFreshStudio(t)
	s.every(4, "ios", "app-store", 56, 1, "revenue", 10)
	s.daily("android", "app-store", 14, 1, "revenue", 5)
	s.want(s.summary("group_by", "app"), "items.#"+".revenue"+numbers, `[["28","28",0],["70","70",0],["70","0"]]`, "items.#.revenue.gaps", "[]")
}

func TestABlankRunIsUnknownBesideFourteenStraightDaysOnEitherSide(t *testing.T) {
	for name, c := range map[string]struct {
		before, after int
		gaps          string
	}{
		"13 and 13": {13, 13, ""},
		"14 before": {14, 13, `[["app-store","ios","2026-02-04","2026-02-13"]]`},
		"14 after":  {13, 14, `[["app-store","ios","2026-02-04","2026-02-13"]]`},
	} {
		t.Run(name, func(t *testing.T) {
			s := newFreshStudio(t)
			s.daily("ios", "app-store", 25+c.before, 26, "installs", 100)
			s.daily("ios", "app-store", 15, 16-c.after, "installs", 100)
			s.want(s.summary("product_slug", "squats", "to", ago(3)), "total.installs"+gaps, c.gaps)
		})
	}
}

func TestUnknownDaysWithholdAChangeOnlyPastFivePercent(t *testing.T) {
	s := newFreshStudio(t)
	s.daily("ios", "app-store", 56, 3, "installs", 100)
	s.report("web", "app-store", 1, "installs", 1400) // 200 unknown are 5% of 4,000
	s.want(s.squats(), "total.installs"+numbers, "[4000,2800,42.9]", "total.installs.gaps", "")
	s.report("web", "app-store", 1, "installs", 1399)
	s.want(s.squats(), "total.installs"+numbers, "[3999,2800]", "total.installs.gaps.#", "1")
}

func TestAnUnknownDayIsValuedByTheNearerSide(t *testing.T) {
	s := newFreshStudio(t)
	s.daily("ios", "app-store", 100, 61, "installs", 1000)
	s.daily("ios", "app-store", 20, 1, "installs", 1)
	s.daily("web", "app-store", 100, 1, "installs", 100)
	s.want(s.series("product_slug", "squats", "interval", "day", "from", ago(42), "to", ago(39)), "items.0.incomplete", `["2026-01-18","2026-01-19"]`)
}

func TestDatesBetweenAccountReportsAreUnknown(t *testing.T) {
	s := newFreshStudio(t)
	s.every(2, "ios", "app-store", 56, 1, "installs", 10, "revenue", 10)
	s.cover(56, 21, "installs")
	s.cover(16, 1, "installs")
	s.want(s.squats(), "total.installs"+gaps, `[["app-store","ios","2026-02-12","2026-02-12"],["app-store","ios","2026-02-10","2026-02-10"]]`,
		"total.revenue"+numbers, `["140","140",0]`)
}

func TestAFigureThatFilledInOnceLeavesNoGap(t *testing.T) {
	s := newFreshStudio(t)
	s.every(3, "ios", "app-store", 90, 1, "revenue", 10)
	s.report("squats", "manual", 20, "revenue", 500)
	s.report("ios", "analytics", 6, "revenue", 9000) // never counted
	s.want(s.summary("product_slug", "squats"), "period.to", `"2026-02-28"`, "total.revenue"+numbers, `["590","90",555.6]`)
}

func TestALevelSkipsBlankDaysUnlessTheyPullItDown(t *testing.T) {
	s := newFreshStudio(t)
	s.daily("ios", "app-store", 56, 11, "active_users", 400)
	s.want(s.squats(), "total.active_users", `{"current":400,"previous":400,"change_percent":0,"days":18,"previous_days":28}`)
	s.want(s.summary(), "total.active_users"+numbers, "[258.14,401]", "total.active_users.gaps.#.mobile_app_slug", `["ios"]`)
}
