package accounttest

import (
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/url"
)

// Redirect is where a test client wants its answers. Nothing is ever sent there.
const Redirect = "http://localhost/callback"

const verifier = "a-verifier-of-forty-three-characters-or-more"

// Client is a public OAuth client. Its methods take changes to their parameters, as With does.
type Client struct {
	*Visitor
	ID string
}

// Register makes a client by dynamic registration.
func Register(v *Visitor) Client {
	v.t.Helper()
	answer := v.Send(http.MethodPost, "/oauth/register",
		`{"client_name": "Test client", "redirect_uris": ["`+Redirect+`"], "token_endpoint_auth_method": "none"}`)
	return Client{v, answer.Is(http.StatusCreated).Field("client_id")}
}

// Address is where the client sends a person.
func (c Client) Address(changes ...string) string {
	challenge := sha256.Sum256([]byte(verifier))
	return "/oauth/authorize?" + With(Form("client_id", c.ID, "redirect_uri", Redirect, "response_type", "code", "state", "a b&c",
		"code_challenge", base64.RawURLEncoding.EncodeToString(challenge[:]), "code_challenge_method", "S256"), changes...).Encode()
}

// Consent sends the consent form at an address, allowing all in the main workspace unless changed.
func (v *Visitor) Consent(address string, changes ...string) Answer {
	v.t.Helper()
	return v.Post(address, With(Form("csrf", v.CSRF(), "workspace", "main", "access", "write", "decision", "allow"), changes...))
}

// Code has a person allow a request.
func (c Client) Code(person *Visitor, changes ...string) string {
	c.t.Helper()
	returned := person.Consent(c.Address(changes...)).Returned()
	if returned.Get("code") == "" {
		c.t.Fatalf("no code in %v", returned)
	}
	return returned.Get("code")
}

// Exchange trades a code for tokens.
func (c Client) Exchange(code string, changes ...string) Answer {
	c.t.Helper()
	return c.token(Form("grant_type", "authorization_code", "code", code, "code_verifier", verifier, "redirect_uri", Redirect), changes)
}

// Connect goes through consent and the exchange.
func (c Client) Connect(person *Visitor, changes ...string) Answer {
	c.t.Helper()
	return c.Exchange(c.Code(person, changes...)).Is(http.StatusOK)
}

// Refresh trades the refresh token of an earlier answer.
func (c Client) Refresh(tokens Answer, changes ...string) Answer {
	c.t.Helper()
	return c.token(Form("grant_type", "refresh_token", "refresh_token", tokens.Field("refresh_token")), changes)
}

// Credentials asks for a token as an integration.
func (c Client) Credentials(secret string, changes ...string) Answer {
	c.t.Helper()
	return c.token(Form("grant_type", "client_credentials", "client_secret", secret), changes)
}

func (c Client) token(form url.Values, changes []string) Answer {
	c.t.Helper()
	form.Set("client_id", c.ID)
	return c.Post("/oauth/token", With(form, changes...))
}
