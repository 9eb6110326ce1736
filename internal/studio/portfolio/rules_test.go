package portfolio_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
)

func TestEveryNewWorkspaceHasTheStartingCanon(t *testing.T) {
	s := newStudio(t)
	s.do("list_canon_rules", "").want("items.#.id", "[3,2,1]").want("items.#.rule_type", `["structure","freeze","product-definition"]`)
	owner, err := s.Accounts.CreateWorkspace(t.Context(), access.Workspace{Slug: "second"}, "", s.SeedWorkspace)
	if err != nil {
		t.Fatal(err)
	}
	s.caller = *owner
	s.do("list_canon_rules", "").want("items.#.id", "[6,5,4]")
}

func TestBindingStatusFollowsTheLinks(t *testing.T) {
	s := newStudio(t)
	s.product("Run", "next", "unknown")
	for _, c := range []struct{ links, status string }{
		{`"product_slug": "run"`, "bound"},
		{`"product_slug": "run", "product_candidate_name": "Jog"`, "bound"},
		{`"direction_slug": "sport", "product_candidate_name": "Jog"`, "product-candidate"},
		{`"direction_slug": "sport"`, "unassigned"},
	} {
		members := `"name": "App", "platform": "iOS", ` + c.links
		s.do("create_app", members).want("product_binding_status", fmt.Sprintf("%q", c.status))
		for _, sent := range []string{"bound", "product-candidate", "unassigned"} {
			if stated := fmt.Sprintf(`%s, "product_binding_status": %q`, members, sent); sent == c.status {
				s.do("create_app", stated)
			} else {
				s.refused("create_app", stated, fault.ValidationFailed, "$.product_binding_status")
			}
		}
	}
}

func TestBindingStatusSentBackYieldsToAChangedLink(t *testing.T) {
	s := newStudio(t)
	s.product("Run", "next", "unknown")
	s.create("app", `"name": "Jog", "platform": "iOS", "product_candidate_name": "Jog"`)
	s.refused("update_app", `"mobile_app_id": 1, "product_binding_status": "bound"`, fault.ValidationFailed, "$.product_binding_status")
	s.refused("update_app", `"mobile_app_id": 1, "product_slug": "run", "product_binding_status": "unassigned"`,
		fault.ValidationFailed, "$.product_binding_status")

	moved := s.do("update_app", `"mobile_app_id": 1, "product_slug": "run", "product_binding_status": "product-candidate"`).
		want("product_binding_status", `"bound"`)
	if !slices.Equal(moved.write.Applied, []string{"product_slug"}) || !slices.Equal(moved.write.Ignored, []string{"product_binding_status"}) {
		t.Errorf("applied %v and ignored %v", moved.write.Applied, moved.write.Ignored)
	}
	s.do("revert_changes", fmt.Sprintf(`"change_ids": [%d]`, moved.write.ChangeID))
	s.do("get_app", `"mobile_app_id": 1`).want("product_binding_status", `"product-candidate"`)
	s.do("update_app", `"mobile_app_id": 1, "product_candidate_name": null`).want("product_binding_status", `"unassigned"`)
}

const decisionText = `"title": "Go", "decision": "Go on.", `

func TestADecisionStartsItsTasks(t *testing.T) {
	s := newStudio(t)
	s.product("Run", "next", "unknown")
	s.create("product", `"direction_slug": "home", "name": "Mop"`)
	s.create("app", `"name": "Run iOS", "platform": "iOS", "product_slug": "run"`)
	members := decisionText + `"mobile_app_slug": "run-ios", "decision_type": "freeze",
		"tasks": [{"title": "A"}, {"title": "B", "product_slug": "run"}, {"title": "C", "product_slug": "mop"}]`

	s.do("create_decision", members+`, "dry_run": true`).want("tasks.#.title", `["A","B","C"]`)
	recorded := s.do("create_decision", members).want("tasks.#.[id,decision_id,direction_slug,product_slug,mobile_app_slug]",
		`[[1,1,"sport","run","run-ios"],[2,1,"sport","run","run-ios"],[3,1,"home","mop"]]`)
	s.do("get_decision", `"decision_id": 1`).want("tasks.#.id", "[1,2,3]").want("omitted", "")
	s.withScopes("decisions:read").do("get_decision", `"decision_id": 1`).want("tasks", "").want("omitted", `["task","metric"]`)
	s.do("get_product", `"product_slug": "run"`).want("portfolio_status", `"next"`)

	s.do("revert_changes", fmt.Sprintf(`"change_ids": [%d]`, recorded.write.ChangeID))
	s.do("list_tasks", "").want("items.#", "0")
}

func TestARefusedTaskUndoesItsDecision(t *testing.T) {
	s := newStudio(t)
	s.create("decision", decisionText+`"direction_slug": "sport"`)
	members := decisionText + `"direction_slug": "sport", "supersedes_decision_id": 1, "tasks": [{"title": "A"}, {"title": "B"%s}]`
	s.refused("create_decision", fmt.Sprintf(members, `, "tags": ["none"]`), fault.NotFound, "$.tasks[1].tags[0]")
	s.refused("create_decision", fmt.Sprintf(members, `, "decision_id": 1`), fault.ValidationFailed, "$.tasks[1].decision_id")
	s.withScopes("decisions:write").refused("create_decision", fmt.Sprintf(members, ""), fault.Forbidden, "")
	s.do("list_tasks", "").want("items.#", "0")
	s.do("list_decisions", "").want("items.#.status", `["active"]`)
}

func TestSupersedingRetiresTheEarlierDecision(t *testing.T) {
	s := newStudio(t)
	members := decisionText + `"direction_slug": "sport"`
	s.create("decision", members, members)
	statuses := func(want string) { t.Helper(); s.do("list_decisions", "").want("items.#.status", want) }

	third := s.do("create_decision", members+`, "supersedes_decision_id": 1`)
	statuses(`["active","active","superseded"]`)
	s.refused("create_decision", members+`, "supersedes_decision_id": 1`, fault.ValidationFailed, "$.supersedes_decision_id")
	s.refused("update_decision", `"decision_id": 2, "supersedes_decision_id": 1`, fault.ValidationFailed, "$.supersedes_decision_id")
	s.refused("update_decision", `"decision_id": 1, "supersedes_decision_id": 3`, fault.ValidationFailed, "$.supersedes_decision_id")
	s.do("revert_changes", fmt.Sprintf(`"change_ids": [%d]`, third.write.ChangeID))
	statuses(`["active","active"]`)

	s.do("update_decision", `"decision_id": 2, "supersedes_decision_id": 1`)
	statuses(`["active","superseded"]`)
	s.do("update_decision", `"decision_id": 1, "status": "active"`)
	s.do("update_decision", `"decision_id": 2, "title": "Reworded"`)
	statuses(`["active","active"]`)
}
