package mcp_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/dev/testbed"
)

func TestArgumentsAsModelsAndClientsSendThem(t *testing.T) {
	s := testbed.Demo(t)
	s.Tool("create_tag", `{"name":"tolerance"}`).OK()
	full := `{"title":"t","description":"d","due_at":"2030-01-05","tags":["tolerance"],"product_slug":"push-ups",` +
		`"priority":"high","owner":"Growth","status":"blocked"}`
	id := s.Tool("create_task", full).OK().ID()
	stored := func() string { return s.Tool("get_task", object{"task_id": id}).OK().Body }

	t.Run("values are read by their declared type", func(t *testing.T) {
		c := s.In(t)
		c.Tool("list_tasks", `{"limit":"2"}`).Want("items.#", 2)
		c.Tool("list_tasks", `{"tags":"[\"tolerance\"]"}`).Want("items.#.id", []int64{id})
		c.Tool("update_product", `{"product_id":1,"is_favorite":"true"}`).Want("is_favorite", true)
		c.Tool("product_search", `{"is_favorite":"true"}`).Want("items.#(id==1).id", 1).Want("items.#(is_favorite!=true)#", []int{})
		c.Tool("create_task", `{"title":"[\"ios\"]","description":"{\"a\":1}"}`).Want("title", `["ios"]`).Want("description", `{"a":1}`)
		c.Tool("list_tasks", `{"limit":"many"}`).Refused("ValidationFailed", "limit")
	})
	t.Run("filler counts as not sent", func(t *testing.T) {
		c := s.In(t)
		c.Tool("update_task", object{"task_id": id, "title": "x", "description": "", "due_at": nil, "tags": []string{}, "product_id": 0, "expected_version": 0}).
			Want("applied_field_keys", []string{"title"}).Want("previous", object{"title": "t"}).
			Want("ignored_field_keys", []string{"description", "due_at", "expected_version", "product_id", "tags"}).
			Want("[description,due_at,tags,product_id]", []any{"d", "2030-01-05", []string{"tolerance"}, 1})
		c.Tool("update_product", `{"product_id":1,"is_favorite":false}`).Want("is_favorite", false).Want("applied_field_keys", []string{"is_favorite"})
		c.Tool("update_task", object{"task_id": id, "due_at": nil}).Refused("ValidationFailed", "clear")
	})
	t.Run("injected keys are dropped, and unknown ones refused", func(t *testing.T) {
		c := s.In(t)
		c.Tool("list_tasks", `{"toolCallId":"c1","wait_for_previous":true}`).OK()
		for _, arguments := range []string{``, `,"arguments":null`, `,"arguments":{"random_string":"x"}`, `,"arguments":{"anything":1}`} {
			c.RPC("tools/call", `{"name":"project_apps_whoami"`+arguments+`}`).Want("result.structuredContent.role", "owner")
		}
		c.Tool("list_tasks", `{"status_filter":"done"}`).Refused("ValidationFailed", "Did you mean status")
	})
	t.Run("an update leaves the other fields alone", func(t *testing.T) {
		c := s.In(t)
		const others = "[description,due_at,tags,product_id,direction_id,priority,owner,status]"
		created := c.Tool("create_task", full).OK()
		for title, update := range map[string]func(title string) testbed.Answer{
			"singly": func(title string) testbed.Answer {
				return c.Tool("update_task", object{"task_id": created.ID(), "title": title})
			},
			"in bulk": func(title string) testbed.Answer {
				return c.Tool("bulk_update_tasks", object{"task_ids": []int64{created.ID()}, "title": title})
			},
			"over REST": func(title string) testbed.Answer {
				return c.REST(http.MethodPatch, "/tasks/"+created.Get("id").Raw, object{"title": title})
			},
		} {
			update(title).OK()
			c.Tool("get_task", object{"task_id": created.ID()}).Want("title", title).Want(others, created.Get(others).Value())
		}
	})
	t.Run("what cannot be used changes nothing", func(t *testing.T) {
		c, before := s.In(t), stored()
		for says, change := range map[string]object{
			"push-ups": {"product_slug": "pushups"}, "tolerance": {"tags": []string{"tolernce"}},
			"YYYY-MM-DD": {"due_at": "tomorrow"}, "such as 2027": {"due_at": 20270105},
		} {
			change["task_id"], change["title"] = id, "changed"
			if answer := c.Tool("update_task", change); !answer.Failed || !strings.Contains(answer.Get("hint").String(), says) {
				t.Errorf("%v: the hint does not say %s: %s", change, says, answer.Body)
			}
		}
		if after := stored(); after != before {
			t.Errorf("the task became %s", after)
		}
	})
	t.Run("text and whole records can be sent back", func(t *testing.T) {
		c := s.In(t)
		const text = `Promise<string> & "x"`
		c.Tool("update_task", object{"task_id": id, "description": text}).OK()
		read := stored()
		if !strings.Contains(read, `Promise<string> & \"x\"`) {
			t.Errorf("a model would read escapes in %s", read)
		}
		written := c.Tool("update_task", read).Want("description", text).Want("previous", object{})
		c.Tool("update_task", written.Body).Want("description", text).Want("previous", object{})
	})
}

// The binary's clock cannot be set, so this server runs in the test's process.
func TestADateIsTheWorkspacesOwnDay(t *testing.T) {
	binary := testbed.New(t).Serve()
	binary.Run("workspace", "set", "main", "--timezone", "America/Bogota")
	id := binary.Tool("create_task", `{"title":"Due on the 5th","due_at":"2027-01-05"}`).OK().Get("id").Raw
	a, err := wiring.Open(t.Context(), wiring.Settings{Store: binary.Config, Addr: wiring.DefaultAddr})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = a.Close() }()
	handler, err := a.Handler()
	if err != nil {
		t.Fatal(err)
	}
	for clock, overdue := range map[string]bool{"2027-01-05T23:30:00-05:00": false, "2027-01-06T00:30:00-05:00": true} {
		now, _ := time.Parse(time.RFC3339, clock)
		a.Engine.Now = now.UTC
		server, c := httptest.NewServer(handler), binary.Client
		c.URL = server.URL
		c.Tool("get_task", `{"task_id":`+id+`}`).Want("due_at", "2027-01-05")
		if attention := c.Tool("attention", nil).OK(); slices.Contains(texts(attention.Get(`items.#(kind=="overdue-task")#.record.id`)), id) != overdue {
			t.Errorf("at %s, want overdue %v: %s", clock, overdue, attention.Body)
		}
		server.Close()
	}
}
