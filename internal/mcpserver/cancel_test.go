package mcpserver_test

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/access"
	"github.com/project-apps/project-apps/internal/app"
	"github.com/project-apps/project-apps/internal/store/storetest"
	"github.com/project-apps/project-apps/internal/testbed"
)

// endSignal reports that everything before it has been read.
type endSignal chan struct{}

func (e endSignal) Read([]byte) (int, error) { close(e); return 0, io.EOF }

// The server runs in the test's process, so that the first request can be held until its cancellation is read.
func TestACancelledStdioRequestNeitherRunsNorAnswers(t *testing.T) {
	a, err := app.Open(t.Context(), app.Settings{Store: storetest.Config(t), MCPWriteEnabled: true})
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

func TestAStdioSubscriptionHoldsNothingUp(t *testing.T) {
	send := overStdio(t, testbed.New(t), "", "mcp")
	acknowledged := send(`{"jsonrpc":"2.0","id":"listen","method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},` + modernMeta + `}}`)
	if acknowledged.Get("method").String() != "notifications/subscriptions/acknowledged" {
		t.Errorf("got %s", acknowledged.Raw)
	}
	wantTexts(t, send(toolCall("whoami", `{}`)).Get("[result.structuredContent.role]"), "owner")
}
