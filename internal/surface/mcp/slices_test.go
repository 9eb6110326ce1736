package mcp_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/dev/testbed"
)

const listTools = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`

// assortedKeys covers every role, a service, and scopes of each form.
func assortedKeys(i *testbed.Instance) []string {
	i.Run("migrate")
	keys := []string{i.Run("key", "create", "--name", "owner"), i.Run("key", "create", "--name", "service", "--service")}
	for _, role := range []string{"viewer", "editor", "admin"} {
		user := role + "-member@example.com"
		i.Run("user", "add", user, "--role", role)
		for _, scopes := range []string{"*", "*:read,pages:write", "tasks:write,projects:read,membership:write"} {
			keys = append(keys, i.Run("key", "create", "--name", role, "--user", user, "--scopes", scopes))
		}
	}
	return keys
}

func TestAToolCanBeCalledExactlyWhenItIsListed(t *testing.T) {
	i := testbed.New(t)
	keys := assortedKeys(i)
	servers := []*testbed.Server{i.Serve(), i.Serve("--mcp-write-enabled=false"), i.Serve("--families", "tasks,tags,bulk,sprints,api,membership")}
	tools := texts(servers[0].As(keys[0]).RPC("tools/list", nil).Get("result.tools.#.name"))
	choices := []string{"", "tags,membership", "api,bulk,readonly"}
	for _, profile := range ops.Schema().Profiles {
		choices = append(choices, profile.Name)
	}
	rapid.Check(t, func(t *rapid.T) {
		c := servers[rapid.IntRange(0, 2).Draw(t, "server")].As(keys[rapid.IntRange(0, len(keys)-1).Draw(t, "key")])
		tried := rapid.SliceOfN(rapid.SampledFrom(tools), 20, 20).Draw(t, "tried")
		named := tried[:rapid.SampledFrom([]int{0, 0, 0, 2, 10}).Draw(t, "named")]
		path := "/mcp?profile=" + rapid.SampledFrom(choices).Draw(t, "profile") + "&tools=" + strings.Join(named, ",")
		list := c.Do(http.MethodPost, path, listTools)
		for _, tool := range tried {
			// No tool takes this argument, so one that is reached refuses it, or has none and answers.
			call := c.Do(http.MethodPost, path, message("tools/call", fmt.Sprintf(`{"name":%q,"arguments":{"no_such_field":1}}`, tool)))
			code := envelopeIn(gjson.Parse(call.Body)).Get("code").String()
			reached := code == "ValidationFailed" || call.Get("result.structuredContent").Exists()
			hidden := call.Status == http.StatusBadRequest || call.Get("error.code").Int() == -32602 || code == "Forbidden" || strings.HasPrefix(code, "WriteRequires")
			if listed := slices.Contains(texts(list.Get("result.tools.#.name")), tool); listed != reached || listed == hidden || call.Status != list.Status {
				t.Fatalf("%s: listed %v, and a call gets %d %.300s", tool, listed, call.Status, call.Body)
			}
		}
	})
}

func TestConcurrentRequestsKeepTheirOwnCatalogue(t *testing.T) {
	i := testbed.New(t)
	keys, s := assortedKeys(i), i.Serve()
	var requests []func() string
	distinct := map[string]bool{}
	for n, key := range keys {
		for _, profile := range []string{"full", "tasks", "pages"} {
			headers := []string{"X-Mcp-Profile", profile, "X-Mcp-Case", []string{"snake", "camel"}[n%2]}
			requests = append(requests, func() string {
				return s.As(key).RPC("tools/list", nil, headers...).Body + s.As(key).Tool("toolsets", nil, headers...).Body
			})
		}
	}
	alone := make([]string, len(requests))
	for n, request := range requests {
		alone[n] = request()
		distinct[alone[n]] = true
	}
	if len(distinct) < 15 {
		t.Fatalf("only %d catalogues differ", len(distinct))
	}
	var running sync.WaitGroup
	for n, request := range requests {
		running.Go(func() {
			for range 10 {
				if request() != alone[n] {
					t.Errorf("request %d saw another catalogue", n)
				}
			}
		})
	}
	running.Wait()
}

func TestTheStrongestChoiceOfSliceWins(t *testing.T) {
	i := testbed.New(t)
	i.Env = []string{"PROJECT_APPS_PROFILE=forms"}
	s := i.Serve("--families", "tags,disk,history")
	const query = "/mcp?profile=disk&tools=project_apps_toolsets,project_apps_tree"
	for want, request := range map[string][]string{
		"project_apps_toolsets":                   {query, "X-Mcp-Profile", "tags", "X-Mcp-Tools", "project_apps_toolsets"},
		"project_apps_tree,project_apps_toolsets": {query, "X-Mcp-Profile", "tags"},
		"tags":              {"/mcp?profile=disk", "X-Mcp-Profile", "tags"},
		"disk":              {"/mcp/project-apps?profile=disk"},
		"tags,disk,history": {"/mcp/"},
	} {
		s.Do(http.MethodPost, request[0], toolCall("toolsets", `{}`), request[1:]...).Want("result.structuredContent.current.name", want)
	}
	for path, says := range map[string]string{
		"/mcp?profile=form": `"form"`, "/mcp?profile=%D1%84%D0%BE%D1%80%D0%BC%D1%8B": "started without", "/mcp?profile=readonly;x": "query",
	} {
		if refused := s.Do(http.MethodPost, path, message("ping", `{}`)).Refused("InvalidArgument", says); refused.Status != http.StatusBadRequest {
			t.Errorf("%s: status %d", path, refused.Status)
		}
	}
	outside := gjson.Parse(s.Do(http.MethodPost, "/mcp", toolCall("save_form", `{"title":"t"}`)).Want("error.code", -32602).Body)
	if !strings.Contains(outside.Get("error.message").String(), "profile forms") {
		t.Errorf("the refusal names no profile: %s", outside.Raw)
	}
	overStdio := overStdio(t, i, "", "mcp")(toolCall("toolsets", `{}`)).Get("result.structuredContent")
	if overStdio.Get("current.name").String() != "forms" || !strings.Contains(overStdio.Get("how_to_switch").String(), "--profile") {
		t.Errorf("stdio has %s", overStdio.Raw)
	}
	for _, command := range [][]string{{"serve", "--addr", "127.0.0.1:0"}, {"mcp"}} {
		stdout, stderr, err := i.Try("", append(command, "--profile", "form")...)
		if err == nil || stdout != "" || !strings.Contains(stderr, `"form"`) || !strings.Contains(stderr, "forms") {
			t.Errorf("%s started with an unknown profile: %v %s %s", command[0], err, stdout, stderr)
		}
	}
}

func TestTheWriteSwitchLeavesRESTAlone(t *testing.T) {
	i := testbed.New(t)
	i.Env = []string{"PROJECT_APPS_MCP_WRITE_ENABLED=false"}
	s := i.Serve()
	for transport, send := range bothTransports(t, s) {
		wantTexts(t, send(listTools).Get("result.tools.#(annotations.readOnlyHint==false)#.name"))
		if refused := send(toolCall("create_task", `{"title":"t"}`)); refused.Get("error.code").Int() != -32602 || !strings.Contains(refused.Raw, "switched off") {
			t.Errorf("%s: %s", transport, refused.Raw)
		}
	}
	s.REST(http.MethodPost, "/tasks", `{"title":"Over REST"}`).OK()
	s.Tool("list_tasks", nil).Want("items.#.title", []string{"Over REST"})
}
