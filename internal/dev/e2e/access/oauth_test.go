package access_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/project-apps/project-apps/internal/auth/account/accounttest"
	"github.com/project-apps/project-apps/internal/dev/testbed"
)

const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`

// discover follows the way from a 401 to the authorization server's metadata.
func discover(t *testing.T, v *accounttest.Visitor) {
	t.Helper()
	for _, path := range []string{"/mcp", "/mcp/project-apps"} {
		metadata := v.Base + "/.well-known/oauth-protected-resource" + path
		refused := v.Send("POST", path+"?profile=tasks", ping).Is(401).Has("WWW-Authenticate", `Bearer resource_metadata="`+metadata+`", scope="*"`)
		find(t, "^Unauthorized", refused.Gives("code", "Unauthorized").Field("error"))
		for _, address := range []string{metadata + "?profile=tasks", metadata + "/", path + "/.well-known/oauth-protected-resource"} {
			v.Get(address).Is(200).Gives("resource", v.Base+path, "authorization_servers", `["`+v.Base+`"]`)
		}
	}
	v.Get("/.well-known/oauth-protected-resource").Is(200).Gives("resource", v.Base)
	for _, suffix := range []string{"", "/mcp", "/mcp/project-apps"} {
		v.Get("/.well-known/oauth-authorization-server"+suffix).Is(200).Gives(
			"issuer", v.Base, "authorization_endpoint", v.Base+"/oauth/authorize", "token_endpoint", v.Base+"/oauth/token",
			"registration_endpoint", v.Base+"/oauth/register", "revocation_endpoint", v.Base+"/oauth/revoke",
			"code_challenge_methods_supported", `["S256"]`, "client_id_metadata_document_supported", "true",
			"token_endpoint_auth_methods_supported", `["none","client_secret_basic","client_secret_post"]`)
	}
}

func TestOAuthDiscovery(t *testing.T) {
	s := newStudio(t)
	discover(t, s.visitor())
	find(t, `resource_metadata=.*error="invalid_token"`, s.As("cat_wrong").REST("GET", "/me", nil).Header.Get("WWW-Authenticate"))
	for _, path := range []string{"/mcp", "/mcp/project-apps", "/oauth/token", "/oauth/register", "/oauth/revoke"} {
		s.visitor().Send("POST", path, ping).Has("Location", "")
		s.visitor().Send("POST", path+"/", ping).Has("Location", "")
	}
}

func TestOAuthRegistration(t *testing.T) {
	s := newStudio(t)
	v, person := s.visitor(), s.person(owner)
	register := func(metadata string) accounttest.Answer { return v.Send("POST", "/oauth/register", metadata) }

	const own = "cursor://anysphere.cursor-mcp/oauth/callback"
	cursor := accounttest.Client{Visitor: v, ID: register(`{"redirect_uris": ["` + own +
		`", "https://example.com/agents/callback", "http://localhost:8787/callback"]}`).Is(201).Field("client_id")}
	person.Get(cursor.Address("redirect_uri", own)).Is(200, "cursor://anysphere.cursor-mcp")
	equal(t, person.Get(cursor.Address("redirect_uri", own, "code_challenge", "")).Returned().Get("error"), "invalid_request")
	cursor.Exchange(cursor.Code(person, "redirect_uri", own), "redirect_uri", own).Is(200)

	for _, uri := range []string{
		"javascript:alert(1)", "JavaScript://x/%0aalert(1)", "data:text/html,x", "file:///tmp/x", "http://example.com/back",
		"https://example.com/back#x", "https://a@example.com/", "/back", "https://example.com/a b", "",
	} {
		register(`{"redirect_uris": ["https://example.com/good", "`+uri+`"]}`).Refuses(400, "invalid_redirect_uri")
	}
	register(`{}`).Refuses(400, "invalid_redirect_uri")
	register(`{"redirect_uris": "https://example.com/"}`).Refuses(400, "invalid_client_metadata")
	register(`{"redirect_uris": ["https://example.com/"], "client_name": "a\u0000"}`).Refuses(400, "invalid_client_metadata")
	register(`{"client_name": "`+strings.Repeat("x", 70_000)+`"}`).Is(413, "64 KiB")

	register(`{"redirect_uris": ["http://127.0.0.1:33418/"], "token_endpoint_auth_method": "none", "grant_types":
		["authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:device_code"]}`).
		Is(201).Gives("grant_types", `["authorization_code","refresh_token"]`, "client_secret", "")

	made := register(`{"redirect_uris": ["` + accounttest.Redirect + `"], "token_endpoint_auth_method": "client_secret_post"}`).Is(201)
	confidential, secret := accounttest.Client{Visitor: v, ID: made.Field("client_id")}, made.Field("client_secret")
	code := confidential.Code(person)
	confidential.Exchange(code).Refuses(401, "invalid_client")
	tokens := confidential.Exchange(code, "client_secret", secret).Is(200)
	confidential.Refresh(tokens, "client_secret", "wrong").Refuses(401, "invalid_client")
	confidential.Credentials(secret).Refuses(400, "unauthorized_client")

	s.Kill()
	restarted := s.another()
	confidential.Visitor = restarted.visitor()
	confidential.Refresh(tokens, "client_secret", secret).Is(200)
	confidential.Code(restarted.person(owner))
}

func TestOAuthRedirectsMatchExactlyButForLoopbackPorts(t *testing.T) {
	s := newStudio(t)
	person, client := s.person(owner), s.client()
	client.ID = client.Send("POST", "/oauth/register", `{"redirect_uris":
		["http://localhost/callback", "http://127.0.0.1:1/a", "http://[::1]/b", "https://example.com/back?x=1"]}`).Is(201).Field("client_id")
	for _, uri := range []string{
		"http://localhost:51212/callback", "http://127.0.0.1:2/a", "http://127.0.0.1/a", "http://[::1]:3/b", "https://example.com/back?x=1",
	} {
		sent := s.person(owner).Consent(client.Address("redirect_uri", uri))
		equal(t, sent.Header.Get("Location")[:len(uri)], uri)
		client.Exchange(sent.Returned().Get("code"), "redirect_uri", uri).Is(200)
	}
	for _, uri := range []string{
		"http://localhost:51212/callback/", "http://localhost/callback?x=1", "http://127.0.0.1/callback", "https://localhost/callback",
		"http://localhost.example.com/callback", "http://localhost:1@example.com/callback", "http://localhost/x/../callback",
		"https://example.com:8443/back?x=1", "https://example.com/back", "",
	} {
		person.Get(client.Address("redirect_uri", uri)).Is(400, "redirect_uri").Has("Location", "")
		person.Consent(client.Address("redirect_uri", uri)).Is(400).Has("Location", "")
	}
	person.Get(client.Address("client_id", "unknown\x00")).Is(400, "invalid_client").Has("Location", "")
	// Anyone can register a web address, so an error must not bounce a passer-by to it.
	s.visitor().Get(client.Address("redirect_uri", "https://example.com/back?x=1", "response_type", "token")).Is(400).Has("Location", "")
}

func TestOAuthCodes(t *testing.T) {
	s := newStudio(t)
	person, client := s.person(owner), s.client()
	for _, c := range [][3]string{
		{"code_challenge", "", "invalid_request"}, {"code_challenge_method", "plain", "invalid_request"},
		{"code_challenge_method", "", "invalid_request"}, {"response_type", "token", "unsupported_response_type"},
	} {
		returned := person.Consent(client.Address(c[0], c[1])).Returned()
		equal(t, returned.Get("error")+returned.Get("code"), c[2])
	}
	client.Exchange(client.Code(person), "code_verifier", "").Refuses(400, "invalid_request")
	client.Exchange(client.Code(person), "code_verifier", strings.Repeat("w", 43)).Refuses(400, "invalid_grant")
	client.Exchange(client.Code(person), "redirect_uri", "http://localhost:1/callback").Refuses(400, "invalid_grant")
	client.Exchange(client.Code(person, "redirect_uri", ""), "redirect_uri", "").Is(200)
	client.Exchange("", "grant_type", "password", "username", owner, "password", password).Refuses(400, "unsupported_grant_type")

	code := client.Code(person)
	s.client().Exchange(code).Refuses(400, "invalid_grant")
	tokens := client.Exchange(code).Is(200).Has("Cache-Control", "no-store")
	s.client().Refresh(tokens).Refuses(400, "invalid_grant")
	client.Refresh(tokens, "refresh_token", tokens.Field("access_token")).Refuses(400, "invalid_grant")
	s.expect("Unauthorized", code, tokens.Field("refresh_token"))
	s.expect("write", tokens.Field("access_token"))
	client.Exchange(code).Refuses(400, "invalid_grant")
	s.expect("Unauthorized", tokens.Field("access_token"))
}

func TestOAuthResources(t *testing.T) {
	s := newStudio(t)
	person, client := s.person(owner), s.client()
	for _, own := range []string{
		s.URL, s.URL + "/", s.URL + "/mcp/", s.URL + "/mcp?profile=tasks", s.URL + "/mcp/project-apps", strings.Replace(s.URL, "127.0.0.1", "LOCALHOST", 1),
	} {
		s.expect("write", client.Exchange(client.Code(person, "resource", own), "resource", s.URL+"/mcp").Is(200).Field("access_token"))
	}
	tokens := client.Connect(person)
	for _, foreign := range []string{"https://example.com/mcp", s.URL + "/other", "http://127.0.0.1:1/mcp", s.URL + "@example.com", "mcp"} {
		equal(t, person.Get(client.Address("resource", foreign)).Returned().Get("error"), "invalid_target")
		client.Exchange(client.Code(person), "resource", foreign).Refuses(400, "invalid_target")
		client.Refresh(tokens, "resource", foreign).Refuses(400, "invalid_target")
	}
}

func TestOAuthFromTwoProcessesAtOnce(t *testing.T) {
	s := newStudio(t)
	person, here := s.person(owner), s.client()
	there := accounttest.Client{Visitor: s.another().visitor(), ID: here.ID}
	together := func(send func(accounttest.Client) accounttest.Answer) (a, b accounttest.Answer) {
		var both sync.WaitGroup
		both.Go(func() { a = send(here) })
		both.Go(func() { b = send(there) })
		both.Wait()
		return a, b
	}
	tokens := here.Connect(person)
	for range 5 {
		a, b := together(func(c accounttest.Client) accounttest.Answer { return c.Refresh(tokens) })
		s.expect("write", a.Is(200).Field("access_token"), b.Is(200).Field("access_token"))
		here.Refresh(a).Is(200)
		tokens = b

		code := here.Code(person)
		a, b = together(func(c accounttest.Client) accounttest.Answer { return c.Exchange(code) })
		equal(t, [2]int{min(a.Status, b.Status), max(a.Status, b.Status)}, [2]int{200, 400})
	}
}

func TestOAuthConsent(t *testing.T) {
	s := newStudio(t)
	s.Run("workspace", "create", "second")
	s.Run("workspace", "create", "foreign", "--owner", "other@example.com")
	person, client := s.visitor(), s.client()
	for asked, granted := range map[string]string{"": "*", "offline_access foo": "*", "foo tasks:read tasks:write": "tasks:write", "*:read *": "*"} {
		client.Connect(s.person(owner), "scope", asked).Gives("scope", granted)
	}

	address := client.Address("redirect_uri", "http://localhost:51212/callback")
	next := person.Get(address).Returned().Get("next")
	person.Post("/login", form("email", owner, "password", password, "next", next)).Has("Location", address)
	page := person.Get(address).Is(200, "Test client", "<strong>localhost:51212</strong>", `value="second"`, "Read only")
	policy := page.Header.Get("Content-Security-Policy")
	equal(t, strings.Contains(policy, "frame-ancestors 'none'") && !strings.Contains(policy, "form-action"), true)
	equal(t, strings.Contains(page.Body, "foreign"), false)

	denied := person.Consent(address, "decision", "deny").Returned()
	equal(t, [4]string{denied.Get("error"), denied.Get("code"), denied.Get("iss"), denied.Get("state")}, [4]string{"access_denied", "", s.URL, "a b&c"})
	person.Consent(address, "workspace", "foreign").Is(404).Has("Location", "")
	allowed := person.Consent(client.Address(), "workspace", "second", "access", "read").Returned()
	equal(t, [2]string{allowed.Get("iss"), allowed.Get("state")}, [2]string{s.URL, "a b&c"})
	tokens := client.Exchange(allowed.Get("code")).Gives("scope", "*:read")
	s.bearer(tokens).REST("GET", "/me", nil).Want("workspace.slug", "second").Want("canWrite", false)
	s.expectStepUp(tokens.Field("access_token"), "*:read tasks:write")
}

// expectStepUp checks that an OAuth token's write is answered with the scopes to ask for, on every surface.
func (s studio) expectStepUp(token, scopes string) {
	s.test.Helper()
	const task = `{"title": "Probe"}`
	for _, answer := range []testbed.Answer{
		s.As(token).REST("POST", "/tasks", task),
		s.As(token).RPC("tools/call", `{"name": "project_apps_create_task", "arguments": `+task+`}`),
		s.As(token).RPC("tools/call", `{"name": "api_call", "arguments": {"method": "POST", "path": "/api/v1/tasks", "body": `+task+`}}`),
	} {
		answer.Refused("Forbidden", "Authorize the client again")
		equal(s.test, answer.Status, http.StatusForbidden)
		find(s.test, `^Bearer resource_metadata=".+", scope="`+regexp.QuoteMeta(scopes)+`", error="insufficient_scope"$`, answer.Header.Get("WWW-Authenticate"))
	}
}

func TestAClientStepsUpToTheScopesThatItIsTold(t *testing.T) {
	s := newStudio(t)
	person, client := s.person(owner), s.client()
	s.expectStepUp(client.Connect(person, "scope", "tasks:read canon:read").Field("access_token"), "canon:read tasks:write")
	s.expect("write", client.Connect(person, "scope", "canon:read tasks:write").Field("access_token"))

	// No scope would help a viewer, and a key cannot ask for one.
	s.add("vi@example.com", "viewer")
	s.expect("WriteRequiresEditorRole", client.Connect(s.person("vi@example.com"), "scope", "*:read").Field("access_token"))
	s.expect("Forbidden", s.key("--scopes", "*:read"))
}

func TestAClientOnTheServersOwnHostNeverGetsTheSession(t *testing.T) {
	s := newStudio(t)
	client := s.client()
	client.ID = client.Send("POST", "/oauth/register", `{"redirect_uris": ["http://127.0.0.1/back"]}`).Field("client_id")
	for decision, field := range map[string]string{"allow": "code", "deny": "error"} {
		person := s.visitor()
		cookie := find(t, `^[^;]+`, person.Post("/login", form("email", owner, "password", password)).Header.Get("Set-Cookie"))[0]
		equal(t, person.Consent(client.Address("redirect_uri", ""), "decision", decision).Returned().Has(field), true)
		s.visitor().Get("/logout", "Cookie", cookie).Is(303)
	}
}

func TestEndingGrants(t *testing.T) {
	s := newStudio(t)
	s.add("vi@example.com", "viewer")
	person, client := s.person("vi@example.com"), s.client()
	viewer := s.As(s.login("vi@example.com", password).Get("token").String())
	first, second := client.Connect(person), client.Connect(person, "scope", "*:read")
	viewer.REST("GET", "/grants", nil).Want("items.#.id", []int{2, 1}).Want("items.0.clientName", "Test client")
	s.REST("GET", "/grants", nil).Want("items", []int{})
	s.REST("DELETE", "/grants/1", nil).Refused("NotFound")
	s.bearer(second).REST("DELETE", "/grants/1", nil).Refused("Forbidden")
	viewer.REST("DELETE", "/grants/1", nil).OK()
	s.expect("Unauthorized", first.Field("access_token"))
	client.Refresh(first).Refuses(400, "invalid_grant")

	revoke := func(by accounttest.Client, token string) {
		by.Post("/oauth/revoke", form("client_id", by.ID, "token", token)).Is(200)
	}
	revoke(client, "unknown")
	revoke(s.client(), second.Field("refresh_token"))
	revoke(s.client(), second.Field("access_token"))
	s.bearer(second).REST("GET", "/me", nil).OK()
	revoke(client, second.Field("access_token"))
	s.expect("Unauthorized", second.Field("access_token"))
	third := client.Refresh(second).Is(200)
	revoke(client, third.Field("refresh_token"))
	s.expect("Unauthorized", third.Field("access_token"))
	viewer.REST("GET", "/grants", nil).Want("items", []int{})
}

func TestClientCredentialsWithTheGoLibrary(t *testing.T) {
	s := newStudio(t)
	made := s.integration(s.REST("POST", "/integrations", `{"name": "Job", "scopes": ["tasks:write"]}`))
	for _, style := range []oauth2.AuthStyle{oauth2.AuthStyleInHeader, oauth2.AuthStyleInParams} {
		config := clientcredentials.Config{ClientID: made.ID, ClientSecret: made.secret, TokenURL: s.URL + "/oauth/token", AuthStyle: style}
		v := s.visitor()
		v.HTTP = config.Client(t.Context())
		v.Send("POST", "/api/v1/tasks", `{"title": "By a job"}`).Is(201)
		v.Get("/api/v1/products").Is(403)
		config.ClientSecret = made.key
		if _, err := config.Token(t.Context()); err == nil || !strings.Contains(err.Error(), "invalid_client") {
			t.Errorf("a wrong secret gave %v", err)
		}
	}
	token := made.token()
	made.Post("/oauth/revoke", form("client_id", made.ID, "client_secret", made.secret, "token", token)).Is(200)
	s.expect("Unauthorized", token)
}

func TestBehindATLSProxy(t *testing.T) {
	const public = "https://example.com"
	s := newStudio(t, "--public-url", public+"/", "--trusted-proxies", "127.0.0.1")
	find(t, public+"/welcome", s.Output())
	upstream, err := url.Parse(s.URL)
	if err != nil {
		t.Fatal(err)
	}
	for _, keepsHost := range []bool{true, false} {
		proxy := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(upstream)
			r.SetXForwarded()
			r.Out.Header.Set("X-Forwarded-Host", "ignored.example.com")
			if keepsHost {
				r.Out.Host = r.In.Host
			}
		}})
		t.Cleanup(proxy.Close)
		// Whatever the URL says, every connection goes to the local proxy.
		transport := proxy.Client().Transport.(*http.Transport)
		transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, proxy.Listener.Addr().String())
		}
		v := accounttest.NewVisitor(t, public)
		v.HTTP.Transport = transport
		discover(t, v)
		find(t, "^__Host-.*; Secure", v.Post("/login", form("email", owner, "password", password), "Origin", public).Is(303).Header.Get("Set-Cookie"))
		client := accounttest.Register(v)
		returned := v.Consent(client.Address("resource", public+"/mcp")).Returned()
		equal(t, returned.Get("iss"), public)
		token := client.Exchange(returned.Get("code")).Field("access_token")
		v.Send("POST", "/mcp", ping, "Authorization", "Bearer "+token, "Origin", public).Is(200, `"result"`)
	}
	find(t, "^"+public+"/welcome", s.REST("POST", "/invitations", `{"email": "new@example.com", "role": "viewer"}`).Get("url").String())
}

func TestAllowedBrowserOrigin(t *testing.T) {
	const allowed = "https://app.example.com"
	v := newStudio(t, "--allowed-origins", allowed).visitor()
	for _, path := range []string{"/mcp", "/api/v1/tasks", "/oauth/token", "/oauth/register", "/.well-known/oauth-protected-resource/mcp"} {
		v.Send("OPTIONS", path, "", "Origin", allowed, "Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "authorization").
			Is(204).Has("Access-Control-Allow-Origin", allowed).Has("Access-Control-Allow-Headers", "authorization")
		v.Send("OPTIONS", path, "", "Origin", "https://example.com").Has("Access-Control-Allow-Origin", "")
	}
	refused := v.Send("POST", "/mcp", ping, "Origin", allowed).Is(401).Has("Access-Control-Allow-Origin", allowed)
	find(t, "WWW-Authenticate", refused.Has("Access-Control-Allow-Credentials", "").Header.Get("Access-Control-Expose-Headers"))
	v.Send("POST", "/mcp", ping, "Origin", "https://example.com").Is(403, "--allowed-origins")
}
