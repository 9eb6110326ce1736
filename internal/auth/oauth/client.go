package oauth

import (
	"cmp"
	"database/sql"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-oauth2/oauth2/v4"

	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/auth/gate"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

const (
	mostRedirects = 20
	longestURL    = 2000
)

// client is a program that asks for tokens.
type client struct {
	id         string
	name       string
	redirects  []string
	secretHash string // empty for a public client
}

// metadata is how a client describes itself, when it registers or in its document.
type metadata struct {
	ClientID     string             `json:"client_id"`
	Name         string             `json:"client_name"`
	RedirectURIs []string           `json:"redirect_uris"`
	GrantTypes   []oauth2.GrantType `json:"grant_types"`
	AuthMethod   string             `json:"token_endpoint_auth_method"`
	AuthMethods  []string           `json:"token_endpoint_auth_methods_supported"`
}

func (m metadata) check() error {
	switch {
	case len(m.RedirectURIs) == 0 || len(m.RedirectURIs) > mostRedirects:
		return refuse("invalid_redirect_uri", "Give 1 to 20 redirect_uris.")
	case m.Name != "" && !account.IsLabel(m.Name):
		return refuse("invalid_client_metadata", "client_name is one line of up to 200 characters.")
	case len(m.GrantTypes) > 0 && !slices.Contains(m.GrantTypes, oauth2.AuthorizationCode):
		return refuse("invalid_client_metadata", "grant_types must include authorization_code. For client_credentials, create an integration.")
	}
	for _, uri := range m.RedirectURIs {
		if !isRedirect(uri) {
			return refuse("invalid_redirect_uri", fault.Quote(uri)+
				" cannot be a redirect. Use https, http on a loopback address, or the app's own scheme, with no fragment.")
		}
	}
	return nil
}

func (s *Server) register(w http.ResponseWriter, r *http.Request) (int, any, error) {
	m, err := readMetadata(http.MaxBytesReader(w, r.Body, largestMetadata))
	if err != nil {
		return 0, nil, err
	}
	c := client{id: "cac_" + account.NewSecret(), name: cmp.Or(m.Name, "Unnamed client")}
	answer := object{
		"client_id": c.id, "client_id_issued_at": s.accounts.Now().Unix(), "client_name": c.name, "redirect_uris": m.RedirectURIs,
		"grant_types": []oauth2.GrantType{oauth2.AuthorizationCode, oauth2.Refreshing}, "response_types": []string{"code"},
		"token_endpoint_auth_method": publicMethod,
	}
	if m.AuthMethod != publicMethod && slices.Contains(authMethods, m.AuthMethod) {
		secret := "cas_" + account.NewSecret()
		c.secretHash = account.Digest(secret)
		answer["token_endpoint_auth_method"], answer["client_secret"], answer["client_secret_expires_at"] = m.AuthMethod, secret, 0
	}
	return http.StatusCreated, answer, s.db.Write(r.Context(), 0, func(conn *store.Conn) error {
		_, err := conn.Exec("INSERT INTO oauth_clients (client_id, name, redirect_uris, secret_hash, created_at) VALUES (?, ?, ?, ?, ?)",
			c.id, c.name, strings.Join(m.RedirectURIs, " "), c.secretHash, record.TimeOf(s.accounts.Now()))
		return err
	})
}

func unknownClient() error {
	return refuse("invalid_client", "The client is not known here, or its secret is wrong.")
}

func registeredClient(conn *store.Conn, id string) (client, error) {
	c := client{id: id}
	if !isPlain(id) {
		return c, unknownClient()
	}
	var redirects string
	err := conn.Row("SELECT name, redirect_uris, secret_hash FROM oauth_clients WHERE client_id = ?", id).Scan(&c.name, &redirects, &c.secretHash)
	if errors.Is(err, sql.ErrNoRows) {
		return c, unknownClient()
	}
	c.redirects = strings.Fields(redirects)
	return c, err
}

// isPlain reports whether text is short printable ASCII without spaces, as URLs and identifiers are.
func isPlain(text string) bool {
	return len(text) <= longestURL && !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' || r == '\\' })
}

// browserSchemes make a browser run, read or fetch something instead of handing the address to an app.
var browserSchemes = []string{"javascript", "vbscript", "data", "file", "blob", "about", "filesystem", "view-source", "ftp", "ws", "wss"}

func isRedirect(uri string) bool {
	u, err := url.Parse(uri)
	if err != nil || !isPlain(uri) || u.Scheme == "" || u.User != nil || strings.Contains(uri, "#") {
		return false
	}
	switch u.Scheme {
	case "https":
		return u.Hostname() != ""
	case "http":
		return gate.IsLoopback(u.Hostname())
	}
	return !slices.Contains(browserSchemes, u.Scheme)
}

// redirectFor checks the address that a request wants the answer at. A client with only one may leave it out.
func (c client) redirectFor(asked string) (string, error) {
	if asked == "" && len(c.redirects) == 1 {
		return c.redirects[0], nil
	}
	same := func(registered string) bool { return withoutLoopbackPort(registered) == withoutLoopbackPort(asked) }
	if !isRedirect(asked) || !slices.ContainsFunc(c.redirects, same) {
		return "", refuse("invalid_request", "The redirect_uri is not one that the client registered.")
	}
	return asked, nil
}

// withoutLoopbackPort drops the port that a native app picks anew each time, and changes nothing else.
func withoutLoopbackPort(uri string) string {
	u, err := url.Parse(uri)
	if err != nil || u.Port() == "" || !gate.IsLoopback(u.Hostname()) {
		return uri
	}
	return strings.Replace(uri, u.Host, strings.TrimSuffix(u.Host, ":"+u.Port()), 1)
}
