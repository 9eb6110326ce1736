package mcp_test

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/project-apps/project-apps/internal/auth/account/accounttest"
	"github.com/project-apps/project-apps/internal/dev/testbed"
)

// heldBody does something before it gives its first byte.
type heldBody struct {
	io.Reader
	first func()
}

func (b heldBody) Read(into []byte) (int, error) {
	b.first()
	return b.Reader.Read(into)
}

// With Expect: 100-continue, the body is asked for only once the server has admitted the request.
func TestAKeyRevokedWhileItsBodyIsOnTheWayGetsAChallenge(t *testing.T) {
	s := testbed.Demo(t)
	client := &http.Client{Transport: &http.Transport{ExpectContinueTimeout: time.Minute}}
	for path, bodies := range map[string][]string{
		"/api/v1/tasks": {`{"title":"t"}`, `{"no_such_field":1}`},
		"/mcp": {
			initialize("2025-11-25"), initialized, message("ping", `{}`), listTools, batch(listTools), `{`,
			message("resources/list", `{}`), message("resources/read", `{"uri":"project-apps://context"}`), message("prompts/list", `{}`),
			completion(`{"type":"ref/prompt","name":"project_apps_director_brief"}`),
			toolCall("whoami", `{}`), toolCall("create_task", `{"title":"t"}`), toolCall("create_task", `{}`), toolCall("no_such", `{}`),
			message("tools/call", `{"name":"list_endpoints"}`),
		},
	} {
		for _, body := range bodies {
			made := s.REST("POST", "/integrations", `{"name":"Agent"}`).OK()
			revoke := sync.OnceFunc(func() { s.REST("DELETE", "/integrations/"+made.Get("id").Raw, nil).Want("code", nil) })
			request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL+path, heldBody{strings.NewReader(body), revoke})
			request.ContentLength = int64(len(body))
			request.Header = http.Header{"Authorization": {"Bearer " + made.Get("key").Str}, "Expect": {"100-continue"}}
			response, err := client.Do(request)
			if err != nil {
				t.Fatal(err)
			}
			_ = response.Body.Close()
			challenge := response.Header.Get("WWW-Authenticate")
			if response.StatusCode != http.StatusUnauthorized || !strings.Contains(challenge, "invalid_token") {
				t.Errorf("%s got %d with the challenge %q", body, response.StatusCode, challenge)
			}
		}
	}
}

func TestAnOAuthTokenIsToldWhichScopeItLacks(t *testing.T) {
	s := testbed.Demo(t)
	made := s.REST("POST", "/integrations", `{"name":"Agent","scopes":["tasks:read"]}`).OK()
	oauth := accounttest.Client{Visitor: accounttest.NewVisitor(t, s.URL), ID: made.Get("clientId").Str}
	token, key := s.As(oauth.Credentials(made.Get("clientSecret").Str).Is(200).Field("access_token")), s.As(made.Get("key").Str)
	wantChallenge := func(got testbed.Answer, scope string) {
		t.Helper()
		challenge := got.Refused("Forbidden", scope).Header.Get("WWW-Authenticate")
		if got.Status != 403 || !strings.Contains(challenge, `error="insufficient_scope"`) || !strings.Contains(challenge, scope) {
			t.Errorf("got %d with the challenge %q, want one for %s", got.Status, challenge, scope)
		}
	}
	wantChallenge(token.REST("POST", "/tasks", `{"title":"t"}`), "tasks:write")
	for sent, scope := range map[string]string{
		toolCall("create_task", `{"title":"t"}`):                                                              "tasks:write",
		toolCall("open", `{"ref":"product:push-ups"}`):                                                        "projects:read",
		message("resources/read", `{"uri":"project-apps://canon"}`):                                           "canon:read",
		message("tools/call", `{"name":"api_call","arguments":{"method":"DELETE","path":"/api/v1/tasks/1"}}`): "tasks:write",
	} {
		wantChallenge(token.Do(http.MethodPost, "/mcp", sent).Want("[id,error.data.code]", []any{1, "Forbidden"}), scope)
		// A key cannot ask for more, so the model is told instead.
		if got := key.Do(http.MethodPost, "/mcp", sent); got.Status != 200 || !strings.Contains(got.Body, "Forbidden") {
			t.Errorf("with a key, %s got %d %s", sent, got.Status, got.Body)
		}
	}
}
