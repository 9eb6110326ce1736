package mcp_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/dev/testbed"
)

const modernMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`

func completion(ref string) string {
	return message("completion/complete", `{"ref":`+ref+`,"argument":{"name":"x","value":""}}`)
}

func TestBadMessagesAreRefusedAndTheServerGoesOn(t *testing.T) {
	s := testbed.New(t).Serve()
	create := toolCall("create_task", `{"title":"t"}`)
	for transport, send := range bothTransports(t, s) {
		for sent, code := range map[string]int64{
			`{"jsonrpc":`: -32700,
			strings.Replace(create, `"2.0"`, `"1.0"`, 1):                                           -32600,
			strings.Replace(create, `"id":1`, `"id":null`, 1):                                      -32600,
			strings.Replace(create, `"id":1`, `"id":[1]`, 1):                                       -32600,
			message("no/such", `{}`):                                                               -32601,
			message("tools/call", `{}`):                                                            -32602,
			`7`:                                                                                    -32600,
			message("prompts/list", `{"cursor":"eA=="}`):                                           -32602,
			message("resources/list", `{"cursor":"eA=="}`):                                         -32602,
			message("resources/templates/list", `{"cursor":"eA=="}`):                               -32602,
			completion(`{"type":"ref/prompt","name":"none"}`):                                      -32602,
			completion(`{"type":"ref/resource","uri":"project-apps://none/{x}"}`):                  -32602,
			message("tools/list", `{"cursor":"x"}`):                                                -32602,
			toolCall("create_tsak", `{}`):                                                          -32602,
			message("resources/read", `{"uri":"other://thing"}`):                                   -32002,
			message("resources/read", `{"uri":"project-apps://products/none"}`):                    -32002,
			message("prompts/get", `{"name":"project_apps_director_brief","arguments":{"a":"b"}}`): -32602,
		} {
			if got := send(sent); got.Get("error.code").Int() != code {
				t.Errorf("%s: %s got %s, want %d", transport, sent, got.Raw, code)
			}
		}
		tooDeep := strings.Repeat("[", 40) + strings.Repeat("]", 40)
		for title, code := range map[string]string{`"\ud800"`: "InvalidJson", "\"\xff\"": "InvalidJson", tooDeep: "TooLarge"} {
			if got := send(toolCall("create_task", `{"title":`+title+`}`)); got.Get("id").Int() != 1 || envelopeIn(got).Get("code").String() != code {
				t.Errorf("%s: %q got %s", transport, title, got.Raw)
			}
		}
		for _, id := range []string{`"a\"b"`, `9007199254740993`, `0`} {
			if got := send(withID(id, toolCall("list_tasks", `{}`))); got.Get("id").Raw != id || got.Get("result.structuredContent.items").Raw != "[]" {
				t.Errorf("%s: id %s got %s", transport, id, got.Raw)
			}
		}
	}
	huge := `{"method":"tools/call","params":{"name":"project_apps_create_task","arguments":{"id":5,"title":"` + strings.Repeat("x", 5<<20) +
		`"}},"jsonrpc":"2.0","id":7}`
	stdio := overStdio(t, s.Instance, "", "mcp")
	if got := stdio(huge); got.Get("[id,error.data.code]").Raw != `[7,"TooLarge"]` || !stdio(message("ping", `{}`)).Get("result").Exists() {
		t.Errorf("an oversized line got %s", got.Raw)
	}
	s.Do(http.MethodPost, "/mcp", huge[:4<<20+1]).Refused("TooLarge", "4 MiB")
	idFirst := toolCall("create_task", `{"id":5,"title":"`+strings.Repeat("x", 5<<20)+`"}`)
	idAmongTheLast := strings.Replace(huge, `"jsonrpc":"2.0","id":7`, `"id":8,"jsonrpc":"2.0"`, 1)
	for sent, id := range map[string]int{huge: 7, idFirst: 1, idAmongTheLast: 8} {
		if got := s.Do(http.MethodPost, "/mcp", sent).Want("[jsonrpc,id,error.code,error.data.code]", []any{"2.0", id, -32600, "TooLarge"}); got.Status != 413 {
			t.Errorf("an oversized body got %d", got.Status)
		}
	}
}

func TestEveryRevisionIsServed(t *testing.T) {
	s := testbed.New(t).Serve()
	for transport, send := range bothTransports(t, s) {
		for _, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"} {
			got := send(message("initialize", fmt.Sprintf(`{"protocolVersion":%q,"capabilities":{},"clientInfo":{"name":"test","version":"1"}}`, revision)))
			if got.Get("result.[protocolVersion,capabilities.tools.listChanged]").Raw != `["`+revision+`",false]` {
				t.Errorf("%s, %s: %s", transport, revision, got.Raw)
			}
			s.Tool("whoami", nil, "Mcp-Protocol-Version", revision).OK()
		}
	}
	modern := func(method, members string, headers ...string) testbed.Answer {
		return s.RPC(method, "{"+members+modernMeta+"}", append([]string{"Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", method}, headers...)...)
	}
	// What is encoded without mcp-go must carry what mcp-go adds to its own results.
	const added = "result.[resultType,_meta,ttlMs,cacheScope]"
	for range 2 { // the second answer has what was kept of the first
		modern("tools/list", "").Want(added, modern("prompts/list", "").Want("result.resultType", "complete").Get(added).Value())
		modern("tools/call", `"name":"project_apps_whoami",`, "Mcp-Name", "project_apps_whoami").
			Want("result.[resultType,_meta.*.name,ttlMs]", []string{"complete", "project-apps"})
	}
	s.RPC("tools/list", `{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}}`, "Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", "tools/list").
		Want("[id,error.code]", []int{1, -32602})
	const version = `"io.modelcontextprotocol/protocolVersion"`
	s.RPC("tools/list", `{"_meta":{`+version+`:"2026-07-28",`+version+`:"2025-11-25"}}`).Want("[id,error.code]", []int{1, -32020})
	s.RPC("tools/list", nil).Want("result.@keys", []string{"tools"})
	modern("server/discover", "").Want("result.capabilities.tools.listChanged", false)
	const create = `"name":"project_apps_create_task","input":{"title":"t"},`
	modern("tools/call", create).Want("error.code", -32020)
	modern("tools/call", create, "Mcp-Name", "project_apps_whoami").Want("error.code", -32020)
	modern("tools/call", create, "Mcp-Name", "project_apps_create_task", "Mcp-Protocol-Version", "2025-11-25").Want("error.code", -32020)
	modern("tools/call", create, "Mcp-Name", "project_apps_create_task").Want("result.resultType", "complete").Want("result.structuredContent.id", 1)
	for _, method := range []string{"tools/list", "prompts/list"} {
		modern(method, "", "Last-Event-ID", "3").Want("result.resultType", "complete")
		if got := modern(method, `"cursor":"eA==",`).Want("error.code", -32602); got.Status != http.StatusBadRequest {
			t.Errorf("a cursor for %s got %d", method, got.Status)
		}
	}
	if got := s.RPC("tools/list", nil, "Mcp-Protocol-Version", "1999-01-01"); got.Status != http.StatusBadRequest {
		t.Errorf("an unknown revision got %d", got.Status)
	}
}

func TestAnUnknownRevisionRunsNothing(t *testing.T) {
	s := testbed.New(t).Serve()
	stdio := overStdio(t, s.Instance, s.Key, "mcp")
	for _, revision := range []string{"2026-01-01", "2099-01-01", "1.0"} {
		for method, members := range map[string]string{"tools/call": `"name":"project_apps_create_task","arguments":{"title":"t"},`, "prompts/list": ""} {
			sent := message(method, "{"+members+strings.Replace(modernMeta, "2026-07-28", revision, 1)+"}")
			want := s.Do(http.MethodPost, "/mcp", sent, "Mcp-Protocol-Version", revision).Want("error.code", -32022).Get("[id,error]").Raw
			if got := stdio(sent).Get("[id,error]").Raw; got != want {
				t.Errorf("%s on %s: stdio got %s, and HTTP %s", method, revision, got, want)
			}
		}
	}
	s.Tool("list_tasks", nil).Want("items", []any{})
}

func TestPlainHTTP(t *testing.T) {
	s := testbed.New(t).Serve()
	for _, method := range []string{"ping", "tools/list"} {
		if got := s.RPC(method, nil, "Content-Type", "application/x-www-form-urlencoded"); !got.Get("result").Exists() {
			t.Errorf("a bare curl got %s", got.Body)
		}
	}
	for _, c := range []struct {
		method string
		body   any
		status int
	}{
		{http.MethodGet, nil, 405}, {http.MethodDelete, nil, 405}, {http.MethodPost, "", 400},
		{http.MethodPost, `{"jsonrpc":"2.0","method":"notifications/initialized"}`, 202},
		{http.MethodPost, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`, 202},
	} {
		if got := s.Do(c.method, "/mcp", c.body); got.Status != c.status {
			t.Errorf("%s %v: %d %s", c.method, c.body, got.Status, got.Body)
		}
	}
	s.As("").RPC("tools/list", nil).Refused("Unauthorized")
}

func TestStdioAnswersInOrderBeforeItEnds(t *testing.T) {
	var script strings.Builder
	for n := 1; n <= 40; n++ {
		fmt.Fprintln(&script, strings.Replace(toolCall("create_task", `{"title":"t"}`), `"id":1`, fmt.Sprintf(`"id":%d`, n), 1)+"\r")
	}
	stdout, stderr, err := testbed.New(t).Try(script.String()+"\n"+toolCall("list_tasks", `{"count":true}`), "mcp")
	lines := strings.Split(strings.TrimSpace(stdout), "\n")
	if err != nil || len(lines) != 41 || gjson.Get(lines[40], "result.structuredContent.total").Int() != 40 {
		t.Fatalf("%d lines, %v: %s", len(lines), err, stderr)
	}
	for n, line := range lines[:40] {
		if got := gjson.Get(line, "[id,result.structuredContent.id]").Raw; got != fmt.Sprintf("[%d,%[1]d]", n+1) {
			t.Errorf("line %d has the ids %s", n+1, got)
		}
	}
}

func TestStdioActsAsItsKeyOrTheLocalOwner(t *testing.T) {
	i := testbed.New(t)
	whoami := toolCall("whoami", `{}`)
	i.Run("migrate")
	key := i.Run("key", "create", "--name", "agent", "--scopes", "tasks:read")
	keyed, owner := overStdio(t, i, key, "mcp"), overStdio(t, i, "", "mcp", "--demo")
	wantTexts(t, keyed(whoami).Get("result.structuredContent.scopes"), "tasks:read")
	wantTexts(t, owner(toolCall("get_product", `{"id":1}`)).Get("result.structuredContent.[slug]"), "push-ups")

	i.Run("workspace", "create", "second")
	wantTexts(t, owner(whoami).Get("result.structuredContent.[role,workspace.slug]"), "owner", "main")
	wantTexts(t, overStdio(t, i, "", "mcp", "--workspace", "second")(whoami).Get("result.structuredContent.[workspace.slug]"), "second")
	refusesToStart := func(says string, args ...string) {
		t.Helper()
		if stdout, stderr, err := i.Try(whoami, args...); err == nil || stdout != "" || !strings.Contains(stderr, says) {
			t.Errorf("%v with %v: %v, %q, %q", args, i.Env, err, stdout, stderr)
		}
	}
	refusesToStart("--workspace", "mcp")
	refusesToStart("other", "mcp:start", "other")
	i.Env = []string{"PROJECT_APPS_TOKEN=" + key}
	refusesToStart("second", "mcp", "--workspace", "second")

	i.Run("key", "revoke", strings.TrimPrefix(strings.Split(key, ".")[0], "cak_"))
	wantTexts(t, envelopeIn(keyed(whoami)).Get("[code]"), "Unauthorized")
	for _, method := range []string{"tools/list", "resources/list"} {
		wantTexts(t, keyed(message(method, `{}`)).Get("[error.data.code]"), "Unauthorized")
	}
	refusesToStart("Error", "mcp")
	i.Env = []string{"PROJECT_APPS_TOKEN="}
	refusesToStart("empty", "mcp", "--workspace", "main")
}

func TestResourcesAndCompletionsObeyScopes(t *testing.T) {
	s := testbed.Demo(t)
	scoped := s.As(s.Run("key", "create", "--name", "scoped", "--scopes", "tasks:read"))
	complete := func(c testbed.Client, ref, name, typed string) gjson.Result {
		return c.RPC("completion/complete", fmt.Sprintf(`{"ref":%s,"argument":{"name":%q,"value":%q}}`, ref, name, typed)).Get("result.completion.values")
	}
	const prompt, template = `{"type":"ref/prompt","name":"project_apps_director_brief"}`, `{"type":"ref/resource","uri":"project-apps://products/{product_slug}"}`
	wantTexts(t, complete(s.Client, prompt, "direction_slug", "Fit"), "fitness")
	wantTexts(t, complete(s.Client, prompt, "status", "fro"), "frozen")
	wantTexts(t, complete(s.Client, prompt, "unknown", ""))
	wantTexts(t, complete(s.Client, template, "product_slug", "push-u"), "push-ups")
	wantTexts(t, complete(scoped, prompt, "product_slug", ""))
	wantTexts(t, complete(scoped, template, "product_slug", ""))

	wantTexts(t, scoped.RPC("resources/list", nil).Get("result.resources.#.name"), "context")
	wantTexts(t, s.RPC("resources/list", nil).Get("result.resources.#.name"), "canon", "context", "portfolio")
	wantTexts(t, scoped.RPC("resources/templates/list", nil).Get("result.resourceTemplates"))
	wantTexts(t, s.RPC("resources/templates/list", nil).Get("result.resourceTemplates.#.name"), "product")
	for _, uri := range []string{"canon", "portfolio", "products/push-ups"} {
		scoped.RPC("resources/read", `{"uri":"project-apps://`+uri+`"}`).Want("error.data.code", "Forbidden")
	}
	scoped.Tool("create_task", `{"no_such_field":1}`).Refused("Forbidden", "tasks:write")
}
