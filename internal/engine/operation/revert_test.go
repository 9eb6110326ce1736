package operation_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gorm.io/gorm"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// openInProcess gives the product itself, and a function that makes a change as its owner.
func openInProcess(t *testing.T) (*wiring.App, func(id string, arguments obj) int64) {
	t.Parallel()
	a, err := wiring.Open(t.Context(), wiring.Settings{Store: storetest.Config(t)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Close() })
	owner, err := a.Accounts.LocalOwner(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	return a, func(id string, arguments obj) int64 {
		encoded, _ := json.Marshal(arguments)
		sent, _ := wire.ParseObject(encoded)
		result, err := a.Engine.Do(t.Context(), owner, operation.ViaCLI, id, sent)
		if err != nil {
			t.Fatal(err)
		}
		return result.ChangeID
	}
}

func TestRulesSeeTheLongValuesThatARevertReplaces(t *testing.T) {
	a, do := openInProcess(t)
	long := func(word string) string { return strings.Repeat(word, 500) }
	do("create_task", obj{"title": long("t"), "description": long("first ")})
	second := do("update_task", obj{"task_id": 1, "description": long("second ")})
	third := do("update_task", obj{"task_id": 1, "description": long("third ")})
	var seen []string
	kinds.Task.AddRules(a.Engine, operation.Rules[*model.Task]{Check: func(_ *operation.Tx, d operation.Draft[*model.Task]) error {
		if seen == nil {
			seen = []string{d.Old.Title, record.OrZero(d.Old.Description), record.OrZero(d.New.Description)}
		}
		return nil
	}})
	do("revert_changes", obj{"change_ids": []int64{second, third}})
	if want := []string{long("t"), long("third "), long("first ")}; !slices.Equal(seen, want) {
		t.Errorf("the rule saw %.20q, want %.20q", seen, want)
	}
}

func TestRevertingManyEditsOfOneRecordReadsEachEntryAFewTimes(t *testing.T) {
	const edits = 500
	a, do := openInProcess(t)
	do("create_task", obj{"title": "First"})
	var changes []int64
	for i := range edits {
		changes = append(changes, do("update_task", obj{"task_id": 1, "title": fmt.Sprint("Title ", i)}))
		if i%5 == 0 { // these stay, and every earlier edit must be checked against them
			do("update_task", obj{"task_id": 1, "owner": fmt.Sprint("Owner ", i)})
		}
	}
	var rows int64
	err := a.DB.Read(t.Context(), func(c *store.Conn) error {
		return c.ORM().Callback().Query().After("gorm:query").Register("count", func(query *gorm.DB) {
			if query.Statement.Table == "changes" {
				rows += query.RowsAffected
			}
		})
	})
	if err != nil {
		t.Fatal(err)
	}
	if do("revert_changes", obj{"change_ids": changes}); rows < edits || rows > 5*edits {
		t.Errorf("reverting %d edits read %d rows of history", edits, rows)
	}
}

func TestLongValuesAreShownWholeInPagesOfBoundedSize(t *testing.T) {
	s := newStudio(t)
	text := func(edit int) string { return fmt.Sprint(strings.Repeat("Длинный текст. ", 6000), edit) }
	s.post("/tasks", obj{"title": "Long", "description": text(0)})
	var changes []int64
	for edit := range 30 {
		changes = append(changes, s.change("update_task", obj{"id": 1, "description": text(edit + 1)}))
	}
	for _, parameter := range []string{"cursor=", "since=0"} {
		var pages, entries int
		for ; ; pages++ {
			page := s.get("/changes?kind=task&limit=200&%s", parameter)
			if len(page.Body) > 4_500_000 {
				t.Fatalf("a page has %d bytes", len(page.Body))
			}
			for _, entry := range page.Get("items").Array() {
				edit := slices.Index(changes, entry.Get("changeId").Int()) + 1
				if entries++; entry.Get("new.description").Str != text(edit) || edit > 0 && entry.Get("old.description").Str != text(edit-1) {
					t.Errorf("edit %d is not shown whole", edit)
				}
			}
			name, _, _ := strings.Cut(parameter, "=")
			if parameter = name + "=" + page.Get("nextCursor").Str; page.Get("nextCursor").Str == "" || page.Get("items.#").Int() == 0 {
				break
			}
		}
		if pages < 2 || entries != 31 {
			t.Errorf("got %d entries in %d pages, want 31 in several", entries, pages+1)
		}
	}
	s.revert(changes[10:]...).OK()
	s.get("/tasks/1").Want("description", text(10))
}

func TestACursorOfChangesKeepsToItsFilters(t *testing.T) {
	s := newStudio(t)
	cursor := s.get("/changes?kind=product&limit=1").Get("nextCursor").Str
	s.get("/changes?kind=products&limit=5&cursor=%s", cursor).Want("items.#.title", []string{"Squats"})
	s.REST("GET", "/changes?kind=direction&cursor="+cursor, nil).Refused("InvalidArgument", "same filters")
}

func TestAResponseIsOutOfHistorysSightAndAnAgentsReach(t *testing.T) {
	s := newStudio(t)
	s.post("/forms", obj{"title": "F", "status": "published", "fields": []obj{{"label": "Email"}}})
	s.Do("POST", "/f/main/f", "answer-1=ann@example.com", "Content-Type", "application/x-www-form-urlencoded").OK()
	newest := func() int64 { return s.get("/changes?limit=1").Get("items.0.changeId").Int() }
	s.revert(newest()).Refused("Forbidden", "not open to agents")
	s.Tool("api_call", obj{"method": "POST", "path": "/api/v1/changes/revert", "body": obj{"changeIds": []int64{newest()}}}).Want("status", 403)

	s.REST("DELETE", "/form-responses/1", nil).OK()
	s.revert(newest()).Refused("Forbidden", "not open to agents")
	s.post("/changes/revert", obj{"changeIds": []int64{newest()}})
	s.get("/form-responses/1").Want("answers.1", "ann@example.com")
	if shown := s.get("/changes?kind=form_response").Want("items.#.action", []string{"create", "delete", "create"}); strings.Contains(shown.Body, "ann@") {
		t.Errorf("history shows an answer: %s", shown.Body)
	}

	s.post("/sources", obj{"name": "Store"})
	s.revert(s.change("import_metrics", obj{"source_slug": "store", "csv": "date,product,installs\n2026-02-04,squats,5\n"})).OK()
}

func TestARevertIsNoWayRoundACommentsAuthor(t *testing.T) {
	s := newStudio(t)
	s.Run("user", "add", "editor@example.com", "--role", "editor")
	editor := s.As(s.Run("key", "create", "--name", "Editor", "--user", "editor@example.com"))
	revertAsEditor := func(ids ...int64) testbed.Answer { return editor.Tool("revert_changes", obj{"change_ids": ids}) }
	s.post("/tasks", obj{"title": "T"})
	written := s.change("create_comment", obj{"task_id": 1, "body": "First words"})
	edited := s.change("update_comment", obj{"id": 1, "body": "Second words"})
	revertAsEditor(edited).Refused("Forbidden", "author")
	s.revert(edited).OK()
	revertAsEditor(written).Refused("Forbidden", "author")
	removed := s.change("delete_comment", obj{"id": 1})
	revertAsEditor(removed).Refused("Forbidden", "author")
	taskDeleted := s.change("delete_task", obj{"id": 1})
	revertAsEditor(taskDeleted, removed).Refused("Forbidden", "author")
	s.revert(taskDeleted, removed).OK()

	// Whoever may delete a task with its comments may undo that, and redo it.
	undone := revertAsEditor(s.change("delete_task", obj{"id": 1})).OK()
	s.get("/comments/1").Want("body", "First words")
	revertAsEditor(undone.Get("change_id").Int()).OK()
}
