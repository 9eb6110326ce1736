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
	s.post("/tasks/bulk-create", obj{"tasks": []obj{{"title": "Keep me", "tags": []string{"ios"}, "productSlug": "naps", "dueAt": "2027-01-05"}, {"title": "And me"}}})
	s.post("/comments", obj{"taskId": 1, "body": "A remark"})
	original := s.get("/tasks/1")
	deleted := s.change("bulk_delete_tasks", obj{"task_ids": []int{1, 2}})
	s.patch("/tags/1", obj{"name": "apple"}).OK()
	s.patch("/products/naps", obj{"directionSlug": "fitness"}).OK()

	s.Tool("revert_changes", obj{"change_ids": []int64{deleted}, "dry_run": true}).OK().Want("record_count", 3)
	s.get("/tasks").Want("items", []obj{})
	s.revert(deleted).OK()
	s.get("/tasks/1").Want("createdAt", original.Get("createdAt").String()).Want("dueAt", "2027-01-05").Want("tags", []string{"apple"}).Want("directionSlug", "fitness")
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
