//go:build clients

package maintain

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/project-apps/project-apps/internal/auth/account/accounttest"
	"github.com/project-apps/project-apps/internal/dev/testbed"
)

// TestClientsMeasuresAreAddedToAServerThatHasData puts them among the others, so that every later measure changes its place.
func TestClientsMeasuresAreAddedToAServerThatHasData(t *testing.T) {
	daysAgo := func(days int) string { return time.Now().UTC().AddDate(0, 0, -days).Format(time.DateOnly) }
	// sheet has the same figures on each of the days from first to last days ago.
	sheet := func(columns, figures string, first, last int) map[string]any {
		csv := "date,product,source," + columns + "\n"
		for days := first; days >= last; days-- {
			csv += daysAgo(days) + ",squats,shop," + figures + "\n"
		}
		return map[string]any{"csv": csv}
	}
	installation := testbed.New(t)
	s := installation.Serve()
	s.REST(http.MethodPost, "/directions", `{"name": "Fitness"}`).OK()
	s.REST(http.MethodPost, "/products", `{"name": "Squats", "directionSlug": "fitness"}`).OK()
	s.REST(http.MethodPost, "/sources", `{"name": "Shop", "kind": "app-store"}`).OK()
	s.Tool("import_metrics", sheet("installs,revenue,rating", "10,2.5,4", 57, 2)).OK()
	older := s.Tool("import_metrics", sheet("installs,revenue,rating", "20,5,4.5", 29, 2)).OK().Get("change_id").Int()
	s.Kill()

	c := newCheckout(t)
	changed := c.changedBy(func() {
		const next = "      active_users: {type: int, measure"
		c.replaceInSpec(next, "      trials: {type: int, measure: sum, min: 0}\n      refunds: {type: decimal, measure: sum}\n"+next)
		c.run("make generate && make migration NAME=trials && make build")
	})
	for _, name := range changed {
		if strings.HasSuffix(name, ".go") && !strings.HasPrefix(name, "gen/") {
			t.Errorf("%s changed", name)
		}
	}
	installation.Program = filepath.Join(c.dir, "bin", "project-apps")
	s = installation.Serve()
	summary := func() testbed.Answer { return s.Tool("get_metrics_summary", `{}`).OK() }
	summary().Want("total.installs.current", 560).Want("total.revenue.current", "140").Want("total.rating.current", 4.5).Want("total.trials", nil)

	s.Tool("import_metrics", sheet("trials,Refunds (EUR)", "2,1", 57, 30)).OK().Want("created", 28)
	s.Tool("import_metrics", sheet("trials,Refunds (EUR)", "3,1.5", 29, 2)).OK().Want("created", 28)
	for _, days := range []int{57, 29} {
		s.Tool("create_exchange_rate", map[string]any{"date": daysAgo(days), "base": "EUR", "quote": "USD", "rate": 2}).OK()
	}
	wantNewMeasures := func() {
		t.Helper()
		summary().Want("total.trials.current", 84).Want("total.trials.change_percent", 50).Want("total.refunds.current", "84").Want("total.refunds.previous", "56")
		s.Tool("get_metrics_series", fmt.Sprintf(`{"measure": "trials", "interval": "day", "from": %q, "to": %q}`, daysAgo(30), daysAgo(29))).OK().
			Want("items.0.values", []int{2, 3})
	}
	wantNewMeasures()

	s.Tool("revert_changes", map[string]any{"change_ids": []int64{older}}).OK()
	summary().Want("total.installs.current", 280).Want("total.revenue.current", "70").Want("total.rating.current", 4).Want("total.active_users", nil)
	wantNewMeasures()
	if said, _, err := s.Try(s.Run("export", "metrics"), "import", "metrics", "-"); err != nil || !strings.Contains(said, "unchanged: 112.") {
		t.Errorf("importing the export gives %s (%v)", said, err)
	}

	const chart = `{"type": "metric-chart", "productSlug": "squats", "measure": "trials"}`
	s.REST(http.MethodPost, "/pages", `{"title": "Report", "sections": [{"elements": [`+chart+`]}]}`).OK()
	if _, stderr, err := s.Try(accounttest.Password, "user", "set-password", "owner@localhost"); err != nil {
		t.Fatal(err, stderr)
	}
	person := accounttest.NewVisitor(t, s.URL).SignIn("owner@localhost")
	person.Get("/products/squats").Is(http.StatusOK, "Trials", "Refunds", "84.00 USD")
	person.Get("/pages/report").Is(http.StatusOK, "Trials", ">84<", "50.0%")
}
