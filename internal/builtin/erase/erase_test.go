package erase_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestErasingADeletedRecordLeavesOnlyWhoDidWhat(t *testing.T) {
	s := newStudio(t)
	task, other := obj{"title": "Rotate " + secret, "description": secret}, obj{"title": "Other"}
	s.post("/tasks", task)
	s.post("/tasks", other)
	s.post("/comments", obj{"taskId": 1, "body": "It is " + secret})
	s.change("PATCH", "/tasks/1", obj{"description": nil})
	deleted := s.change("DELETE", "/tasks/1", nil)
	cursor := s.get("/changes?since=%s", deleted).Get("nextCursor").String()

	preview := s.REST("POST", "/erase?dryRun=true", obj{"kind": "tasks", "id": 1}).OK()
	s.eraseSecret("task", 1).Want("records.#.[kind,id]", [][]any{{"task", 1}, {"comment", 1}}).Want("entryCount", 5).
		Want("records", preview.Get("records").Value()).Want("entryCount", preview.Get("entryCount").Int())

	s.get("/changes?since=%s", cursor).Want("items.#.[action,kind,recordId,user]",
		[][]any{{"erase", "task", 1, "owner@localhost"}, {"erase", "comment", 1, "owner@localhost"}})
	s.get("/changes?kind=task&recordId=1").Want("items.#(erased==true)#.action", []string{"delete", "update", "create"})
	s.revert(deleted).Refused("InvalidOperation", "erased")
	s.revert(s.get("/changes?limit=1").Get("items.0.changeId").String()).Refused("InvalidOperation", "erasure")

	s.REST("POST", "/tasks", task, "Idempotency-Key", keyOf("POST", "/tasks", task)).Refused("Conflict", "erased")
	s.post("/tasks", other).Want("id", 2)
	s.get("/tasks").Want("items.#.id", []int{2})
	s.erase("task", 1).OK().Want("recordCount", 0)
}

func TestErasingALiveRecordKeepsItsPresent(t *testing.T) {
	s := newStudio(t)
	long := strings.Repeat("A long text. ", 500)
	s.post("/tasks", obj{"title": "Keep", "description": long + secret})
	s.change("PATCH", "/tasks/1", obj{"description": "Edited. " + long + secret})
	cleaned := s.change("PATCH", "/tasks/1", obj{"description": "Edited. " + long})
	s.post("/comments", obj{"taskId": 1, "body": secret})
	s.change("PATCH", "/comments/1", obj{"body": "Never mind"})
	before := s.get("/tasks/1").Body

	s.eraseSecret("task", 1)
	if after := s.get("/tasks/1").Body; after != before {
		t.Errorf("the task became %s", after)
	}
	s.get("/search?q=keep&kind=task").Want("items.#.id", []int{1})
	s.revert(cleaned).Refused("InvalidOperation", "task 1", "erased")
	s.revert(s.change("PATCH", "/tasks/1", obj{"description": long + "More."})).OK()
	s.get("/tasks/1").Want("description", "Edited. "+long)
}

func TestErasingCoversWhatARecordOwns(t *testing.T) {
	for _, last := range []string{"/sections/1", "/elements/1", "/pages/1"} {
		t.Run(last, func(t *testing.T) {
			s := newStudio(t)
			s.post("/pages", obj{"title": "P", "sections": []obj{{"heading": "A", "elements": []obj{{"text": secret}}}}})
			s.post("/pages", obj{"title": "Other", "sections": []obj{{"heading": "B", "elements": []obj{{"text": "Kept"}}}}})
			kept := s.change("DELETE", "/elements/2", nil)
			s.change("DELETE", last, nil)
			s.eraseSecret("page", 1).Want("records.#.kind", []string{"page", "section", "element"})
			s.revert(kept).OK()
		})
	}
}

func TestErasingAResponseOrItsForm(t *testing.T) {
	for _, kind := range []string{"form_response", "form"} {
		t.Run(kind, func(t *testing.T) {
			s := newStudio(t)
			s.post("/forms", obj{"title": "F", "status": "published", "fields": []obj{{"label": "Email"}}})
			s.Do("POST", "/f/main/f", "answer-1="+secret, "Content-Type", "application/x-www-form-urlencoded").OK()
			s.change("DELETE", "/form-responses/1", nil)
			s.eraseSecret(kind, 1)
		})
	}
}

func TestErasingTakesFormerNamesOutOfOtherRecords(t *testing.T) {
	s := newStudio(t)
	s.post("/directions", obj{"name": "D"})
	s.post("/products", obj{"name": secret, "directionId": 1})
	s.post("/tasks", obj{"title": "T", "productId": 1})
	unlinked := s.change("PATCH", "/tasks/1", obj{"productId": nil})
	s.change("PATCH", "/products/1", obj{"name": "Plain", "slug": "plain"})
	s.eraseSecret("product", 1).Want("recordCount", 1)
	s.revert(unlinked).OK()
	s.get("/tasks/1").Want("productSlug", "plain")

	s.post("/tags", obj{"name": secret})
	s.post("/tags", obj{"name": "other"})
	s.post("/tasks", obj{"title": "U", "tags": []string{secret, "other"}})
	untagged := s.change("PATCH", "/tasks/2", obj{"tags": []string{"other"}})
	s.change("PATCH", "/tags/1", obj{"name": "plain"})
	s.eraseSecret("tag", 1)
	s.get("/changes?changeId=%s", untagged).Want("items.0.old.tags", []string{"[erased]", "other"})
	s.revert(untagged).OK()
	s.get("/tasks/2").Want("tags", []string{"other", "plain"})
}

func TestErasingANameLeavesItToARecordThatHadItLater(t *testing.T) {
	s := newStudio(t)
	s.change("POST", "/tags", obj{"name": "shared"})
	s.change("DELETE", "/tags/1", nil)
	s.change("POST", "/tags", obj{"name": "shared"})
	s.post("/tasks", obj{"title": "T", "tags": []string{"shared"}})
	s.erase("tag", 1).OK()
	s.get("/changes?kind=task").Want("items.0.new.tags", []string{"shared"})
}

func TestErasingFindsCopiesInOtherRecordsAnswers(t *testing.T) {
	s := newStudio(t)
	s.post("/directions", obj{"name": "D"})
	s.post("/decisions", obj{"title": "Go", "decision": "Go on", "directionId": 1, "tasks": []obj{{"title": secret}}})
	s.post("/tasks/bulk-update", obj{"taskIds": []int{1}, "status": "open"}) // changes nothing, so only its answer tells what it holds
	s.post("/changes/revert", obj{"changeIds": []string{s.change("DELETE", "/tasks/1", nil)}})
	s.change("DELETE", "/tasks/1", nil)
	s.eraseSecret("task", 1)
}

func TestContentStaysWhileAnyFileCouldUseIt(t *testing.T) {
	s := newStudio(t)
	for _, name := range []string{"a.txt", "b.txt", "c.txt"} {
		s.upload(name, secret)
	}
	s.upload("other.txt", "Other")
	s.change("DELETE", "/files/1", nil)
	s.erase("file", 1).OK()
	s.erase("file", 2).OK()
	s.change("DELETE", "/files/2", nil)
	deleted := s.change("DELETE", "/files/3", nil)
	s.erase("file", 2).OK()
	s.revert(deleted).OK()
	if content := s.get("/files/3/content").Body; content != secret {
		t.Errorf("the last file has %q", content)
	}
	s.change("DELETE", "/files/3", nil)
	s.erase("file", 3).OK()
	s.wantSecretGone()
	s.wantRows("file_parts", 1)
}

func TestErasingDropsTheFiguresThatImportsKept(t *testing.T) {
	s := newStudio(t)
	s.post("/directions", obj{"name": "D"})
	s.post("/sources", obj{"name": "Store"})
	var imports []string
	for _, product := range []string{"a", "b", "c"} {
		s.post("/products", obj{"name": product, "directionId": 1})
		imported := s.Tool("import_metrics", obj{"source_slug": "store", "csv": "date,product,installs\n2026-02-04," + product + ",500\n"}).OK()
		imports = append(imports, imported.Get("change_id").String())
	}
	s.change("PATCH", "/metrics/1", obj{"date": "2026-02-05"})
	s.erase("metric", 1).OK()
	s.wantRows("metric_undo", 2)
	s.revert(imports[0]).Refused("InvalidOperation", "erased")

	s.erase("product", 2).OK()
	s.revert(imports[1]).OK()
	s.change("DELETE", "/products/b", nil)
	s.erase("product", 2).OK()
	s.wantRows("metric_undo", 1)

	s.erase("source", 1).OK()
	s.wantRows("metric_undo", 0)
	s.get("/metrics").Want("items.#.installs", []int{500, 500})
}

func TestErasingAPersonsEmail(t *testing.T) {
	s := newStudio(t)
	email := strings.ToLower(secret) + "@example.com"
	invitation := s.post("/invitations", obj{"email": email, "role": "editor"}).ID()
	s.erase("invitation", invitation).Refused("InvalidOperation", "open invitation")
	s.change("DELETE", fmt.Sprint("/invitations/", invitation), nil)
	s.eraseSecret("invitation", invitation)

	s.Run("user", "add", email, "--role", "editor")
	member := s.get("/changes?kind=member&limit=1").Get("items.0.recordId").Int()
	theirs := s.As(s.Run("key", "create", "--name", "Laptop", "--user", email))
	theirs.REST("POST", "/tasks", obj{"title": "T"}).OK()
	theirs.REST("POST", "/comments", obj{"taskId": 1, "body": "Hello"}, "Idempotency-Key", "k").OK()
	s.erase("member", member).Refused("InvalidOperation", "is a member")
	s.Run("user", "remove", email)
	signed := [][]any{{"comment", []string{"author"}, 1}}
	s.REST("POST", "/erase?dryRun=true", obj{"kind": "member", "id": member}).OK().Want("alsoChanged.#.[kind,fields,count]", signed)
	s.eraseSecret("member", member).Want("alsoChanged.#.[kind,fields,count]", signed)
	standIn := fmt.Sprint("erased member ", member)
	s.get("/changes?kind=task").Want("items.0.user", standIn).Want("items.0.title", "T")
	s.get("/comments/1").Want("author", standIn)
	s.erase("integration", 1).Refused("ValidationFailed", "not erased")
}

func TestOnlyAnAdminWithTheScopeErasesAndNeverAnAgent(t *testing.T) {
	s := newStudio(t)
	s.post("/tasks", obj{"title": "Kept"})
	s.post("/pages", obj{"title": "Kept"})
	s.post("/comments", obj{"pageId": 1, "body": "Kept"})
	s.Run("user", "add", "editor@example.com", "--role", "editor")
	s.Run("workspace", "create", "other", "--owner", "other@example.com")
	key := func(flags ...string) studio {
		server := *s.Server
		server.Client = s.As(s.Run(append([]string{"key", "create", "--name", "k", "--workspace", "main"}, flags...)...))
		return studio{&server}
	}
	key("--user", "editor@example.com").erase("task", 1).Refused("Forbidden", "admin")
	key("--scopes", "pages:write").erase("task", 1).Refused("Forbidden", "tasks:write")
	key("--scopes", "tasks:write").erase("comment", 1).Refused("Forbidden", "pages:write")
	key("--workspace", "other").erase("task", 1).Refused("NotFound")
	s.Tool("api_call", obj{"method": "POST", "path": "/api/v1/erase", "body": obj{"kind": "task", "id": 1}}).Refused("Forbidden", "blocked")
	if tools := s.RPC("tools/list", nil).Body; strings.Contains(tools, "erase_record") {
		t.Error("erasing is a tool")
	}
	for _, id := range []int64{0, -1, 2} {
		if answer := s.erase("task", id); !answer.Failed {
			t.Errorf("erasing task %d gave %s", id, answer.Body)
		}
	}
	s.erase("tsak", 1).Refused("ValidationFailed", "task")
	s.get("/changes").Want("items.#(erased==true)#", []obj{})
}

func TestTheEraseCommand(t *testing.T) {
	s := newStudio(t)
	for _, title := range []string{secret, "Restored", "Live"} {
		s.post("/tasks", obj{"title": title})
	}
	s.change("DELETE", "/tasks/1", nil)
	s.revert(s.change("DELETE", "/tasks/2", nil)).OK()
	s.Env = append(s.Env, "PROJECT_APPS_FORCE=true", "PROJECT_APPS_DELETED_BEFORE=2999-01-01")
	for args, want := range map[string]string{
		"--deleted-before 2999-01-01": "--force", "--force": "either", "task 1 --deleted-before 2999-01-01 --force": "either",
		"--deleted-before soon --force": "YYYY-MM-DD", "task one": "number", "task 9": "no task",
	} {
		if _, said, err := s.Try("", strings.Fields("erase "+args)...); err == nil || !strings.Contains(said, want) {
			t.Errorf("erase %s said %q (%v), want a refusal with %q", args, said, err, want)
		}
	}
	for _, step := range [][2]string{
		{"--deleted-before 2001-01-01 --force", "Erased the past of 0 records, in 0 entries of history."},
		{"--deleted-before 2999-01-01 --dry-run", "task 1\nDry run: would erase the past of 1 record, in 2 entries of history."},
		{"--deleted-before 2999-01-01 --force", "task 1\nErased the past of 1 record, in 2 entries of history."},
		{"task 3", "task 3\nErased the past of 1 record, in 1 entry of history."},
	} {
		if said := s.Run(strings.Fields("erase " + step[0])...); said != step[1] {
			t.Errorf("erase %s said %q, want %q", step[0], said, step[1])
		}
	}
	s.wantSecretGone()
	s.get("/changes?limit=1").Want("items.0.via", "cli").Want("items.0.action", "erase")
}
