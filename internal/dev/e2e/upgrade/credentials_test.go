package upgrade_test

import (
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/oauth2"
)

const (
	editor   = "editor@example.com"
	password = "пароль that lasts"
	callback = "https://client.example.com/back"
)

// credentials has one of each kind that is stored.
type credentials struct {
	owner, otherWorkspace, narrow, service, revoked, accessToken key

	cookie, invitation, webhookPath, webhookSecret string
	clientCredentials, refresh                     url.Values
}

func (s *studio) makeKeys() {
	newKey := func(flags ...string) key { return key(s.run("", append([]string{"key", "create"}, flags...)...)) }
	s.owner = newKey("--name", "Ключ")
	s.run(password, "user", "add", editor, "--role", "editor", "--password-stdin")
	s.narrow = newKey("--name", "Narrow", "--user", editor, "--scopes", "tasks:write")
	s.service = newKey("--name", "Service", "--service")
	s.revoked = newKey("--name", "Revoked")
	s.run("", "key", "revoke", string(s.revoked))
	s.run("", "workspace", "create", "second", "--name", "Вторая", "--timezone", "Asia/Tokyo", "--currency", "JPY")
	s.otherWorkspace = newKey("--name", "Second", "--workspace", "second")
}

func (s *studio) makeOtherCredentials() {
	client := s.do(s.owner.post("/integrations", `{"name":"Nightly","scopes":["projects:read"]}`))
	s.clientCredentials = url.Values{"grant_type": {"client_credentials"}, "client_id": {client.get("clientId")}, "client_secret": {client.get("clientSecret")}}
	s.invitation = s.do(s.owner.post("/invitations", `{"email":"invited@example.com","role":"viewer"}`)).get("url")
	webhook := s.do(s.owner.post("/sources/shop/webhook-secret", ""))
	s.webhookPath, s.webhookSecret = webhook.get("url"), webhook.get("secret")
	signedIn := s.do(formRequest("/login", url.Values{"email": {editor}, "password": {password}}))
	s.cookie, _, _ = strings.Cut(signedIn.header.Get("Set-Cookie"), ";")
	s.grantAccess()
}

func (s *studio) grantAccess() {
	clientID := s.do(newRequest(http.MethodPost, "/oauth/register", `{"client_name":"Агент","redirect_uris":["`+callback+`"],`+
		`"token_endpoint_auth_method":"none","grant_types":["authorization_code","refresh_token"]}`, "Content-Type", "application/json")).get("client_id")
	verifier := oauth2.GenerateVerifier()
	config := oauth2.Config{ClientID: clientID, RedirectURL: callback, Endpoint: oauth2.Endpoint{AuthURL: "/oauth/authorize"}}
	consent := config.AuthCodeURL("state", oauth2.S256ChallengeOption(verifier))
	decision := hiddenInputs(s.do(newRequest(http.MethodGet, consent, "", "Cookie", s.cookie)))
	decision["decision"], decision["access"], decision["workspace"] = []string{"allow"}, []string{"write"}, []string{"main"}
	back, err := url.Parse(s.do(formRequest(consent, decision, "Cookie", s.cookie)).header.Get("Location"))
	must(s.t, err)
	tokens := s.do(formRequest("/oauth/token", url.Values{
		"grant_type": {"authorization_code"}, "client_id": {clientID}, "code": {back.Query().Get("code")}, "code_verifier": {verifier}, "redirect_uri": {callback},
	}))
	s.accessToken = key(tokens.get("access_token"))
	s.refresh = url.Values{"grant_type": {"refresh_token"}, "client_id": {clientID}, "refresh_token": {tokens.get("refresh_token")}}
}

func (s *studio) delivery(id, date string) request {
	sent := newRequest(http.MethodPost, s.webhookPath, `{"metrics":[{"mobileAppSlug":"ios","date":"`+date+`","installs":7}]}`, "Webhook-Id", id)
	sent.WebhookSecret = s.webhookSecret
	return sent
}

func (s *studio) useCredentials() {
	for name, k := range map[string]key{"owner's": s.owner, "second": s.otherWorkspace, "narrow": s.narrow, "service": s.service, "OAuth": s.accessToken} {
		s.stage = name + " credential"
		s.keepAnswer(k.get("/me"))
	}
	s.stage = "credentials"
	login := func(email string) request {
		return newRequest(http.MethodPost, "/api/v1/auth/login", `{"email":"`+email+`","password":"`+password+`"}`)
	}
	s.keepStatus(http.StatusUnauthorized, s.revoked.get("/me"))
	s.keepStatus(http.StatusCreated, s.narrow.post("/tasks", `{"title":"Allowed"}`))
	s.keepStatus(http.StatusForbidden, s.narrow.get("/products"))
	s.keepStatus(http.StatusForbidden, s.service.post("/tasks", `{"title":"Refused"}`))
	s.keepAnswer(s.accessToken.get("/grants"))
	s.keepStatus(http.StatusOK, formRequest("/oauth/token", s.refresh))
	s.keepStatus(http.StatusOK, formRequest("/oauth/token", s.clientCredentials))
	s.keepStatus(http.StatusOK, login(editor))
	s.keepStatus(http.StatusOK, newRequest(http.MethodGet, "/tasks", "", "Cookie", s.cookie))

	joining := hiddenInputs(s.do(newRequest(http.MethodGet, s.invitation, "")))
	joining.Set("password", password)
	s.keepStatus(http.StatusSeeOther, formRequest(s.invitation, joining))
	s.keepStatus(http.StatusOK, login("invited@example.com"))

	// The first delivery was reverted. It is remembered, so its row must not come back.
	repeated := s.delivery("first", "2025-01-17")
	s.keepStatus(repeated.send(s.t, s.url).status, repeated)
	s.keepAnswer(s.delivery("second", "2025-01-18"))
	s.keepAnswer(s.owner.get(allMetrics))
}
