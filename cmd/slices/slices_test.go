package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/toolset"
)

func TestProfilesKeepUnderTheirCeilingsAndTheDocsSaySo(t *testing.T) {
	s := testbed.New(t).Serve()
	rows, err := measureProfiles(t.Context(), s.URL, s.Key)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range rows {
		if r.Tokens > r.Ceiling {
			t.Errorf("%s costs %d tokens, over its ceiling of %d", r.Name, r.Tokens, r.Ceiling)
		}
	}
	page, err := os.ReadFile(filepath.Join(testbed.Root(t), "docs", "slices.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range rows {
		if line := regexp.MustCompile(fmt.Sprintf("`%s` \\|[^|]*\\| %d \\| %d \\|", r.Name, r.Tools, r.Tokens)); !line.Match(page) {
			t.Errorf("%s has %d tools and %d tokens, and docs/slices.md says otherwise; run make generate", r.Name, r.Tools, r.Tokens)
		}
	}
}

func TestToolsetsAgreesWithACountOfTheLiveList(t *testing.T) {
	i := testbed.New(t)
	i.Run("migrate")
	i.Run("user", "add", "viewer@example.com", "--role", "viewer")
	owner, viewer := i.Run("key", "create", "--name", "owner"), i.Run("key", "create", "--name", "viewer", "--user", "viewer@example.com")
	scoped := i.Run("key", "create", "--name", "scoped", "--scopes", "tasks:write,projects:read")
	whole, switchedOff, narrow := i.Serve(), i.Serve("--mcp-write-enabled=false"), i.Serve("--profile", "structure")
	for name, c := range map[string]struct {
		server      *testbed.Server
		key, query  string
		wantCurrent string
	}{
		"the owner":        {whole, owner, "case=snake", "full"},
		"a viewer":         {whole, viewer, "case=snake&profile=tasks", "tasks"},
		"a scoped key":     {whole, scoped, "case=camel&profile=pages,tags", "pages,tags"},
		"a list of tools":  {whole, owner, "case=snake&tools=project_apps_toolsets,api_call", "project_apps_toolsets,api_call"},
		"the write switch": {switchedOff, owner, "case=snake", "full"},
		"a narrow process": {narrow, owner, "case=snake", "structure"},
	} {
		t.Run(name, func(t *testing.T) {
			call := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"project_apps_toolsets"}}`
			answer := c.server.In(t).As(c.key).Do(http.MethodPost, "/mcp?"+c.query, call).Want("result.structuredContent.current.name", c.wantCurrent)
			compare := func(set gjson.Result, endpoint string) {
				counted, err := measure(t.Context(), endpoint, c.key)
				if said := (toolset.Cost{Tools: int(set.Get("tools").Int()), Tokens: int(set.Get("tokens").Int())}); err != nil || said != counted {
					t.Errorf("%s: toolsets says %v, the list counts %v (%v)", set.Get("name"), said, counted, err)
				}
			}
			compare(answer.Get("result.structuredContent.current"), c.server.URL+"/mcp?"+c.query)
			profiles := answer.Want("result.structuredContent.profiles.#", len(ops.Schema().Profiles)).Get("result.structuredContent.profiles").Array()
			for _, profile := range profiles {
				server := c.server
				if gjson.Get("["+profile.Raw+"]", `#(description%"*started without*")`).Exists() {
					server = whole
				}
				compare(profile, server.URL+"/mcp?"+c.query[:len("case=snake")]+"&profile="+profile.Get("name").String())
			}
		})
	}
}
