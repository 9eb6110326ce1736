package mcp_test

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
)

// endSignal reports that everything before it has been read.
type endSignal chan struct{}

func (e endSignal) Read([]byte) (int, error) { close(e); return 0, io.EOF }

// The server runs in the test's process, so that the first request can be held until its cancellation is read.
func TestACancelledStdioRequestNeitherRunsNorAnswers(t *testing.T) {
	a, err := wiring.Open(t.Context(), wiring.Settings{Store: storetest.Config(t), MCPWriteEnabled: true})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = a.Close() }()
	script := toolCall("create_task", `{"title":"Cancelled"}`) + "\n" +
		strings.Replace(toolCall("list_tasks", `{}`), `"id":1`, `"id":"1"`, 1) + "\n" +
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}` + "\n"
	allRead, started := make(endSignal), false
	var out strings.Builder
	err = a.ServeStdio(t.Context(), io.MultiReader(strings.NewReader(script), allRead), &out, func(context.Context) (*access.Principal, error) {
		if started {
			<-allRead
		}
		started = true
		return a.Accounts.LocalOwner(t.Context(), "")
	})
	if err != nil || !gjson.Valid(out.String()) || gjson.Get(out.String(), "[id,result.structuredContent.items]").Raw != `["1",[]]` {
		t.Errorf("got %s, %v", out.String(), err)
	}
}

func TestAStdioSubscriptionIsAcknowledgedAndEnds(t *testing.T) {
	wanted := `"notifications":{"toolsListChanged":true,"resourcesListChanged":true,"promptsListChanged":true,"resourceSubscriptions":["project-apps://canon"]},`
	stdout, _, err := testbed.New(t).Try(message("subscriptions/listen", "{"+wanted+modernMeta+"}")+"\n"+toolCall("whoami", `{}`), "mcp")
	if err != nil {
		t.Fatal(err)
	}
	lines := "[" + strings.ReplaceAll(strings.TrimSpace(stdout), "\n", ",") + "]"
	wantTexts(t, gjson.Get(lines, "[0.method,1.result.resultType,2.result.structuredContent.role]"), "notifications/subscriptions/acknowledged", "complete", "owner")
}
