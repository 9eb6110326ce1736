package operation_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/dev/testbed"
)

func TestASprintOfAnotherProductMovesNoTaskUnasked(t *testing.T) {
	s := newStudio(t)
	s.post("/sprints", obj{"name": "Night", "productSlug": "naps"})
	read := s.post("/tasks", obj{"title": "A", "productSlug": "squats"})
	s.post("/tasks", obj{"title": "Loose"})
	s.patch("/tasks/1", obj{"sprintSlug": "night"}).Refused("ValidationFailed", "naps", "squats").Want("jsonPath", "$.sprintSlug")
	s.patch("/tasks/1", strings.Replace(read.Body, `"sprintId":null`, `"sprintId":1`, 1)).Refused("ValidationFailed", "naps")
	s.Tool("bulk_update_tasks", obj{"task_ids": []int{2, 1}, "sprint_id": 1}).Refused("ValidationFailed", "Task 1")
	s.get("/tasks").Want("items.#.[productSlug,sprintId]", [][]any{{nil, nil}, {"squats", nil}})

	s.patch("/tasks/2", obj{"sprintSlug": "night"}).OK().Want("productSlug", "naps")
	s.patch("/tasks/1", obj{"sprintSlug": "night", "productSlug": "naps"}).OK().Want("directionSlug", "sleep")
}

func TestAWriteSaysWhatElseItChangedAndWhatItReplaced(t *testing.T) {
	s := newStudio(t)
	s.post("/sprints", obj{"name": "Day", "productSlug": "squats"})
	s.post("/tasks/bulk-create", obj{"tasks": []obj{
		{"title": "A", "mobileAppId": 1, "sprintId": 1}, {"title": "B", "mobileAppId": 1, "sprintId": 1}, {"title": "C", "mobileAppId": 1, "priority": "low"},
	}})
	moved := []obj{
		{"kind": "task", "action": "update", "fields": []string{"direction_id", "product_id"}, "count": 1},
		{"kind": "task", "action": "update", "fields": []string{"direction_id", "product_id", "sprint_id"}, "count": 2},
	}
	s.Tool("update_app", obj{"mobile_app_id": 1, "product_slug": "naps", "dry_run": true}).OK().Want("also_changed", moved)
	s.Tool("update_app", obj{"mobile_app_id": 1, "product_slug": "naps"}).OK().Want("also_changed", moved)
	s.Tool("update_app", obj{"mobile_app_id": 1, "name": "Other"}).OK().Want("also_changed", nil)

	s.Tool("bulk_update_tasks", obj{"task_ids": []int{1, 2, 3}, "priority": "high"}).OK().
		Want("replaced", []obj{{"ids": []int{1, 2}, "previous": obj{"priority": "normal"}}, {"ids": []int{3}, "previous": obj{"priority": "low"}}})
	s.patch("/tasks/1", obj{"description": strings.Repeat("long ", 1000), "dueAt": "2030-01-01"}).OK()
	s.post("/tasks/bulk-update", obj{"taskIds": []int{1, 2}, "description": nil, "dueAt": nil}).
		Want("replaced.#.[ids,previous.dueAt,previous.description.characters]", [][]any{{[]int{1}, "2030-01-01", 5000}})
}

func TestAReplaySaysThatItsWriteWasUndone(t *testing.T) {
	s := newStudio(t)
	create := func(key string) obj { return obj{"title": "Once", "idempotency_key": key} }
	revert := s.revert(s.change("create_task", create("a"))).OK().Get("change_id").Int()
	replay := s.Tool("create_task", create("a")).OK().Want("replayed", true).Want("reverted_by", revert)
	if !strings.Contains(replay.Get("message").String(), "undone") {
		t.Errorf("the message hides it: %s", replay.Body)
	}
	s.revert(revert).OK()
	s.Tool("create_task", create("a")).OK().Want("reverted_by", nil).Want("message", "Task created.")

	id := s.REST("POST", "/tasks", obj{"title": "Twice"}, "Idempotency-Key", "b").OK().ID()
	deletion := s.change("delete_task", obj{"task_id": id})
	if again := s.REST("POST", "/tasks", obj{"title": "Twice"}, "Idempotency-Key", "b").OK().Want("revertedBy", deletion); again.Header.Get("Location") != "" {
		t.Error("the replay locates a record that is gone")
	}
}

func TestAReplaySaysThatAllItMadeIsGone(t *testing.T) {
	s := newStudio(t)
	send := func(path string, body obj) testbed.Answer {
		return s.REST("POST", path, body, "Idempotency-Key", "a").OK()
	}
	remove := func(path string) any { return json.Number(s.REST("DELETE", path, nil).OK().Header.Get("X-Change-Id")) }

	two := obj{"tasks": []obj{{"title": "A"}, {"title": "B"}}}
	send("/tasks/bulk-create", two)
	remove("/tasks/2")
	send("/tasks/bulk-create", two).Want("revertedBy", nil)
	last := remove("/tasks/1")
	send("/tasks/bulk-create", two).Want("revertedBy", last)

	third := obj{"taskIds": []int64{s.post("/tasks", obj{"title": "C"}).ID()}}
	send("/tasks/bulk-delete", third)
	send("/tasks/bulk-delete", third).Want("revertedBy", nil)

	for path, body := range map[string]obj{"/integrations": {"name": "A", "scopes": []string{"*"}}, "/invitations": {"email": "a@example.com", "role": "viewer"}} {
		ended := remove(fmt.Sprint(path, "/", send(path, body).ID()))
		send(path, body).Want("revertedBy", ended)
	}
}

func TestOnlyItsAuthorEditsAComment(t *testing.T) {
	s := newStudio(t)
	s.Run("user", "add", "editor@example.com", "--role", "editor")
	editor := s.As(s.Run("key", "create", "--name", "Editor", "--user", "editor@example.com"))
	s.post("/tasks", obj{"title": "A"})
	written := s.change("create_comment", obj{"task_id": 1, "body": "Mine"})
	s.patch("/comments/1", obj{"body": "Mine"}).OK().Want("editedAt", nil)
	edited := s.change("update_comment", obj{"comment_id": 1, "body": "Still mine"})
	if comment := s.get("/comments/1"); comment.Get("editedAt").String() == "" {
		t.Errorf("the comment does not show its edit: %s", comment.Body)
	}
	editor.REST("PATCH", "/comments/1", obj{"body": "Not yours"}).Refused("Forbidden", "owner@localhost")
	editor.Tool("delete_comment", obj{"comment_id": 1}).Refused("Forbidden", "admin")
	editor.Tool("revert_changes", obj{"change_ids": []int64{edited}}).Refused("Forbidden")
	s.revert(edited).OK()
	s.get("/comments/1").Want("[body,editedAt]", []any{"Mine", nil})
	editor.Tool("revert_changes", obj{"change_ids": []int64{written}}).Refused("Forbidden")

	editor.REST("POST", "/comments", obj{"taskId": 1, "body": "Theirs"}).OK()
	s.patch("/comments/2", obj{"body": "An admin's words"}).Refused("Forbidden")
	s.REST("DELETE", "/comments/2", nil).OK()

	deletion := editor.Tool("delete_task", obj{"task_id": 1}).OK().Want("also_changed", []obj{{"kind": "comment", "action": "delete", "count": 1}})
	editor.Tool("revert_changes", obj{"change_ids": []int64{deletion.Get("change_id").Int()}}).OK()
	s.get("/comments/1").Want("author", "owner@localhost")
}

func TestTwoAppsDoNotShareAPackage(t *testing.T) {
	s := newStudio(t)
	app := func(packageID any) obj { return obj{"name": "Other", "platform": "Android", "packageId": packageID} }
	s.post("/apps", app("com.example.squats"))
	s.REST("POST", "/apps", app(" COM.example.squats")).Refused("Conflict", "app 2")
	s.patch("/apps/1", obj{"packageId": "com.example.squats"}).Refused("Conflict")
	for _, none := range []any{nil, nil, "", ""} {
		s.post("/apps", app(none))
	}
}

func TestAListNamesTheFiltersThatItDropped(t *testing.T) {
	s := newStudio(t)
	for _, status := range []string{"open", "done", "blocked", "canceled", "in-progress"} {
		s.post("/tasks", obj{"title": status, "status": status})
	}
	s.Tool("list_tasks", obj{"owner": nil, "sprint_id": 0, "query": "", "limit": nil}).OK().Want("ignored_field_keys", []string{"owner", "query", "sprint_id"})
	s.Tool("overview", obj{"product_slug": ""}).OK().Want("ignored_field_keys", []string{"product_slug"})
	s.Tool("list_tasks", obj{"tool": "x", "status": "unfinished"}).OK().Want("items.#.id", []int{5, 3, 1}).Want("ignored_field_keys", nil)
	s.get("/tasks?status=unfinished,done").Want("items.#.id", []int{5, 3, 2, 1})
}

func TestNamesAreTrimmedAndFoldedInEveryScript(t *testing.T) {
	s := newStudio(t)
	for _, owner := range []string{"Мария ", " МАРИЯ", "Straße", "Rene\u0301e", "Σοφός"} {
		s.post("/tasks", obj{"title": "A", "owner": owner}).Want("owner", strings.TrimSpace(owner))
	}
	for owner, ids := range map[string][]int{"мария": {2, 1}, "Мария" + " ": {2, 1}, "STRASSE": {3}, "RENÉE": {4}, "ΣΟΦΌΣ": {5}} {
		s.Tool("list_tasks", obj{"owner": owner}).OK().Want("items.#.id", ids)
	}
	s.patch("/tasks/1", obj{"owner": "Анна"}).OK()
	s.Tool("list_tasks", obj{"owner": "анна"}).OK().Want("items.#.id", []int{1})

	for _, name := range []string{"Яблоко", "арбуз", "Банан", "вишня"} {
		s.post("/tags", obj{"name": name})
	}
	first := s.get("/tags?sort=name&limit=2").Want("items.#.name", []string{"арбуз", "Банан"})
	s.get("/tags?sort=name&cursor=%s", first.Get("nextCursor")).Want("items.#.name", []string{"вишня", "Яблоко"})
	s.REST("POST", "/tags", obj{"name": "яблоко "}).Refused("Conflict")
	s.patch("/tasks/1", obj{"tags": []string{" ВИШНЯ"}}).OK().Want("tags", []string{"вишня"})
}

func TestACursorBelongsToItsList(t *testing.T) {
	s := newStudio(t)
	s.post("/tasks/bulk-create", obj{"tasks": []obj{{"title": "A", "productId": 1}, {"title": "B", "productId": 1}}})
	cursor := s.get("/tasks?productId=1&status=open,done&limit=1").Get("nextCursor")
	s.get("/tasks?status=done,open&productSlug=squats&limit=5&count=true&cursor=%s", cursor).Want("items.#.id", []int{1})
	const filters = "productId=1&status=open,done"
	for _, other := range []string{"/tasks?productId=1", "/tasks?productId=2&status=open,done", "/tasks?q=a&" + filters, "/tasks?sort=due_at&" + filters} {
		s.REST("GET", fmt.Sprint(other, "&cursor=", cursor), nil).Refused("InvalidArgument", "cursor")
	}
	s.REST("GET", fmt.Sprint("/products?cursor=", s.get("/tasks?limit=1").Get("nextCursor")), nil).Refused("InvalidArgument", "cursor")
}

func TestTextThatIsNoSlugFindsNothing(t *testing.T) {
	s := newStudio(t)
	for _, ref := range []string{"/products/%2500", "/products/%25ff"} {
		s.REST("GET", "/open?ref="+ref, nil).Refused("NotFound")
	}
	s.REST("GET", "/tasks?productSlug=", nil).Refused("NotFound", `no product ""`)
}
