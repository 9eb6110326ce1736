package operation_test

import (
	"fmt"
	"testing"
)

func TestHistoryRecordsWhoChangedWhat(t *testing.T) {
	s := newStudio(t)
	s.post("/tasks", obj{"title": "Old"})
	agent := s.withScopes("tasks:write")
	id := agent.Tool("update_task", obj{"task_id": 1, "title": "New", "due_at": "2027-01-05"}).OK().Get("change_id").Int()
	s.get("/changes?kind=task&recordId=1").Want("items.#.action", []string{"update", "create"}).Want("items.#.via", []string{"mcp", "rest"}).
		Want("items.0.changeId", id).Want("items.0.user", "owner@localhost").Want("items.0.credentialName", "scoped tasks:write").
		Want("items.0.old", obj{"title": "Old", "dueAt": nil}).Want("items.0.new", obj{"title": "New", "dueAt": "2027-01-05"})
	s.get("/changes?credential=scoped+tasks:write").Want("items.#.changeId", []int64{id})
	s.get("/changes?user=nobody@example.com").Want("items", []obj{})
	s.get("/changes?from=2999-01-01T00:00:00Z").Want("items", []obj{})
	s.get("/changes?to=2999-01-01T00:00:00Z&limit=1").Want("items.0.changeId", id)
	agent.REST("GET", "/changes", nil).OK().Want("items.#.kind", []string{"task", "task"}).Want("omitted.0", "direction")
	s.REST("GET", "/changes?kind=tsak", nil).Refused("ValidationFailed", "task")
}

func TestFollowingHistoryMissesNothing(t *testing.T) {
	s := newStudio(t)
	start := s.change("bulk_create_tasks", obj{"tasks": []obj{{"title": "before"}, {"title": "before"}}})
	cursor := s.get("/changes?since=%d", start).Want("items", []obj{}).Get("nextCursor").String()
	s.change("bulk_create_tasks", obj{"tasks": []obj{{"title": "a"}, {"title": "b"}, {"title": "c"}}})
	for _, want := range [][]string{{"a", "b"}, {"c"}, {}} {
		cursor = s.get("/changes?limit=2&since=%s", cursor).Want("items.#.title", want).Get("nextCursor").String()
	}
	if pages, total := s.everyPage("/changes?limit=3", func() {}), s.changeCount(); int64(len(pages)) != total {
		t.Errorf("paging back gave %d of %d entries", len(pages), total)
	}
}

func TestOnlyALaterStandingChangeToTheSameFieldConflicts(t *testing.T) {
	s := newStudio(t)
	created := s.change("create_task", obj{"title": "a"})
	toB := s.change("update_task", obj{"id": 1, "title": "b"})
	owned := s.change("update_task", obj{"id": 1, "owner": "Growth"})
	toC := s.change("update_task", obj{"id": 1, "title": "c"})
	s.revert(toB).Refused("Conflict", fmt.Sprint("Change ", toC), "title")
	s.revert(created).Refused("Conflict")
	undone := s.revert(toC).OK().Get("change_id").Int()
	s.revert(toC).Refused("Conflict", "already reverted")

	redone := s.revert(undone).OK().Get("change_id").Int()
	s.get("/tasks/1").Want("title", "c")
	s.revert(toB).Refused("Conflict")
	s.revert(redone).OK()
	s.revert(toB).OK()
	s.get("/tasks/1").Want("title", "a").Want("owner", "Growth")

	s.revert(owned, 99999).Refused("NotFound")
	s.get("/tasks/1").Want("owner", "Growth")
	s.withScopes("projects:write").Tool("revert_changes", obj{"change_ids": []int64{owned}}).Refused("Forbidden", "tasks:write")
	s.revert(created, owned).OK()
	s.REST("GET", "/tasks/1", nil).Refused("NotFound")
}

func TestRevertingADeleteRestoresEverything(t *testing.T) {
	s := newStudio(t)
	s.post("/tags", obj{"name": "ios"})
	s.post("/tasks/bulk-create", obj{"tasks": []obj{
		{"title": "Keep me", "tags": []string{"ios"}, "productSlug": "naps", "dueAt": "2027-01-05"}, {"title": "And me"},
	}})
	s.post("/comments", obj{"taskId": 1, "body": "A remark"})
	original := s.get("/tasks/1")
	deleted := s.change("bulk_delete_tasks", obj{"task_ids": []int{1, 2}})
	s.patch("/tags/1", obj{"name": "apple"}).OK()
	s.patch("/products/naps", obj{"directionSlug": "fitness"}).OK()

	s.Tool("revert_changes", obj{"change_ids": []int64{deleted}, "dry_run": true}).OK().Want("record_count", 3)
	s.get("/tasks").Want("items", []obj{})
	s.revert(deleted).OK()
	s.get("/tasks/1").Want("createdAt", original.Get("createdAt").String()).Want("dueAt", "2027-01-05").
		Want("tags", []string{"apple"}).Want("directionSlug", "fitness")
	s.get("/comments/1").Want("taskId", 1).Want("author", "owner@localhost")
	s.get("/search?q=keep").Want(`items.#(kind=="task")#.id`, []int{1})
	s.patch("/tasks/1", original.Body).Refused("Conflict")
}

func TestARevertNeverBreaksTheData(t *testing.T) {
	s := newStudio(t)
	deleted := s.change("delete_product", obj{"product_slug": "naps"})
	s.post("/products", obj{"name": "Naps", "directionId": 1})
	s.revert(deleted).Refused("Conflict", "taken")

	created := s.change("create_task", obj{"title": "t"})
	s.post("/comments", obj{"taskId": 1, "body": "Someone else's remark"})
	s.revert(created).Refused("Conflict", "comment 1")

	s.post("/folders", obj{"name": "A"})
	s.post("/folders", obj{"name": "B", "parentId": 1})
	freed := s.change("update_folder", obj{"id": 2, "clear": []string{"parent"}})
	s.patch("/folders/a", obj{"parentId": 2}).OK()
	s.revert(freed).Refused("Conflict", "lead back")

	s.Run("user", "add", "new@example.com", "--role", "viewer")
	s.revert(s.get("/changes?limit=1").Get("items.0.changeId").Int()).Refused("InvalidOperation", "cannot be reverted")
}

func TestARedoRespectsWhatStands(t *testing.T) {
	s := newStudio(t)
	s.post("/tags", obj{"name": "b"})
	s.post("/tags", obj{"name": "c"})
	s.post("/tasks", obj{"title": "t"})
	first, second := s.change("update_task", obj{"id": 1, "tags": []string{"b"}}), s.change("update_task", obj{"id": 1, "tags": []string{"c"}})
	secondUndone := s.revert(second).OK().Get("change_id").Int()
	firstUndone := s.revert(first).OK().Get("change_id").Int()
	s.revert(secondUndone).Refused("Conflict", fmt.Sprint("Change ", firstUndone))
	s.revert(firstUndone).OK()
	s.revert(secondUndone).OK()
	s.get("/tasks/1").Want("tags", []string{"c"})
}

func TestSideEffectsNeverBlockARevert(t *testing.T) {
	s := newStudio(t)
	s.post("/pages", obj{"title": "P", "sections": []obj{{"heading": "A"}, {"heading": "B"}, {"heading": "C"}, {"heading": "D"}}})
	firstDeleted := s.change("delete_section", obj{"id": 1})
	s.change("delete_section", obj{"id": 3})
	s.revert(firstDeleted).OK()
	s.get("/pages/1").Want("sections.#.heading", []string{"A", "B", "D"}).Want("sections.#.position", []int{1, 2, 3})

	s.change("create_task", obj{"title": "deleted", "product_slug": "naps"})
	created := s.change("create_task", obj{"title": "kept", "product_slug": "naps"})
	moved := s.change("update_product", obj{"product_slug": "naps", "direction_slug": "fitness"})
	deleted := s.change("delete_task", obj{"id": 1})
	s.revert(moved).OK()
	s.get("/tasks/2").Want("directionSlug", "sleep")
	s.revert(deleted).OK()

	deleted = s.change("delete_task", obj{"id": 1})
	s.patch("/products/naps", obj{"directionSlug": "fitness"}).OK()
	s.REST("DELETE", "/directions/sleep", nil).OK()
	s.revert(deleted, created).OK()
	s.get("/tasks").Want("items.#.[title,directionSlug]", [][]string{{"deleted", "fitness"}})
}

func TestARevertKeepsToRulesAndToImportedFigures(t *testing.T) {
	s := newStudio(t)
	s.post("/sources", obj{"name": "Store"})
	created := s.post("/metrics", obj{"productId": 1, "sourceId": 1, "date": "2026-02-04", "installs": 1}).Header.Get("X-Change-Id")
	s.Tool("import_metrics", obj{"source_slug": "store", "csv": "date,product,revenue\n2026-02-04,squats,500\n"}).OK()
	s.REST("POST", "/changes/revert", obj{"changeIds": []string{created}}).Refused("Conflict", "revenue")

	s.post("/forms", obj{"title": "F", "status": "published", "fields": []obj{{"label": "Age"}}})
	retyped := s.change("update_form_field", obj{"id": 1, "type": "number"})
	s.Do("POST", "/f/main/f", "answer-1=3", "Content-Type", "application/x-www-form-urlencoded").OK()
	s.revert(retyped).Refused("Conflict", "has responses")
}
