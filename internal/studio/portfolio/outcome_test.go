package portfolio_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
)

// daily imports a figure of the source "store" for each day from one age down to another. Subject is "product,SLUG" or "app,SLUG".
func (s studio) daily(subject, name string, oldest, newest int, figure any) {
	s.t.Helper()
	column, slug, _ := strings.Cut(subject, ",")
	csv := column + ",source,date," + name
	for age := oldest; age >= newest; age-- {
		csv += fmt.Sprintf("\n%s,store,%s,%v", slug, record.Date("2027-03-15").AddDays(-age), figure)
	}
	s.do("import_metrics", fmt.Sprintf(`"csv": %q`, csv))
}

// storeStudio has the product run with the apps run-ios and run-web, and the source store.
func storeStudio(t *testing.T) studio {
	t.Helper()
	s := newStudio(t)
	s.product("Run", "next", "healthy")
	s.create("app", `"name": "Run iOS", "platform": "iOS", "product_slug": "run"`, `"name": "Run Web", "platform": "Web", "product_slug": "run"`)
	s.create("source", `"name": "Store", "kind": "app-store"`)
	return s
}

func TestADecisionIsDatedInTheWorkspaceZone(t *testing.T) {
	s := storeStudio(t)
	s.caller.Workspace.Timezone, s.caller.Reload = "America/Bogota", nil
	s.setClock("2027-01-05T23:30:00-05:00")
	s.do("create_decision", decisionText+`"product_slug": "run"`).want("decided_at", `"2027-01-05"`)
	s.setClock("2027-02-01T12:00:00Z")
	s.do("update_decision", `"decision_id": 1, "decided_at": "2026-12-01"`).want("decided_at", `"2026-12-01"`)
	s.do("update_decision", `"decision_id": 1, "decided_at": null`).want("decided_at", `"2027-01-05"`)

	// History from before decisions had dates holds none.
	s.write(func(tx *operation.Tx) error {
		_, err := tx.SQL().Exec("UPDATE decisions SET decided_at = NULL")
		return err
	})
	deletion := s.do("delete_decision", `"decision_id": 1`).write.ChangeID
	s.do("revert_changes", fmt.Sprintf(`"change_ids": [%d]`, deletion))
	s.do("get_decision", `"decision_id": 1`).want("decided_at", `"2027-01-05"`)
}

func TestTargetsThatMeanNothingAreRefused(t *testing.T) {
	s := storeStudio(t)
	const about = decisionText + `"product_slug": "run", `
	s.refused("create_decision", about+`"target_change_percent": 10`, fault.ValidationFailed, "$.target_measure")
	s.refused("create_decision", about+`"target_measure": "installs", "target_change_percent": 0`, fault.ValidationFailed, "$.target_change_percent")
	s.refused("create_decision", about+`"target_measure": "crashes", "target_change_percent": -101`, fault.ValidationFailed, "$.target_change_percent")
	s.create("decision", about+`"target_measure": "crashes", "target_change_percent": -100`, about+`"target_measure": "profit"`)
	s.refused("update_decision", `"decision_id": 1, "target_measure": null`, fault.ValidationFailed, "$.target_measure")
}

func TestADecisionShowsHowItWent(t *testing.T) {
	s := storeStudio(t)
	// 3 February is 40 days ago.
	s.daily("app,run-ios", "installs", 100, 41, 100)
	s.daily("app,run-ios", "installs", 40, 13, 120)
	s.daily("app,run-ios", "installs", 12, 3, 148)
	s.daily("app,run-web", "installs", 100, 3, 100)
	s.daily("app,run-ios", "crashes", 100, 41, 10)
	s.daily("app,run-ios", "crashes", 40, 3, 4)
	s.daily("app,run-ios", "revenue", 100, 30, 10)
	s.daily("app,run-web", "revenue", 100, 3, 10)
	target := func(name string, percent int) string {
		return fmt.Sprintf(`, "target_measure": %q, "target_change_percent": %d`, name, percent)
	}
	const run, then = `"product_slug": "run"`, `, "decided_at": "2027-02-03"`
	for _, c := range []struct{ members, verdict, summary string }{
		{run + then + target("installs", 10), "met", "Installs over 28 days: 6,160 against 5,600 before (+10.0%). The target of +10% was met."},
		{run + then + target("installs", 11), "missed", "(+10.0%). The target of +11% was missed."},
		{run + then + target("installs", -5), "missed", "The target of -5% was missed."},
		{run + then + target("crashes", -50), "met", "Crashes over 28 days: 112 against 280 before (-60.0%)."},
		{run + then + target("crashes", -70), "missed", "The target of -70% was missed."},
		{run + then + target("revenue", 5), "unknown", "390.00 USD against 560.00 USD before (change withheld: no figures from store for run-ios, 2027-02-14 to"},
		{run + then + target("rating", 5), "unknown", "No figures for rating since the decision. The target of +5% cannot be judged."},
		{run + then, "", "(+10.0%). Revenue over 28 days:"},
		{`"mobile_app_slug": "run-ios"` + then + target("installs", 20), "met", "3,360 against 2,800 before (+20.0%)"},
		{`"direction_slug": "sport"` + then + target("installs", 10), "met", "6,160 against 5,600 before"},
		{`"direction_slug": "home"` + then + target("installs", 10), "unknown", "No figures"},
		// A later review takes the latest 28 days that are reported.
		{run + then + `, "review_at": "2027-06-01"` + target("installs", 12), "met", "6,440 against 5,600 before (+15.0%)"},
		{run + `, "decided_at": "2027-03-03"` + target("installs", 10), "too-early", "Installs over 7 days: 1,736 against 1,540 before (+12.7%). It is too early"},
		{run + `, "decided_at": "2027-03-03", "review_at": "2027-03-15"` + target("installs", 10), "met", "over 7 days"},
		{run + target("installs", 10), "too-early", "No figures for installs since the decision."},
	} {
		id := s.do("create_decision", decisionText+c.members).want("outcome", "").Get("id").Raw
		got := s.do("get_decision", `"decision_id": `+id).Get("outcome")
		if got.Get("verdict").String() != c.verdict || !strings.Contains(got.Get("summary").String(), c.summary) || len(got.Raw) > 1000 {
			t.Errorf("{%s} has the outcome %s, want %q and %q", c.members, got.Raw, c.verdict, c.summary)
		}
	}
	s.do("get_decision", `"decision_id": 4`).want("outcome.[before,after]", `[{"from":"2027-01-06","to":"2027-02-02"},{"from":"2027-02-03","to":"2027-03-02"}]`).
		want("outcome.figures.crashes.[current,previous,change_percent]", "[112,280,-60]")
	s.do("list_decisions", "").want("items.#.outcome", "[]")

	const reviews = `"kind": "decision-review"`
	s.do("attention", reviews).wantItems(
		"medium decision-review Go: Its review is due today. Installs over 7 days: 1,736 against 1,540 before (+12.7%). The target of +10% was met.")
	blind := s.withScopes("decisions:read", "tasks:read")
	blind.do("attention", reviews).wantItems("medium decision-review Go: Its review is due today.")
	blind.do("get_decision", `"decision_id": 1`).want("outcome", "").want("omitted", `["metric"]`)
}

func TestDecisionsThatAreNotApplied(t *testing.T) {
	s := storeStudio(t)
	decide := func(decisionType, more string) {
		s.create("decision", fmt.Sprintf(`"title": %q, "decision": "x", "product_slug": "run", "decision_type": %[1]q%s`, decisionType, more))
	}
	want := func(items ...string) {
		t.Helper()
		s.do("attention", `"kind": "decision-not-applied"`).wantItems(items...)
	}
	const item = "medium decision-not-applied %s: Decided on 2027-03-15 to %[1]s the product, which means %s."
	decide("pivot", "")
	decide("kill", `, "mobile_app_slug": "run-web"`)
	decide("kill", `, "decided_at": "2027-04-01"`)
	decide("kill", `, "status": "superseded"`)
	want()

	decide("scale", "")
	decide("continue", "")
	decide("freeze", `, "decided_at": "2027-03-01"`)
	want(fmt.Sprintf(item, "scale", "product_focus scale (now assess-development)"))
	s.do("update_product", `"product_slug": "run", "product_focus": "scale"`)
	want()

	decide("freeze", "")
	want(fmt.Sprintf(item, "freeze", "portfolio_status frozen (now next)"))
	s.do("update_product", `"product_slug": "run", "portfolio_status": "archived"`)
	want()

	decide("kill", "")
	want(fmt.Sprintf(item, "kill", "product_focus sunset (now scale)"))
	s.do("update_product", `"product_slug": "run", "portfolio_status": "frozen"`)
	want(fmt.Sprintf(item, "kill", "portfolio_status archived (now frozen) and product_focus sunset (now scale)"))
	s.withScopes("decisions:read").do("attention", "").want("total", "0")
	decide("continue", `, "supersedes_decision_id": 9`)
	want()
}
