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
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/surface/mcp"
)

func openApp(t *testing.T) *wiring.App {
	t.Helper()
	i := testbed.New(t)
	i.Run("mcp") // makes the first workspace
	a, err := wiring.Open(t.Context(), wiring.Settings{Store: i.Config, MCPWriteEnabled: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Close() })
	return a
}

func localOwnerOf(a *wiring.App) mcp.Identify {
	return func(ctx context.Context) (*access.Principal, error) { return a.Accounts.LocalOwner(ctx, "") }
}

// endSignal reports that everything before it has been read.
type endSignal chan struct{}

func (e endSignal) Read([]byte) (int, error) { close(e); return 0, io.EOF }

// The server runs in the test's process, so that the first request can be held until its cancellation is read.
func TestACancelledStdioRequestNeitherRunsNorAnswers(t *testing.T) {
	a := openApp(t)
	script := toolCall("create_task", `{"title":"Cancelled"}`) + "\n" +
		strings.Replace(toolCall("list_tasks", `{}`), `"id":1`, `"id":"1"`, 1) + "\n" +
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}` + "\n"
	allRead, started := make(endSignal), false
	var out strings.Builder
	err := a.ServeStdio(t.Context(), io.MultiReader(strings.NewReader(script), allRead), &out, func(context.Context) (*access.Principal, error) {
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

// lineSink passes on each line that the server writes.
type lineSink chan string

func (s lineSink) Write(line []byte) (int, error) { s <- string(line); return len(line), nil }

func TestAStdioPingDoesNotWaitForOtherRequests(t *testing.T) {
	a := openApp(t)
	// Another writer holds the database, so the first request waits, and all the others behind it.
	held, release := make(chan struct{}), make(chan struct{})
	go func() {
		_ = a.DB.Write(t.Context(), 1, func(*store.Conn) error { close(held); <-release; return nil })
	}()
	<-held
	const writes = 40
	script := strings.Repeat(toolCall("create_task", `{"title":"t"}`)+"\n", writes) + `{"jsonrpc":"2.0","id":"ping","method":"ping"}`
	lines, ended := make(lineSink, writes+1), make(chan error)
	go func() { ended <- a.ServeStdio(t.Context(), strings.NewReader(script), lines, localOwnerOf(a)) }()
	if first := <-lines; gjson.Get(first, "[id,result]").Raw != `["ping",{}]` {
		t.Errorf("the first answer is %s", first)
	}
	close(release)
	if err := <-ended; err != nil || len(lines) != writes {
		t.Errorf("%d more answers, %v", len(lines), err)
	}
}

func TestAStdioSubscriptionIsAcknowledgedAndEnds(t *testing.T) {
	wanted := `"notifications":{"toolsListChanged":true,"resourcesListChanged":true,"promptsListChanged":true,"resourceSubscriptions":["project-apps://canon"]},`
	stdout, _, err := testbed.New(t).Try(message("subscriptions/listen", "{"+wanted+modernMeta+"}")+"\n"+toolCall("whoami", `{}`), "mcp")
	if err != nil {
		t.Fatal(err)
	}
	lines := "[" + strings.ReplaceAll(strings.TrimSpace(stdout), "\n", ",") + "]"
	wantTexts(t, gjson.Get(lines, "[0.method,1.result.resultType,2.result.structuredContent.role]"),
		"notifications/subscriptions/acknowledged", "complete", "owner")
}
