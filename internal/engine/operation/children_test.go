package operation_test

import "testing"

func newPage(s studio) {
	s.post("/pages", obj{"title": "Plan", "sections": []obj{
		{"heading": "One", "elements": []obj{{"text": "a"}, {"type": "checklist", "text": "b", "items": []obj{{"text": "x", "done": true}, {"text": "y"}}}}},
		{"heading": "Two", "dividerTop": "wave", "elements": []obj{{"type": "task-list", "text": "c", "productSlug": "squats"}}},
	}})
}

func TestReadingAPageAndSavingItBackChangesNothing(t *testing.T) {
	s := newStudio(t)
	newPage(s)
	before, changes := s.get("/pages/plan").Want("version", 1).Body, s.changeCount()
	s.REST("PUT", "/pages/plan", before).OK()
	s.Tool("save_page", s.Tool("get_page", obj{"page_slug": "plan"}).OK().Body).OK()
	if after := s.get("/pages/plan").Body; after != before || s.changeCount() != changes {
		t.Errorf("the page changed:\n%s\n%s", before, after)
	}
}

func TestSaveUpdatesCreatesMovesAndDeletesChildren(t *testing.T) {
	s := newStudio(t)
	newPage(s)
	s.Tool("save_page", obj{"page_id": 1, "title": "Plan"}).Refused("ValidationFailed", "expected_version")
	s.patch("/pages/1", obj{"sections": []obj{}}).Refused("ValidationFailed", "expectedVersion")
	saved := s.Tool("save_page", obj{"page_id": 1, "expected_version": 1, "sections": []obj{
		{"id": 2}, {"heading": "Three", "elements": []obj{{"text": "new"}, {"id": 2}}},
	}}).OK().Want("version", 2).Want("title", "Plan").Want("sections.#.heading", []string{"Two", "Three"}).
		Want("sections.#.elements.#.text", [][]string{{"c"}, {"new", "b"}}).Want("sections.1.elements.1.id", 2)
	s.REST("GET", "/elements/1", nil).Refused("NotFound")

	s.revert(saved.Get("change_id").Int()).OK()
	s.get("/pages/1").Want("sections.#.elements.#.id", [][]int{{1, 2}, {3}}).Want("sections.#.position", []int{1, 2}).Want("version", 3)

	s.post("/pages", obj{"title": "Other"})
	s.REST("PUT", "/pages/other", obj{"version": 1, "sections": []obj{{"id": 1}}}).Refused("NotFound", "no section")
	s.REST("PUT", "/pages/plan", obj{"version": 3, "sections": []obj{{"id": 1}, {"id": 1}}}).Refused("ValidationFailed", "twice")
	s.Tool("save_page", obj{"id": 1, "version": 3, "sections": []obj{}, "title": "Kept"}).OK().
		Want("sections.#", 2).Want("ignored_field_keys", []string{"sections"})
	s.REST("PUT", "/pages/plan", obj{"version": 4, "sections": []obj{}}).OK().Want("sections", []obj{})
}

func TestChildToolsKeepOrderAndGuardASave(t *testing.T) {
	s := newStudio(t)
	newPage(s)
	stale := s.get("/pages/1").Body
	texts := func(want ...[]string) {
		t.Helper()
		s.get("/pages/1").Want("sections.#.elements.#.text", want)
	}
	s.Tool("create_element", obj{"section_id": 1, "text": "first", "position": 1}).OK().Want("position", 1)
	s.Tool("create_element", obj{"section_id": 1, "text": "last", "position": 99}).OK().Want("position", 4)
	texts([]string{"first", "a", "b", "last"}, []string{"c"})
	s.REST("PUT", "/pages/1", stale).Refused("Conflict")

	s.Tool("update_element", obj{"element_id": 4, "position": 3}).OK()
	s.Tool("update_element", obj{"element_id": 1, "section_id": 2}).OK().Want("position", 2)
	deleted := s.change("delete_element", obj{"element_id": 2})
	texts([]string{"first", "last"}, []string{"c", "a"})
	s.get("/pages/1").Want("sections.0.elements.#.position", []int{1, 2})
	s.revert(deleted).OK()
	texts([]string{"b", "first", "last"}, []string{"c", "a"})
}

func TestRevertingAPagesDeletionBringsBackItsChildren(t *testing.T) {
	s := newStudio(t)
	newPage(s)
	s.post("/comments", obj{"pageId": 1, "body": "Looks good"})
	const content = "sections.#.{id,heading,dividerTop,elements.#.{id,type,text,items,productId,position}}"
	before := s.get("/pages/1").Get(content).Value()
	deleted := s.change("delete_page", obj{"page_slug": "plan"})
	s.REST("GET", "/sections/1", nil).Refused("NotFound")
	s.revert(deleted).OK()
	s.get("/pages/plan").Want(content, before).Want("sections.0.elements.1.items.0.done", true)
	s.get("/comments?pageId=1").Want("items.#.body", []string{"Looks good"})
}
