package operation_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestLinksFollowAndMove(t *testing.T) {
	s := newStudio(t)
	s.post("/sprints", obj{"name": "One", "productSlug": "squats"})
	s.post("/tasks", obj{"title": "t", "mobileAppSlug": "squats-ios", "sprintSlug": "one"}).Want("productSlug", "squats").Want("directionSlug", "fitness")
	s.post("/decisions", obj{"title": "d", "decision": "d", "mobileAppSlug": "squats-ios"})
	linked := []string{"/apps/1", "/tasks/1", "/decisions/1"}

	s.withScopes("projects:write").REST("PATCH", "/products/squats", obj{"directionSlug": "sleep"}).Refused("Forbidden", "would move too")
	s.patch("/products/squats", obj{"directionSlug": "sleep"}).OK()
	for _, path := range linked {
		s.get("%s", path).Want("directionSlug", "sleep").Want("productSlug", "squats")
	}
	s.get("/tasks/1").Want("mobileAppSlug", "squats-ios").Want("sprintSlug", "one")

	moved := s.change("update_app", obj{"mobile_app_slug": "squats-ios", "product_slug": "naps"})
	for _, path := range linked {
		s.get("%s", path).Want("productSlug", "naps")
	}
	s.get("/tasks/1").Want("sprintId", nil)
	s.revert(moved).OK()
	s.get("/tasks/1").Want("productSlug", "squats").Want("sprintSlug", "one")
}

func TestUnchangedLinksYieldAndChangedOnesMustAgree(t *testing.T) {
	s := newStudio(t)
	s.REST("POST", "/tasks", obj{"title": "t", "productSlug": "squats", "directionSlug": "sleep"}).Refused("ValidationFailed", "disagree")
	s.REST("POST", "/tasks", obj{"title": "t", "productSlug": "squats", "productId": 2}).Refused("ValidationFailed", "different products")
	s.post("/tasks", obj{"title": "t", "mobileAppSlug": "squats-ios"})
	s.patch("/tasks/1", obj{"productSlug": "naps"}).Refused("ValidationFailed", "mobileAppId")

	edited := strings.Replace(s.Tool("get_task", obj{"id": 1}).Body, `"product_slug":"squats"`, `"product_slug":"naps"`, 1)
	s.Tool("update_task", edited).OK().Want("product_id", 2).Want("direction_slug", "sleep").Want("mobile_app_id", nil).
		Want("previous.mobile_app_slug", "squats-ios").Want("applied_field_keys", []string{"title", "product_slug", "status", "priority"})
}

func TestATaskKeepsItsOwnProductBesideAnAppThatHasNone(t *testing.T) {
	s := newStudio(t)
	s.post("/apps", obj{"name": "Loose", "platform": "Web", "directionSlug": "fitness"})
	s.post("/sprints", obj{"name": "One", "productSlug": "squats"})
	s.post("/tasks", obj{"title": "t", "mobileAppSlug": "loose", "sprintSlug": "one"})
	expect := func(direction string) {
		t.Helper()
		s.get("/tasks/1").Want("[mobileAppSlug,productSlug,sprintSlug,directionSlug]", []string{"loose", "squats", "one", direction})
	}
	s.revert(s.change("update_app", obj{"mobile_app_slug": "loose", "product_slug": "squats"})).OK()
	expect("fitness")
	s.patch("/apps/loose", obj{"directionSlug": "sleep"}).OK()
	expect("fitness")
	s.patch("/apps/loose", obj{"directionSlug": "fitness"}).OK()
	s.patch("/products/squats", obj{"directionSlug": "sleep"}).OK()
	expect("sleep")
}

func TestABulkUpdateMeansEveryLinkThatItSends(t *testing.T) {
	s := newStudio(t)
	s.post("/tasks/bulk-create", obj{"tasks": []obj{{"title": "a", "productId": 1}, {"title": "b", "productId": 2}}})
	s.Tool("bulk_update_tasks", obj{"ids": []int{1, 2}, "product_id": 1, "product_slug": "naps"}).Refused("ValidationFailed", "different products")
	s.Tool("bulk_update_tasks", obj{"ids": []int{1, 2}, "product_slug": "squats", "direction_slug": "sleep"}).Refused("ValidationFailed", "disagree")
	s.Tool("bulk_update_tasks", obj{"ids": []int{1, 2}, "product_slug": "squats"}).OK().Want("items.#.direction_slug", []string{"fitness", "fitness"})
}

func TestAReadFromBeforeARenameNeverMovesARecord(t *testing.T) {
	s := newStudio(t)
	read := s.post("/tasks", obj{"title": "Old", "productSlug": "naps"}).Body
	s.patch("/products/naps", obj{"slug": "siesta"}).OK()
	s.REST("PATCH", "/tasks/1?dryRun=true", strings.Replace(read, "Old", "New", 1)).OK().Want("title", "New").Want("productSlug", "siesta")
	s.post("/products", obj{"name": "Naps", "directionId": 1})
	s.patch("/tasks/1", read).Refused("Conflict", "has passed")
}

// Whatever is moved, deleted or reverted, and whether or not that is refused, every link agrees afterwards.
func TestLinksAgreeAfterRandomWrites(t *testing.T) {
	s := newStudio(t)
	random := rand.New(rand.NewPCG(7, 11))
	s.post("/products", obj{"name": "Third", "directionId": 1})
	for i := range 3 {
		s.post("/apps", obj{"name": "App", "platform": "Web", "productId": i + 1})
		s.post("/sprints", obj{"name": "Sprint", "productId": i + 1})
		s.post("/tasks", obj{"title": "Task", "mobileAppId": i + 1})
	}
	fields := [][]string{
		{"products", "directionId"}, {"apps", "productId", "directionId"}, {"sprints", "productId"},
		{"tasks", "productId", "directionId", "mobileAppId", "sprintId"},
	}
	accepted := 0
	for step := range 250 {
		choice := fields[random.IntN(len(fields))]
		body := obj{}
		for range 1 + random.IntN(2) {
			body[choice[1+random.IntN(len(choice)-1)]] = []any{nil, 1, 2, 3}[random.IntN(4)]
		}
		method, path := "PATCH", fmt.Sprintf("/%s/%d", choice[0], 1+random.IntN(3))
		if random.IntN(3) == 0 {
			recent := s.get("/changes?limit=12").Get("items.#.changeId").Array()
			method, path, body = "POST", "/changes/revert", obj{"changeIds": []int64{recent[random.IntN(len(recent))].Int()}}
		}
		answer := s.REST(method, path, body)
		if answer.Status >= 500 {
			t.Fatalf("step %d: %s %v: %s", step, path, body, answer.Body)
		} else if answer.Failed {
			continue
		}
		accepted++
		if problem := s.firstDisagreement(); problem != "" {
			t.Fatalf("step %d: after %s %v, %s", step, path, body, problem)
		}
	}
	if accepted < 60 {
		t.Errorf("only %d writes were accepted, too few to show anything", accepted)
	}
}

func (s studio) firstDisagreement() string {
	all := map[string]gjson.Result{}
	for _, kind := range []string{"products", "apps", "sprints", "tasks"} {
		all[kind] = s.get("/%s", kind).Get("items")
	}
	for _, rule := range [][4]string{
		{"apps", "productId", "products", "directionId"}, {"tasks", "productId", "products", "directionId"},
		{"tasks", "mobileAppId", "apps", "productId"}, {"tasks", "mobileAppId", "apps", "directionId"}, {"tasks", "sprintId", "sprints", "productId"},
	} {
		for _, follower := range all[rule[0]].Array() {
			wanted := all[rule[2]].Get(fmt.Sprintf("#(id==%d).%s", follower.Get(rule[1]).Int(), rule[3])).Int()
			ownProduct := rule[1] == "mobileAppId" && rule[3] == "directionId" && follower.Get("productId").Int() != 0
			if wanted != 0 && !ownProduct && wanted != follower.Get(rule[3]).Int() {
				return fmt.Sprintf("%s disagrees with its %s on %s", follower.Raw, rule[1], rule[3])
			}
		}
	}
	return ""
}
