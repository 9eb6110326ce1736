package mcp_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	genmcp "github.com/project-apps/project-apps/gen/mcp"
	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/toolset"
	"github.com/project-apps/project-apps/internal/surface/mcp"
)

func TestEveryToolIsRegisteredWithMCPGoAndRunsOnlyThroughIt(t *testing.T) {
	a := openApp(t)
	everything, err := toolset.New(a.Schema, genmcp.Tools).Start("", nil, true)
	if err != nil {
		t.Fatal(err)
	}
	s := mcp.New(a.Engine, genmcp.Surface, everything, "test")
	for _, op := range a.Schema.Operations {
		if op.Tool == "" {
			continue
		}
		if registered := s.Protocol().GetTool(op.Tool); registered == nil || !gjson.GetBytes(registered.Tool.RawInputSchema, "properties").IsObject() {
			t.Errorf("%s is not registered with its schema", op.Tool)
		}
	}
	whoami := func() gjson.Result {
		var out strings.Builder
		if err := s.ServeStdio(t.Context(), strings.NewReader(toolCall("whoami", `{}`)), &out, localOwnerOf(a)); err != nil {
			t.Fatal(err)
		}
		return gjson.Parse(out.String())
	}
	wantTexts(t, whoami().Get("[result.structuredContent.role]"), "owner")
	s.Protocol().DeleteTools("project_apps_whoami")
	wantTexts(t, whoami().Get("[error.code]"), "-32602")
}

func TestHintsSayWhatAToolCanDo(t *testing.T) {
	s := testbed.New(t).Serve()
	list := s.RPC("tools/list", nil)
	for _, tool := range list.Get("result.tools.#(annotations.readOnlyHint==false)#").Array() {
		name := strings.TrimPrefix(tool.Get("name").Str, "project_apps_")
		verb, _, _ := strings.Cut(strings.TrimPrefix(name, "bulk_"), "_")
		onlyAdds := verb == "create" && name != "create_exchange_rate" // which replaces a day's rate
		if hints := tool.Get("annotations"); hints.Get("destructiveHint").Bool() == onlyAdds ||
			hints.Get("idempotentHint").Bool() != slices.Contains([]string{"update", "delete"}, verb) {
			t.Errorf("%s has the hints %s", name, hints.Raw)
		}
	}
	for tool, hints := range map[string][]any{
		"project_apps_list_tasks":      {"List tasks", true, false, true, false},
		"project_apps_record_decision": {"Record decision", false, true, false, false},
		"api_call":                     {"API call", false, true, false, false},
	} {
		list.Want(`result.tools.#(name=="`+tool+`").annotations.@values`, hints)
	}
	s.RPC("tools/list", nil, "X-Mcp-Profile", "readonly").Want(`result.tools.#(name=="api_call").annotations.@values`, []any{"API call", true, false, true, false})
}

func TestTheDiskProfileReadsFolders(t *testing.T) {
	list := testbed.New(t).Serve().RPC("tools/list", nil, "X-Mcp-Profile", "disk")
	wantTexts(t, list.Get(`result.tools.#(name%"*folder*")#.name`), "project_apps_list_folders", "project_apps_get_folder")
}

func TestConnectGivesAClientNoMoreToolsThanItLoads(t *testing.T) {
	s := testbed.New(t).Serve()
	connect := func(args ...string) (path, note string) {
		stdout, stderr, err := s.Try("", append([]string{"connect", "--public-url", "https://hq.example.com"}, args...)...)
		if err != nil {
			t.Fatal(err, stderr)
		}
		return strings.TrimPrefix(gjson.Get(stdout, "*.project-apps.url").Str, "https://hq.example.com"), stderr
	}
	path, note := connect("cursor")
	if tools := s.Do("POST", path, listTools).Get("result.tools.#").Int(); path != "/mcp?profile=tasks" || tools > 40 || !strings.Contains(note, "at most 40") {
		t.Errorf("Cursor got %s, with %d tools, and the note %q", path, tools, note)
	}
	if path, note = connect("cursor", "--profile", "full"); path != "/mcp?profile=full" || !strings.Contains(note, "will drop some") {
		t.Errorf("a choice that is too large got %s and the note %q", path, note)
	}
	for want, args := range map[string][]string{"/mcp": {"vscode"}, "/mcp?profile=pages": {"cursor", "--profile", "pages"}} {
		if path, note = connect(args...); path != want || strings.Contains(note, "at most") {
			t.Errorf("%v got %s and the note %q", args, path, note)
		}
	}
	wantTexts(t, gjson.Get(s.Run("connect", "cursor", "--stdio"), "mcpServers.project-apps.args.@reverse|[1,0]"), "--profile", "tasks")
}

func TestAToolGuessedByItsOperationLeadsToTheRightOne(t *testing.T) {
	t.Parallel()
	answer := testbed.New(t).Serve().RPC("tools/call", `{"name": "project_apps_create_decision"}`)
	if !strings.Contains(answer.Get("error.message").Str, "Did you mean project_apps_record_decision?") {
		t.Errorf("got %s", answer.Body)
	}
}
