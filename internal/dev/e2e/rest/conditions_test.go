package rest_test

import (
	"testing"

	"github.com/project-apps/project-apps/internal/dev/testbed"
)

func testConditions(t *testing.T, c testbed.Client) {
	const match, noneMatch = "If-Match", "If-None-Match"
	for _, want := range []struct {
		header, tags string
		write, read  int
	}{
		{match, `"7", "1"`, 200, 200}, {match, `"a,b",, W/"1"`, 200, 200}, {match, `1`, 200, 200}, {match, `*`, 200, 200},
		{match, `"7", "8"`, 412, 412}, {match, `"abc"`, 412, 412}, {match, `"01"`, 412, 412}, {match, `"0"`, 412, 412}, {match, `"7,1"`, 412, 412},
		{match, `"1`, 400, 400},
		{noneMatch, `*`, 412, 200}, {noneMatch, `"7", W/"1"`, 412, 200}, {noneMatch, `"7", "abc"`, 200, 200}, {noneMatch, `abc`, 400, 200},
	} {
		for method, body := range map[string]any{"PATCH": `{"title": "Changed"}`, "DELETE": nil} {
			task := newTask(c)
			read, write := c.REST("GET", task, nil, want.header, want.tags), c.REST(method, task, body, want.header, want.tags)
			untouched := c.REST("GET", task, nil).Get("version").Int() == 1
			if read.Status != want.read || write.Status != want.write || untouched != write.Failed {
				t.Errorf("%+v: GET got %d, and %s %d; untouched: %v", want, read.Status, method, write.Status, untouched)
			}
		}
	}
	task := newTask(c)
	wantHeaders(t, c.REST("PATCH", task, `{"title": "Lost"}`, match, `"1"`, noneMatch, `"1"`), 412)
	wantHeaders(t, c.REST("PATCH", task, `{"title": "Lost", "expectedVersion": 7}`, match, `"1", "7"`), 412)
	wantHeaders(t, c.REST("PATCH", task, `{"title": "Lost", "expectedVersion": 1}`, noneMatch, "*"), 412)
	wantHeaders(t, c.REST("PATCH", "/tasks/999999", `{"title": "Lost"}`, noneMatch, "*"), 404)
	wantHeaders(t, c.REST("PATCH", "/members/1", `{"role": "owner"}`, noneMatch, "*"), 412)
	page := c.REST("POST", "/pages", `{"title": "Conditions"}`).OK().Get("id").Raw
	wantHeaders(t, c.REST("PUT", "/pages/"+page, `{"title": "Lost"}`, noneMatch, "*"), 412)
	wantHeaders(t, c.REST("PUT", "/pages/"+page, `{"title": "Saved"}`, match, `"7", "1"`), 200, "ETag", `"2"`)
}

func testQuotedKeys(t *testing.T, c testbed.Client) {
	first := c.REST("POST", "/tasks", `{"title": "Quoted", "idempotencyKey": "a\"b\\c"}`).OK()
	for _, key := range []string{`"a\"b\\c"`, `"a\"b\\c";attempt=2`, `a"b\c`} {
		wantHeaders(t, c.REST("POST", "/tasks", `{"title": "Quoted"}`, "Idempotency-Key", key), 201, "Idempotent-Replayed", "true").Want("id", first.ID())
	}
}
