package figures_test

import (
	"testing"

	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/studio/figures"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

func TestTwoStoresAddUpAndAdsAddOnlyRevenue(t *testing.T) {
	s := newStudio(t)
	s.report("ios", "app-store", 1, "installs", 100, "active_users", 1000, "revenue", "0.10", "rating", 4.8)
	s.report("android", "google-play", 1, "installs", 250, "active_users", 3000, "revenue", "0.20", "rating", 4.2)
	s.report("android", "ads", 1, "installs", 70, "active_users", 900, "revenue", "5.05", "rating", 1)
	s.report("ios", "app-store", 2, "installs", 50, "active_users", 2000, "rating", 4.7)
	s.want(s.summary(), "total.installs.[current,days]", "[400,2]", "total.revenue.[current,days]", `["5.35",1]`,
		"total.active_users.current", "3000", // 4,000 and 2,000
		"total.rating.current", "4.38", // 4.75 for 1,500 users, and 4.2 for 3,000
		"total.crash_free", "", "items.#.record.slug", `["squats"]`)
	s.want(s.summary("group_by", "app"), "items.#.record.slug", `["android","ios"]`, "items.#.installs.current", "[250,150]",
		"items.#.revenue.current", `["5.25","0.1"]`)
}

func TestAProductsOwnRowStandsInForItsAppsWithinASource(t *testing.T) {
	s := newStudio(t)
	s.report("ios", "app-store", 1, "installs", 100, "revenue", "7")
	s.report("web", "app-store", 1, "installs", 10)
	s.report("squats", "app-store", 1, "installs", 120)
	s.report("android", "google-play", 1, "installs", 30)
	s.want(s.summary(), "total.installs.current", "150", "total.revenue.current", `"7"`)
	s.want(s.summary("mobile_app_slug", "ios"), "total.installs.current", "100")
}

func TestManualOrElseAnalyticsFiguresOnlyFillGaps(t *testing.T) {
	s := newStudio(t)
	installsAt := func(daysAgo int, want string) {
		t.Helper()
		s.want(s.summary("from", today.AddDays(-daysAgo), "to", today.AddDays(-daysAgo)), "total.installs.current", want)
	}
	s.report("ios", "app-store", 1, "installs", 100)
	s.report("ios", "analytics", 1, "installs", 93, "active_users", 800)
	s.report("squats", "manual", 1, "installs", 500)
	installsAt(1, "100")
	s.want(s.summary(), "total.active_users.current", "800")
	s.report("web", "analytics", 1, "installs", 4) // no store reports for this app
	installsAt(1, "104")

	s.report("ios", "analytics-2", 2, "installs", 21)
	s.report("ios", "analytics", 2, "installs", 20)
	installsAt(2, "20")
	s.report("ios", "manual", 2, "installs", 30)
	installsAt(2, "30")
	s.report("squats", "google-play", 2, "installs", 0) // a zero is a report
	installsAt(2, "0")

	s.report("ios", "ads", 3, "revenue", "2", "installs", 9)
	s.report("ios", "manual", 3, "revenue", "50", "installs", 6)
	installsAt(3, "6")
	s.want(s.summary(), "total.revenue.current", `"2"`)
}

func TestDirectAddsRevenueAndTakesNoOthersPlace(t *testing.T) {
	s := newStudio(t)
	s.report("ios", "app-store", 1, "revenue", "50")
	s.report("squats", "direct", 1, "revenue", "5000", "installs", 9)
	s.report("web", "manual", 1, "revenue", "7")
	s.report("ios", "ads", 1, "ad_spend", "57.5")
	s.want(s.summary(), "total.revenue.current", `"5057"`, "total.installs", "", "total.profit.current", `"4999.5"`)
}

func TestAMoveOrANewKindShowsAtOnce(t *testing.T) {
	s := newStudio(t)
	s.report("ios", "app-store", 1, "installs", 5)
	s.report("ios", "manual", 1, "installs", 70)
	s.do("update_app", "mobile_app_slug", "ios", "product_slug", "naps")
	s.want(s.summary(), "items.#.record.slug", `["naps"]`, "total.installs.current", "5")
	s.do("update_source", "source_slug", "manual", "kind", "google-play")
	s.want(s.summary(), "total.installs.current", "75")
}

func TestAveragesAreWeightedByUsersOrElseInstallsOrElseEqually(t *testing.T) {
	s := newStudio(t)
	s.daily("ios", "app-store", 28, 1, "rating", 3, "installs", 10000)
	s.daily("android", "google-play", 20, 10, "rating", 5)
	s.want(s.last28(), "total.rating.current", "4")
	s.daily("android", "google-play", 28, 1, "installs", 10)
	s.daily("ios", "analytics", 28, 1, "active_users", 100)
	s.want(s.last28(), "total.rating.current", "3")
	s.report("android", "analytics", 3, "active_users", 300)
	s.want(s.last28(), "total.rating.current", "4.5", "total.rating.gaps", "")
}

func TestAWriteIsToldWhatDoesNotCount(t *testing.T) {
	s := newStudio(t)
	s.daily("ios", "app-store", 5, 3, "installs", 50)
	s.report("android", "analytics", 1, "installs", 8)
	const appStore, googlePlay, ads, manual = 1, 2, 3, 4
	var written figures.Written // none of these is stored, as on a dry run
	for _, daysAgo := range []int{2, 4, 3, 4} {
		written.Add(manual, measure.App(1), dayAgo(daysAgo), measure.Installs)
	}
	written.Add(ads, measure.App(1), dayAgo(1), measure.Installs)
	written.Add(ads, measure.App(1), dayAgo(1), measure.Revenue)
	written.Add(googlePlay, measure.App(2), dayAgo(1), measure.Installs)
	written.Add(appStore, measure.Product(1), dayAgo(5), measure.Installs)
	s.write(func(tx *operation.Tx) error {
		found, err := written.NotCounted(tx)
		s.want(found, "#.[Source.slug,Because.slug,Subject.ID,Figures]",
			`[["app-store","app-store",1,1],["ads",1,1],["manual","app-store",1,2],["analytics","google-play",2,1]]`)
		return err
	})
}
