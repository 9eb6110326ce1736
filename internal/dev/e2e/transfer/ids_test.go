package transfer_test

import (
	"strings"
	"testing"
)

func TestIDsMatchOnlyInAnExportOrWhenAsked(t *testing.T) {
	s := stocked(t)
	s.load("tasks", "title\nMine\n", "Created: 1,")
	for _, content := range []string{
		"ID,Title\n1,Buy a tool\n",
		"Task ID,Title\n900,Buy a tool\n",
		"ID,Title\nAPP-1,Buy a tool\n",
		"ID,Title,Created at\n1,Buy a tool,2026-01-05T10:00:00Z\n",
		"Title,Product ID\nBuy a tool,1\n",
		s.export("tasks") + "5,Typed below an export,\n",
	} {
		s.refuse("tasks", content, "--match-ids", "--ignore-column")
	}
	s.refuse("products", "id,slug\n1,other\n", "--match-ids")
	s.load("tasks", "ID,Title\n,No id\n", "Created: 1,")
	s.load("tasks", "ID,Title\n1,Buy a tool\n", "Created: 1, updated: 0,", "--ignore-column", "id")
	s.get("/tasks/1").Want("title", "Mine")
	s.load("tasks", "ID,Title,Product ID\n1,Buy a tool,1\n", "Created: 0, updated: 1,", "--match-ids")
	s.get("/tasks/1").Want("title", "Buy a tool").Want("productSlug", "squats")
	s.refuseWith([]string{"--match-ids"}, "tasks", "id,title\n1,A\n1.0,B\n", "Row 2 is about the same task")
	s.refuseWith([]string{"--match-ids"}, "tasks", "id,title\nAPP-1,A\n", `Row 2, column "id"`)

	figures := obj{"csv": "date,App ID,installs\n2026-01-15,1,5\n", "source_slug": "app-store"}
	s.Tool("import_metrics", figures).Refused("ValidationFailed", "match_ids")
	figures["match_ids"] = true
	s.Tool("import_metrics", figures).OK().Want("created", 1)
}

func TestLinksByIDAreTakenOnlyFromThisDatabasesExport(t *testing.T) {
	s := stocked(t)
	other := newStudio(t)
	for _, each := range []studio{s, other} {
		each.post("/decisions", obj{"title": "Go", "decision": "Go.", "directionSlug": "fitness", "tasks": []obj{{"title": "Start"}}})
	}
	s.refuse("tasks", other.export("tasks"), `column "decision_id"`, "--match-ids", "--ignore-column")
	s.load("tasks", other.export("tasks"), "Created: 1, updated: 0,", "--ignore-column", "decision_id", "--dry-run")
	s.load("tasks", strings.Replace(s.export("tasks"), "Start", "Begin", 1)+",Added,,,,,1\n", "Created: 1, updated: 1,")
	s.get("/tasks?sort=created_at").Want("items.#.title", []string{"Begin", "Added"}).Want("items.#.decisionId", []int{1, 1})

	// A link to an earlier row follows that row, whatever id it gets.
	other.post("/decisions", obj{"title": "Stop", "decision": "Stop.", "directionSlug": "fitness", "supersedesDecisionId": 1})
	s.load("decisions", other.export("decisions"), "Created: 2, updated: 0,", "--match-ids")
	s.get("/decisions/3").Want("supersedesDecisionId", 2)
	s.get("/decisions/1").Want("status", "active")
}

func TestAnExportOfTheFirstReleaseIsRecognized(t *testing.T) {
	s := stocked(t)
	s.post("/decisions", obj{"title": "Go", "decision": "Go.", "productSlug": "squats", "tasks": []obj{{"title": "Start"}}})
	const header = "id,title,description,product_slug,direction_slug,mobile_app_slug,decision_id,sprint_slug,owner,status,priority,due_at,tags,created_at\n"
	created := s.get("/tasks/1").Get("createdAt").String()
	s.load("tasks", header+"1,Begin,,squats,fitness,,1,,,open,normal,,,"+created+"\n", "Created: 0, updated: 1,")
	inSpreadsheet := strings.Replace(created[:len("2026-01-01T00:00:00")], "T", " ", 1) + "Z"
	s.load("tasks", header+"1,Go on,,squats,fitness,,1,,,open,normal,,,"+inSpreadsheet+"\n", "Created: 0, updated: 1,")
}

func TestANewRecordMayLinkToALaterRow(t *testing.T) {
	s := stocked(t)
	s.refuse("folders", "name,parent\nInner,outr\nOuter,\n", `Row 2, column "parent": There is no folder "outr"`)
	s.refuse("folders", "name,parent\nInner,outer\nOuter,inner\n", "would lead back")
	s.load("folders", "name,parent\nInner,outer\nOuter,\n", "Created: 2,", "--dry-run")
	s.load("folders", "name,parent\nInner,outer\nOuter,\n", "Created: 2, updated: 0, unchanged: 0.")
	s.get("/folders/inner").Want("parentSlug", "outer")
	s.revert(s.lastChange()).OK()
	s.get("/folders").Want("items.#", 0)
}

func TestAnOldExportOverwritesNoLaterEdit(t *testing.T) {
	s := stocked(t)
	s.load("tasks", "title\nMine\nTheirs\n", "Created: 2,")
	edited := strings.Replace(strings.Replace(s.export("tasks"), "Mine", "Still mine", 1), "normal", "HIGH", 1)
	s.load("tasks", edited, "updated: 1, unchanged: 1")
	s.load("tasks", edited, "updated: 0, unchanged: 2")
	s.REST("PATCH", "/tasks/2", obj{"status": "done"}).OK()
	s.refuse("tasks", edited, "Row 3", "changed after this file was made")
	s.get("/tasks/2").Want("status", "done")
}
