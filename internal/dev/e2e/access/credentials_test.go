package access_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/auth/account/accounttest"
	"github.com/project-apps/project-apps/internal/engine/store"
)

func TestChangesHoldOnTheNextRequestToAnotherProcess(t *testing.T) {
	s := newStudio(t)
	const ada = "ada@example.com"
	s.add(ada, "admin")
	other, client, browser := s.another(), s.client(), s.person(ada)
	there := other.visitor()
	there.HTTP.Jar = browser.HTTP.Jar
	jwt := s.login(ada, password).OK().Get("token").String()
	tokens := client.Connect(browser)
	consented := tokens.Field("access_token")
	first := s.integration(s.As(jwt).REST("POST", "/integrations", `{"name": "Job"}`))
	firstToken := first.token()
	other.expect("write", jwt, consented, first.key, firstToken)
	there.Get("/logout").Is(200, ada)

	second := s.integration(s.As(jwt).REST("POST", first.path+"/regenerate", nil))
	other.expect("Unauthorized", first.key, firstToken)
	accounttest.Client{Visitor: there, ID: first.ID}.Credentials(first.secret).Refuses(401, "invalid_client")
	all := []string{jwt, consented, second.key, second.token()}

	s.REST("PATCH", "/members/2", `{"role": "viewer"}`).OK()
	other.expect("WriteRequiresEditorRole", all...)
	s.Run("user", "set-role", ada, "editor")
	other.expect("write", all...)

	// Even the same password, set anew, ends sessions and JWTs. Keys and grants are not sessions.
	s.feed(password, "user", "set-password", ada)
	other.expect("Unauthorized", jwt)
	there.Get("/logout").Is(http.StatusSeeOther)
	all[0] = s.login(ada, password).OK().Get("token").String()
	other.expect("write", all...)

	browser.SignIn(ada)
	s.REST("DELETE", "/members/2", nil).OK()
	other.expect("Unauthorized", all...)
	s.add(ada, "admin")
	other.expect("Unauthorized", all...)
	there.Get("/logout").Is(http.StatusSeeOther)
	client.Refresh(tokens).Refuses(400, "invalid_grant")
}

func TestNoCredentialMakesAStrongerOne(t *testing.T) {
	s := newStudio(t)
	s.add("ada@example.com", "admin")
	s.add("ed@example.com", "editor")
	const invitation = `{"email": "new@example.com", "role": "viewer"}`

	narrow := s.As(s.key("--scopes", "membership:write,tasks:read"))
	for _, scopes := range []string{`["*"]`, `["*:read"]`, `["tasks:write"]`, `["tasks:read", "canon:read"]`} {
		narrow.REST("POST", "/integrations", `{"name": "x", "scopes": `+scopes+`}`).Refused("Forbidden")
		narrow.REST("POST", "/integrations", `{"name": "x", "service": true, "scopes": `+scopes+`}`).Refused("Forbidden")
	}
	narrow.REST("POST", "/integrations/1/regenerate", nil).Refused("Forbidden")
	narrow.REST("POST", "/invitations", invitation).Refused("Forbidden")
	child := s.integration(narrow.REST("POST", "/integrations", `{"name": "x"}`).Want("scopes", []string{"membership:write", "tasks:read"}))
	child.Credentials(child.secret, "scope", "*").Gives("scope", "tasks:read membership:write")
	child.Credentials(child.secret, "scope", "canon:read").Refuses(400, "invalid_scope")

	editor := s.As(s.login("ed@example.com", password).Get("token").String())
	editor.REST("POST", "/integrations", `{"name": "x"}`).Refused("Forbidden")
	editor.REST("PATCH", "/members/3", `{"role": "admin"}`).Refused("Forbidden")
	admin := s.As(s.login("ada@example.com", password).Get("token").String())
	admin.REST("PATCH", "/members/2", `{"role": "owner"}`).Refused("Forbidden")
	admin.REST("PATCH", "/members/1", `{"role": "viewer"}`).Refused("Forbidden")
	admin.REST("DELETE", "/members/1", nil).Refused("Forbidden")
	admin.REST("POST", "/invitations", `{"email": "new@example.com", "role": "owner"}`).Refused("Forbidden")
	taken := s.integration(admin.REST("POST", child.path+"/regenerate", nil))
	s.As(taken.key).REST("GET", "/me", nil).Want("role", "admin")

	client, person := s.client(), s.person(owner)
	for _, token := range []string{client.Connect(person).Field("access_token"), taken.token()} {
		s.As(token).REST("POST", "/integrations", `{"name": "x"}`).Refused("Forbidden", "OAuth token")
		s.As(token).REST("POST", taken.path+"/regenerate", nil).Refused("Forbidden", "OAuth token")
		s.As(token).REST("POST", "/invitations", invitation).Refused("Forbidden", "OAuth token")
		s.visitor().Get(client.Address(), "Authorization", "Bearer "+token).Is(http.StatusSeeOther)
	}
	s.bearer(client.Connect(person)).REST("POST", "/sources/1/webhook-secret", nil).Refused("Forbidden", "OAuth token")
	reading := client.Connect(person, "scope", "tasks:read")
	s.expectStepUp(client.Refresh(reading, "scope", "*").Gives("scope", "tasks:read").Field("access_token"), "tasks:write")
	client.Refresh(reading, "scope", "canon:write").Refuses(400, "invalid_scope")
}

func TestIntegrations(t *testing.T) {
	s := newStudio(t)
	const body = `{"name": "Report", "service": true}`
	s.REST("POST", "/integrations?dryRun=true", body).OK().Want("name", "Report").Want("key", nil).Want("clientSecret", nil)
	s.REST("POST", "/integrations", `{"name": "None", "scopes": []}`).Refused("ValidationFailed")
	made := s.REST("POST", "/integrations", body, "Idempotency-Key", "once").Want("user", nil)
	service := s.integration(made)
	s.REST("POST", "/integrations", body, "Idempotency-Key", "once").Want("id", made.ID()).Want("key", nil).Want("clientSecret", nil)
	s.REST("GET", "/integrations", nil).Want("items.#.name", []string{"Report", "Owner key"}).Want("items.0.key", nil)
	s.REST("POST", service.path+"/regenerate?dryRun=true", nil).OK().Want("key", nil)
	s.expect("WriteRequiresAuthenticatedUser", service.key, service.token())

	s.Run("workspace", "create", "second")
	stranger := s.As(s.key("--workspace", "second"))
	stranger.REST("POST", service.path+"/regenerate", nil).Refused("NotFound")
	stranger.REST("DELETE", service.path, nil).Refused("NotFound")
	stranger.REST("PATCH", "/members/1", `{"role": "viewer"}`).Refused("NotFound")

	renewed := s.integration(s.REST("POST", service.path+"/regenerate", nil).Want("user", nil))
	s.expect("Unauthorized", service.key)
	s.expect("WriteRequiresAuthenticatedUser", renewed.key, renewed.token())

	bound := s.integration(s.REST("POST", service.path+"/regenerate", `{"bind": true}`).Want("user", owner))
	token := bound.token()
	s.expect("write", bound.key, token)
	s.As("").REST("GET", "/me", nil, "X-Project-Apps-Token", token).OK()
	s.REST("DELETE", bound.path, nil).OK()
	s.expect("Unauthorized", bound.key, token)
}

func TestAccountChangesAreInHistoryAndStay(t *testing.T) {
	s := newStudio(t)
	s.Run("user", "add", "ed@example.com", "--role", "editor")
	s.Tool("update_member", `{"member_id": 2, "role": "viewer"}`).OK()
	s.Run("key", "revoke", s.key())
	s.client().Connect(s.person(owner))
	changes := s.REST("GET", "/changes?limit=6", nil).
		Want("items.#.kind", []string{"grant", "integration", "integration", "member", "member", "member"}).
		Want("items.#.action", []string{"create", "delete", "create", "update", "create", "set-password"}).
		Want("items.#.via", []string{"console", "cli", "cli", "mcp", "cli", "cli"}).
		Want("items.3.old.role", "editor")
	for _, id := range changes.Get("items.#.changeId").Array() {
		s.Tool("revert_changes", `{"change_ids": [`+id.String()+`]}`).Refused("InvalidOperation")
	}
}

func TestNoSecretIsStoredOrLogged(t *testing.T) {
	s := newStudio(t, "--log-level", "debug")
	const nextPassword = "another-password-entirely"
	made := s.integration(s.REST("POST", "/integrations", `{"name": "Job"}`, "Idempotency-Key", "a"))
	renewed := s.integration(s.REST("POST", made.path+"/regenerate", nil, "Idempotency-Key", "b"))
	link := s.REST("POST", "/invitations", `{"email": "new@example.com", "role": "viewer"}`, "Idempotency-Key", "c").OK().Get("url").String()
	s.visitor().Get(link).Is(200)
	person, client := s.person(owner), s.client()
	confidential := client.Send("POST", "/oauth/register",
		`{"redirect_uris": ["https://example.com/back"], "token_endpoint_auth_method": "client_secret_post"}`).Is(201)
	code := client.Code(person)
	tokens := client.Exchange(code).Is(200)
	cookie := person.Post("/password", form("csrf", person.CSRF(), "current", password, "password", nextPassword)).Is(303).Header.Get("Set-Cookie")
	bearers := []string{s.Key, s.key(), renewed.key, renewed.token(), tokens.Field("access_token"), s.login(owner, nextPassword).Get("token").String()}
	s.expect("write", bearers...)
	s.expect("Unauthorized", made.key)
	others := []string{
		made.key, made.secret, renewed.secret, link, code, tokens.Field("refresh_token"),
		confidential.Field("client_secret"), password, nextPassword, find(t, `=(\w+);`, cookie)[1],
	}

	kept := s.REST("GET", "/changes?limit=200", nil).OK().Body + s.Output() + dump(t, s.Config)
	find(t, `\$argon2id\$v=19\$`, kept)
	for _, secret := range append(bearers, others...) {
		// The end of each is its random part.
		if strings.Contains(kept, secret[len(secret)-20:]) {
			t.Errorf("%q can be read back", secret)
		}
	}
}

// dump is everything that the database holds: SQLite's very bytes, or every row of PostgreSQL.
func dump(t *testing.T, config store.Config) string {
	t.Helper()
	if config.URL == "" {
		var all strings.Builder
		for _, suffix := range []string{"", "-wal"} {
			content, err := os.ReadFile(filepath.Join(config.DataDir, store.FileName+suffix))
			if err != nil {
				t.Fatal(err)
			}
			all.Write(content)
		}
		return all.String()
	}
	db, err := store.Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	var rows string
	err = db.ReadOnce(t.Context(), func(c *store.Conn) error {
		return c.Row("SELECT schema_to_xml('public', true, false, '')::text").Scan(&rows)
	})
	if err != nil {
		t.Fatal(err)
	}
	return rows
}
