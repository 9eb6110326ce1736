package mcp_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/dev/testbed"
)

const initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`

func batch(messages ...string) string { return "[" + strings.Join(messages, ",") + "]" }

func withID(id, message string) string { return strings.Replace(message, `"id":1`, `"id":`+id, 1) }

func initialize(revision string) string {
	return message("initialize", `{"protocolVersion":"`+revision+`","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`)
}

func TestABatchRunsInOrderAndEachMessageFailsAlone(t *testing.T) {
	s := testbed.New(t).Serve()
	for transport, send := range bothTransports(t, s) {
		send(initialize("2025-03-26"))
		got := send(batch(
			toolCall("create_task", `{"title":"`+transport+` <1>"}`), initialized, withID("2", toolCall("create_task", `{}`)), `7`,
			withID("3", message("no/such", `{}`)), withID(`"last"`, toolCall("list_tasks", `{"limit":1}`)), withID("5", message("prompts/list", `{}`)),
		))
		wantTexts(t, got.Get("#.id"), "1", "2", "", "3", "last", "5")
		wantTexts(t, got.Get("[1.result.isError,2.error.code,3.error.code,4.result.structuredContent.items.0.title,5.result.prompts.#]"),
			"true", "-32600", "-32601", transport+" <1>", "1")
	}
	if got := s.Do(http.MethodPost, "/mcp", batch(initialized), "Mcp-Protocol-Version", "2025-03-26"); got.Status != http.StatusAccepted || got.Body != "" {
		t.Errorf("a batch of notifications got %d %s", got.Status, got.Body)
	}
	if stdout, _, err := s.Try(batch(initialized), "mcp"); err != nil || stdout != "" {
		t.Errorf("a batch of notifications got %q, %v", stdout, err)
	}
}

func TestABatchThatIsRefusedRunsNothing(t *testing.T) {
	s := testbed.New(t).Serve()
	create := toolCall("create_task", `{"title":"t"}`)
	wantRefusal := func(send exchange, sent, says string) {
		t.Helper()
		if got := send(sent); got.Get("[id,error.code]").Raw != "[null,-32600]" || !strings.Contains(got.Get("error.message").Str, says) {
			t.Errorf("want a refusal that says %q, got %s", says, got.Raw)
		}
	}
	transports := bothTransports(t, s)
	for _, send := range transports {
		wantRefusal(send, batch(), "empty")
		wantRefusal(send, batch(slices.Repeat([]string{create}, 101)...), "limit of 100")
		wantRefusal(send, batch(create, initialize("2025-03-26")), "initialize")
		wantRefusal(send, batch(create, message("tools/list", "{"+modernMeta+"}")), "2025-03-26")
	}
	for _, revision := range []string{"2024-11-05", "2025-06-18", "2025-11-25", "2026-07-28"} {
		transports["stdio"](initialize(revision))
		wantRefusal(transports["stdio"], batch(create), "2025-03-26")
		if got := s.Do(http.MethodPost, "/mcp", batch(create), "Mcp-Protocol-Version", revision).Want("error.code", -32600); got.Status != 400 {
			t.Errorf("a batch on %s got %d", revision, got.Status)
		}
	}
	s.Tool("list_tasks", nil).Want("items", []any{})
}

func TestEachMessageOfABatchCountsAgainstTheRateLimit(t *testing.T) {
	s := testbed.New(t).Serve("--rate-limit", "1")
	got := s.Do(http.MethodPost, "/mcp", batch(slices.Repeat([]string{listTools}, 100)...)).Refused("RateLimited")
	if got.Status != http.StatusTooManyRequests || got.Header.Get("Retry-After") == "" {
		t.Errorf("got %d with %v", got.Status, got.Header)
	}
}
