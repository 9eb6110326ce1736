package figures_test

import (
	"slices"
	"testing"

	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/figures"
	"github.com/project-apps/project-apps/internal/studio/metrics"
)

func TestTwoStoresAddUpAndAdsAddOnlyRevenue(t *testing.T) {
	s := newStudio(t)
	s.report("ios", "app-store", 1, "installs", 100, "active_users", 1000, "revenue", "0.10", "rating", 4.8)
	s.report("android", "google-play", 1, "installs", 250, "active_users", 3000, "revenue", "0.20", "rating", 4.2)
	s.report("android", "ads", 1, "installs", 70, "active_users", 900, "revenue", "5.05", "rating", 1)
	s.report("ios", "app-store", 2, "installs", 50, "active_users", 2000, "rating", 4.7)
	s.want(s.summary(), "total.installs", `{"current":400,"days":2}`, "total.revenue", `{"current":"5.35","days":1}`,
		"total.active_users.current", "3000", // 4,000 and 2,000
		"total.rating.current", "4.6", // 4.5 and 4.7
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

func TestAMissingDayIsNotAZero(t *testing.T) {
	s := newStudio(t)
	for _, daysAgo := range []int{28, 30, 40, 55, 56} { // the last is before both periods
		s.report("ios", "app-store", daysAgo, "installs", 100, "active_users", 400)
	}
	s.report("ios", "app-store", 0, "installs", 120, "active_users", 500)
	s.report("ios", "app-store", 27, "installs", 100)
	s.want(s.summary(), "period", `{"from":"2026-02-02","to":"2026-03-01"}`, "previous_period", `{"from":"2026-01-05","to":"2026-02-01"}`,
		"total.installs", `{"current":220,"previous":400,"change_percent":10,"days":2,"previous_days":4}`,
		"total.active_users", `{"current":500,"previous":400,"change_percent":25,"days":1,"previous_days":4}`)
	s.want(s.summary("from", today, "previous_from", today.AddDays(-56)),
		"total.installs", `{"current":120,"previous":100,"change_percent":20,"days":1,"previous_days":1}`)
	s.want(s.summary("from", "0001-01-01", "to", "9999-12-31"), "total.installs", `{"current":720,"days":7}`)
	s.read(func(tx *operation.Tx) error {
		briefs, err := figures.Briefs(tx, []int64{1, 2})
		s.want(briefs, "@this", `{"1":{"installs":220,"installs_change_percent":10,"active_users_change_percent":25}}`)
		return err
	})
	if _, err := s.try("get_metrics_summary", "from", today, "to", today.AddDays(-1)); !fault.Is(err, fault.ValidationFailed) {
		t.Errorf("a period that ends before it starts gives %v", err)
	}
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
	s.read(func(tx *operation.Tx) error {
		growth, err := figures.Growth(tx, nil)
		s.want(growth, "installs.current", "321")
		return err
	})
	s.do("update_product", "product_slug", "naps", "name", "Secret name")
	s.origin.Caller.Scopes, s.origin.Caller.Reload = access.Scopes{"metrics:read"}, nil
	s.want(s.summary("product_slug", "naps"), "items.0.record.title", `"naps"`, "omitted", `["product"]`)
}

func TestASumTooLargeToHoldIsLeftOutAndNotWrappedRound(t *testing.T) {
	s := newStudio(t)
	for daysAgo := range 10 {
		s.report("ios", "app-store", daysAgo, "revenue", "999999999999")
	}
	s.want(s.summary(), "total.revenue", `{"days":10}`)
}

func TestARowIsAboutOneSubjectAndGoesWithItsApp(t *testing.T) {
	s := newStudio(t)
	s.want(s.report("ios", "app-store", 1, "installs", 5, "product_slug", "squats").Value, "product_id", "", "mobile_app_id", "1")
	s.want(s.report("ios", "app-store", 1, "rating", 4).Value, "id", "1", "installs", "5")
	if _, err := s.try("create_metric", "mobile_app_slug", "ios", "product_slug", "naps", "source_id", 1, "date", today); !fault.Is(err, fault.ValidationFailed) {
		t.Errorf("an app beside another product gives %v", err)
	}
	s.do("update_app", "mobile_app_slug", "ios", "product_slug", "naps")
	s.want(s.summary(), "items.#.record.slug", `["naps"]`, "total.installs.current", "5")
}

func TestReceivingFiguresIsNoEditOfTheSource(t *testing.T) {
	s := newStudio(t)
	created := s.do("create_source", "name", "new").ChangeID
	stored := s.report("ios", "new", 1, "installs", 5).ChangeID
	s.want(s.do("get_source", "source_slug", "new").Value, "version", "1", "last_received_at", `"2026-03-01T00:00:00.000Z"`)
	s.do("revert_changes", "change_ids", []any{created, stored})
}

func TestSharpFalls(t *testing.T) {
	s := newStudio(t)
	for daysAgo := range 14 {
		week := daysAgo / 7
		s.report("naps", "manual", daysAgo, "installs", []int{70, 100}[week], "active_users", []int{71, 100}[week], "revenue", []int{1, 9}[week],
			"rating", []float64{4.2, 4.5}[week], "crash_free", []float64{99, 99.9}[week])
		// The report of one store is five days late, which is no fall.
		if s.report("ios", "app-store", daysAgo, "installs", 100); daysAgo >= 5 {
			s.report("android", "google-play", daysAgo, "installs", 900)
		}
	}
	s.read(func(tx *operation.Tx) error {
		falls, err := figures.Falls(tx, nil)
		s.want(falls, "#.[ProductID,Measure,Current,Previous,ChangePercent]", `[[2,"installs",70,100,-30],[2,"rating",4.2,4.5,-6.7]]`)
		return err
	})
}

func TestAnotherStreamHidesNoFall(t *testing.T) {
	for name, days := range map[string][2]int{"one row": {3, 3}, "launched": {0, 4}, "retired": {7, 13}} {
		t.Run(name, func(t *testing.T) {
			s := newStudio(t)
			for daysAgo := range 14 {
				s.report("ios", "app-store", daysAgo, "installs", []int{100, 1000}[daysAgo/7])
				s.report("ios", "analytics", daysAgo, "installs", 5000) // not counted, since a store has reported
				if days[0] <= daysAgo && daysAgo <= days[1] {
					s.report("android", "google-play", daysAgo, "installs", 2000)
				}
			}
			s.read(func(tx *operation.Tx) error {
				falls, err := figures.Falls(tx, nil)
				s.want(falls, "#.[ProductID,Measure,Current,Previous,ChangePercent]", `[[1,"installs",100,1000,-90]]`)
				return err
			})
		})
	}
}

func TestBatchesKnowEveryFieldOfAMetric(t *testing.T) {
	known := slices.Concat([]string{"date"}, metrics.Measures[:])
	for _, f := range ops.Schema().Resource("metric").Record.Fields {
		if f.Ref == "" && !f.ReadOnly && (&record.Meta{}).Field(f.Name) == nil && !slices.Contains(known, f.Name) {
			t.Errorf("imports and webhooks would drop the field %s; teach it to figures.go and editor.go", f.Name)
		}
	}
}

func TestACreateForADayThatHasAFigureSaysSo(t *testing.T) {
	s := newStudio(t)
	s.want(s.report("ios", "app-store", 1, "installs", 5), "message", `"Metric created."`)
	s.want(s.report("ios", "app-store", 1, "installs", 6), "message", `"This metric existed already; replaced its installs."`, "previous.installs", "5")
}
