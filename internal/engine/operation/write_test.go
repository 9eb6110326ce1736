package operation_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

func TestSlugs(t *testing.T) {
	s := newStudio(t)
	for _, c := range [][2]string{
		{"Бег", "beg"}, {"Бег", "beg-2"}, {"бег!", "beg-3"}, {"2048", "direction-2048"}, {"???", "direction"},
		{"Sleep", "sleep-2"}, {strings.Repeat("long ", 40), strings.Repeat("long-", 15) + "long"},
	} {
		s.post("/directions", obj{"name": c[0]}).Want("slug", c[1])
	}
	s.REST("POST", "/directions", obj{"name": "x", "slug": "123"}).Refused("ValidationFailed", "slug")
	s.REST("POST", "/directions", obj{"name": "x", "slug": "beg"}).Refused("Conflict", "Бег")
	s.patch("/directions/beg", obj{"name": "Walking"}).OK().Want("slug", "beg")
	s.patch("/directions/fitness", obj{"slug": "sport"}).OK()
	s.get("/products/squats").Want("directionSlug", "sport")
}

func TestIDsAreNeverReused(t *testing.T) {
	s := newStudio(t)
	first := s.post("/tasks", obj{"title": "a"}).ID()
	s.REST("DELETE", fmt.Sprint("/tasks/", first), nil).OK().Want("title", "a")
	s.post("/tasks", obj{"title": "b"}).Want("id", first+1)
}

func TestUpdateReportsWhatItDid(t *testing.T) {
	s := newStudio(t)
	s.post("/tasks", obj{"title": "Old", "priority": "high", "dueAt": "2027-01-05", "owner": "Growth"})
	s.Tool("update_task", `{"task_id": 1, "status": "In Progress", "title": "Old", "clear": ["dueAt"]}`).OK().
		Want("applied_field_keys", []string{"status", "title", "due_at"}).
		Want("previous", obj{"status": "open", "due_at": "2027-01-05"}).
		Want("priority", "high").Want("owner", "Growth").Want("version", 2)
	s.Tool("update_task", obj{"task_id": 1, "title": "Old"}).OK().Want("version", 2).Want("change_id", nil)
	s.patch("/tasks/1", obj{"owner": nil}).OK().Want("owner", nil).Want("status", "in-progress")
	s.patch("/tasks/1", obj{"title": nil}).Refused("ValidationFailed", "cannot be empty")
	s.patch("/tasks/1", obj{}).Refused("ValidationFailed", "no field to change")
	s.Tool("update_task", obj{"task_id": 1, "clear": []string{"status"}}).Refused("ValidationFailed", "cannot be cleared")
}

func TestAReadCanBeSentBack(t *testing.T) {
	s := newStudio(t)
	s.post("/tasks", obj{"title": "Open work", "mobileAppSlug": "squats-ios"})
	before := s.changeCount()
	for _, c := range [][2]string{{"product", "products"}, {"app", "apps"}, {"task", "tasks"}} {
		s.patch("/"+c[1]+"/1", s.get("/%s/1", c[1]).Body).OK().Want("version", 1)
		s.Tool("update_"+c[0], s.Tool("get_"+c[0], obj{"id": 1}).OK().Body).OK().Want("version", 1)
	}
	if after := s.changeCount(); after != before {
		t.Errorf("sending reads back made %d changes", after-before)
	}
	read := s.get("/tasks/1").Body
	s.patch("/tasks/1", obj{"title": "Edited meanwhile"}).OK()
	s.patch("/tasks/1", read).Refused("Conflict", "version 2")
}

func TestOnlyOneOfRacingVersionsWins(t *testing.T) {
	s := newStudio(t)
	s.post("/tasks", obj{"title": "a"})
	second := s.Serve()
	statuses := make([]int, 12)
	var racing sync.WaitGroup
	for i := range statuses {
		client := s.Client
		if i%2 == 1 {
			client = second.Client
		}
		racing.Go(func() {
			statuses[i] = client.REST("PATCH", "/tasks/1", obj{"title": fmt.Sprint(i)}, "If-Match", `"1"`).Status
		})
	}
	racing.Wait()
	if text := fmt.Sprint(statuses); strings.Count(text, "200") != 1 || strings.Count(text, "412") != 11 {
		t.Errorf("statuses %v, want one 200 and the rest 412", statuses)
	}
	s.get("/tasks/1").Want("version", 2)
}

func TestDryRunStoresNothing(t *testing.T) {
	s := newStudio(t)
	before := s.changeCount()
	decision := obj{"product_slug": "squats", "title": "Go", "decision": "Do it", "tasks": []obj{{"title": "First"}}, "idempotency_key": "k", "dry_run": true}
	s.Tool("record_decision", decision).OK().Want("dry_run", true).Want("id", nil).Want("change_id", nil).Want("direction_slug", "fitness").
		Want("tasks.0.title", "First").Want("tasks.0.id", nil).Want("tasks.0.decision_id", nil).Want("tasks.0.product_id", 1)
	s.REST("POST", "/pages?dryRun=true", obj{"title": "P", "sections": []obj{{"elements": []obj{{"text": "a"}, {"text": "b"}}}}}).OK().
		Want("sections.0.elements.#.text", []string{"a", "b"}).Want("sections.0.id", 0)
	s.REST("DELETE", "/apps/1?dryRun=true", nil).OK().Want("id", 1)
	s.REST("DELETE", "/products/1?dryRun=true", nil).Refused("InvalidOperation")
	s.get("/apps/1")
	s.get("/search?q=First").Want("items", []obj{})
	if after := s.changeCount(); after != before {
		t.Errorf("dry runs made %d changes", after-before)
	}
	decision["dry_run"], decision["title"] = false, "Other content"
	s.Tool("record_decision", decision).OK().Want("id", 1).Want("tasks.0.id", 1)
}

func TestIdempotencyKeys(t *testing.T) {
	s := newStudio(t)
	answers := make([]string, 8)
	var racing sync.WaitGroup
	for i := range answers {
		racing.Go(func() { answers[i] = s.REST("POST", "/tasks", obj{"title": "Once"}, "Idempotency-Key", "k").Body })
	}
	racing.Wait()
	s.patch("/tasks/1", obj{"title": "Edited"}).OK()
	answers = append(answers, s.REST("POST", "/tasks", obj{"title": "Once"}, "Idempotency-Key", "k").Body)
	for _, answer := range answers {
		if answer != answers[0] {
			t.Errorf("a repeat got %s, the first %s", answer, answers[0])
		}
	}
	s.get("/tasks?count=true").Want("total", 1)
	s.REST("POST", "/tasks", obj{"title": "Other"}, "Idempotency-Key", "k").Refused("Conflict", "other content")
	s.REST("POST", "/tags", obj{"name": "another operation"}, "Idempotency-Key", "k").OK()
	s.withScopes("tasks:write").REST("POST", "/tasks", obj{"title": "Once"}, "Idempotency-Key", "k").OK().Want("id", 2)

	late := obj{"title": "Late", "productSlug": "rowing"}
	s.REST("POST", "/tasks", late, "Idempotency-Key", "failed").Refused("NotFound")
	s.post("/products", obj{"name": "Rowing", "directionId": 1})
	s.REST("POST", "/tasks", late, "Idempotency-Key", "failed").OK()

	bulk := obj{"tasks": []obj{{"title": "a"}, {"title": "b"}}, "idempotency_key": "bulk"}
	first, again := s.Tool("bulk_create_tasks", bulk).OK(), s.Tool("bulk_create_tasks", bulk).OK()
	again.Want("items", first.Get("items").Value()).Want("change_id", first.Get("change_id").Int())
}

func TestBulkWritesAreAllOrNothing(t *testing.T) {
	s := newStudio(t)
	s.Tool("bulk_create_tasks", obj{"tasks": []obj{{"title": "a"}, {"title": "b", "product_slug": "sqats"}, {"title": "c", "tags": []string{"none"}}}}).
		Refused("NotFound", "squats").Want("jsonPath", "$.tasks[1].product_slug").Want("details.0.jsonPath", "$.tasks[2].tags[0]")
	s.get("/tasks").Want("items", []obj{})
	ids := s.Tool("bulk_create_tasks", obj{"tasks": []obj{{"title": "a", "priority": "high"}, {"title": "b"}}}).OK().Want("count", 2).Get("items.#.id").Array()
	a, b := ids[0].Int(), ids[1].Int()
	s.Tool("bulk_update_tasks", obj{"task_ids": []int64{a, 999}, "status": "done"}).Refused("NotFound").Want("jsonPath", "$.task_ids[1]")
	s.Tool("bulk_update_tasks", obj{"task_ids": []int64{a, a}, "status": "done"}).Refused("ValidationFailed", "twice")
	s.Tool("bulk_update_tasks", obj{"task_ids": []int64{a, b}, "expected_versions": []int{1, 5}, "status": "done"}).Refused("Conflict")
	s.Tool("bulk_delete_tasks", obj{"task_ids": []int64{a, 999}}).Refused("NotFound")
	s.Tool("bulk_delete_tasks", obj{"task_ids": []int{}}).Refused("ValidationFailed", "empty")
	s.get("/tasks").Want("items.#.status", []string{"open", "open"})
	s.Tool("bulk_update_tasks", obj{"task_ids": []int64{a, b}, "status": "done"}).OK().Want("items.#.priority", []string{"high", "normal"})
}

func TestRecordsInUseAreNotDeleted(t *testing.T) {
	s := newStudio(t)
	s.post("/tags", obj{"name": "Срочно"})
	s.REST("POST", "/tags", obj{"name": "срочно"}).Refused("Conflict")
	s.post("/tasks", obj{"title": "Secret plan", "productSlug": "naps", "tags": []string{"СРОЧНО", "срочно"}}).Want("tags", []string{"Срочно"})
	s.post("/comments", obj{"taskId": 1, "body": "Soon"}).Want("author", "owner@localhost")
	s.REST("DELETE", "/products/naps", nil).Refused("InvalidOperation", `task 1 ("Secret plan")`)
	s.REST("DELETE", "/tags/1", nil).Refused("InvalidOperation", "task 1")
	if refusal := s.withScopes("projects:write").REST("DELETE", "/products/naps", nil).Refused("InvalidOperation"); strings.Contains(refusal.Body, "Secret") {
		t.Errorf("the error names a task outside the key's scopes: %s", refusal.Body)
	}
	s.REST("DELETE", "/tasks/1", nil).OK()
	s.REST("GET", "/comments/1", nil).Refused("NotFound")
	s.REST("DELETE", "/tags/1", nil).OK()
}

func TestCommentsFollowTheirParentsScope(t *testing.T) {
	s := newStudio(t)
	s.post("/tasks", obj{"title": "t"})
	s.post("/pages", obj{"title": "p"})
	s.post("/comments", obj{"taskId": 1, "body": "remark on the task"})
	s.post("/comments", obj{"pageId": 1, "body": "remark on the page"})
	s.REST("POST", "/comments", obj{"pageId": 1, "taskId": 1, "body": "both"}).Refused("ValidationFailed", "exactly one")
	tasksOnly := s.withScopes("tasks:write")
	tasksOnly.REST("GET", "/comments?count=true", nil).OK().Want("items.#.id", []int{1}).Want("total", 1)
	tasksOnly.REST("GET", "/search?q=remark", nil).OK().Want("items.#.id", []int{1})
	tasksOnly.REST("GET", "/changes?kind=comment", nil).OK().Want("items.#.recordId", []int{1})
	tasksOnly.REST("GET", "/comments/2", nil).Refused("Forbidden", "pages:read")
	tasksOnly.REST("POST", "/comments", obj{"pageId": 1, "body": "x"}).Refused("Forbidden", "pages:write")
	tasksOnly.REST("PATCH", "/comments/1", obj{"pageId": 1, "taskId": nil}).Refused("Forbidden", "pages:write")
	s.patch("/comments/2", obj{"pageId": nil, "taskId": 1}).Refused("InvalidOperation", "cannot move")
}

func TestSpecConstraints(t *testing.T) {
	s := newStudio(t)
	s.post("/folders", obj{"name": "Top"})
	s.post("/folders", obj{"name": "Inner", "parentSlug": "top"})
	s.patch("/folders/top", obj{"parentSlug": "inner"}).Refused("ValidationFailed", "lead back")
	s.patch("/folders/top", obj{"parentSlug": "top"}).Refused("ValidationFailed", "lead back")
	s.REST("POST", "/sprints", obj{"name": "S", "productId": 1, "startsAt": "2027-02-01", "endsAt": "2027-01-01"}).Refused("ValidationFailed", "before")
	s.REST("POST", "/decisions", obj{"title": "t", "decision": "d"}).Refused("ValidationFailed", "at least one of")
	s.REST("POST", "/products", obj{"id": 9, "name": "n", "directionId": 1}).Refused("ValidationFailed", "the server makes it")
	s.Tool("save_page", obj{"sections": []obj{{"heading": "h"}}}).Refused("ValidationFailed", "title is required")
}
