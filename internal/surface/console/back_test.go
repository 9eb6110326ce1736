package console_test

import (
	"net/http"
	"testing"
)

// A form that is sent again as it was opened is what Back gives; the browser tests show that.

func TestAnEditThatWasSavedBeforeMeetsTheConflictScreen(t *testing.T) {
	s, p := studio(t)
	opened := p.open("/tasks/1/edit").form("Save")
	f := opened.with("description", "Mine")
	f.send().shows(http.StatusOK, "Task updated.")
	opened.send().shows(http.StatusConflict, "Changed meanwhile", "Mine") // the first text, typed back
	s.Tool("update_task", `{"task_id":1,"description":"Theirs"}`).OK()
	for _, again := range []form{f, f.with("priority", "low")} {
		again.send().shows(http.StatusConflict, "changed while you were editing", "Theirs", "You changed this too")
	}
	s.REST("GET", "/tasks/1", nil).Want("description", "Theirs")

	workspace := p.open("/settings").form("Save").with("name", "Mine")
	workspace.send().shows(http.StatusOK, "Workspace updated.")
	s.REST("PATCH", "/workspace", `{"name":"Theirs"}`).OK()
	conflict := workspace.with("timezone", "America/Bogota").send().shows(http.StatusConflict, "Theirs", "You changed this too")
	s.REST("GET", "/me", nil).Want("workspace.name", "Theirs")
	conflict.form("Save").with("name", "Theirs").send().shows(http.StatusOK, "Workspace updated.")
	s.REST("GET", "/me", nil).Want("workspace.name", "Theirs").Want("workspace.timezone", "America/Bogota")
}

func TestACreationThatWasSentBeforeSaysSo(t *testing.T) {
	s, p := studio(t)
	f := p.open("/new/task").form("Create").with("title", "Quagga")
	f.send().shows(http.StatusOK, "Task created.").lacks("sent before")
	f.send().shows(http.StatusOK, "sent before, so nothing more was saved").press("Delete")
	f.send().shows(http.StatusConflict, "has since been removed").press("Create").shows(http.StatusOK, "Task created.")
	s.REST("GET", "/tasks?query=quagga", nil).Want("items.#", 1)

	invitation := p.open("/settings/members").form("Make")
	invitation.with("email", "one@example.com").send().shows(http.StatusOK)
	invitation.with("email", "two@example.com").send().shows(http.StatusConflict, "sent before").press("Make").shows(http.StatusOK, "two@example.com")
}

func TestTwoButtonsOfOnePageBothWork(t *testing.T) {
	s, p := studio(t)
	first := s.Tool("create_task", `{"title":"One"}`).OK().Get("change_id").String()
	s.Tool("create_task", `{"title":"Two"}`).OK()
	button := p.open("/activity").form("Undo")
	button.send().shows(http.StatusOK, "Change undone.")
	button.action = "/activity/" + first + "/undo"
	button.send().shows(http.StatusOK, "Change undone.")
}
