package operation_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/engine/schema"
)

func TestAListOfChildrenHasOneLimitOnEveryPath(t *testing.T) {
	s := newStudio(t)
	full := slices.Repeat([]obj{{"text": "a"}}, schema.MostItems)
	s.post("/pages", obj{"title": "Full", "sections": []obj{{"elements": full}, {"elements": []obj{{"text": "b"}}}}})
	s.REST("POST", "/elements", obj{"sectionId": 1, "text": "c"}).Refused("TooLarge", "500")
	s.patch(fmt.Sprint("/elements/", schema.MostItems+1), obj{"sectionId": 1}).Refused("TooLarge", "500")
	deletion := s.change("delete_element", obj{"element_id": schema.MostItems})
	s.post("/elements", obj{"sectionId": 1, "text": "c"})
	if answer := s.revert(deletion); !answer.Failed {
		t.Error("a revert made a list too long to save")
	}
	s.REST("PUT", "/pages/1", s.get("/pages/1").Body).OK()
}

func TestAPageNeverGrowsPastWhatASaveCarries(t *testing.T) {
	s := newStudio(t)
	for page, element := range []obj{
		{"text": strings.Repeat("я\n\"", 33_000)},
		{"type": "table", "rows": slices.Repeat([][]string{slices.Repeat([]string{"x"}, 30)}, 300)},
	} {
		element["sectionId"] = s.post("/pages", obj{"title": "Growing", "sections": []obj{{}}}).Get("sections.0.id").Int()
		added := 0
		for added < 40 && !s.REST("POST", "/elements", element).Failed {
			added++
		}
		s.REST("POST", "/elements", element).Refused("TooLarge", "save whole")
		if added < 9 {
			t.Errorf("page %d took only %d elements", page+1, added)
		}
		s.REST("PUT", fmt.Sprint("/pages/", page+1), s.get("/pages/%d", page+1).Body).OK()
	}
}

func TestAnswersAboutLongRecordsAreBounded(t *testing.T) {
	s := newStudio(t)
	const tasks, mostBytes = 90, schema.MostAnswerBytes + 300_000
	decision := s.post("/decisions", obj{"title": "Go", "decision": "Go.", "productId": 1, "tasks": slices.Repeat([]obj{{"title": "A"}}, tasks)})
	ids := decision.Get("tasks.#.id").Value()
	update := obj{"taskIds": ids, "description": strings.Repeat("long ", 20_000)}
	for range 2 { // the second is a replay
		bulk := s.REST("POST", "/tasks/bulk-update", update, "Idempotency-Key", "k").OK().Want("count", tasks).Want("[items.#.id,leftOutIds].@flatten", ids)
		if len(bulk.Body) > mostBytes {
			t.Errorf("a bulk update answers with %d bytes", len(bulk.Body))
		}
	}
	s.Tool("bulk_update_tasks", obj{"task_ids": ids, "priority": "low"}).OK().Want("[items.#.id,left_out_ids].@flatten", ids)

	var listed []any
	for cursor, more := "", true; more; more = cursor != "" {
		page := s.get("/tasks?sort=created_at&limit=200&cursor=%s", cursor)
		if len(page.Body) > mostBytes {
			t.Errorf("a page has %d bytes", len(page.Body))
		}
		listed, cursor = append(listed, page.Get("items.#.id").Value().([]any)...), page.Get("nextCursor").String()
	}
	decision.Want("tasks.#.id", listed)

	for _, read := range []string{s.get("/decisions/1").Want("tasks.#", tasks).Body, s.Tool("get_decision", obj{"id": 1}).Body, s.get("/products/1").Body} {
		if strings.Contains(read, "long long") {
			t.Errorf("an embedded task is not a compact row: %.300s", read)
		}
	}
	s.get("/search?q=long&limit=200").Want("items.#", tasks)
}
