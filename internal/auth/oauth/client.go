package oauth

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-oauth2/oauth2/v4"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/auth/gate"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

const (
	mostRedirects = 20
	longestURL    = 2000
	// unusedLifetime is how long a registration lasts if nobody allows it access. Anyone can make one.
	unusedLifetime = 7 * 24 * time.Hour
)

// client is a program that asks for tokens. One that is described by a metadata document is not stored.
type client struct {
	ClientID   string `gorm:"primaryKey"`
	Name       string
	Redirects  account.Words `gorm:"column:redirect_uris"`
	SecretHash string        // empty for a public client
	CreatedAt  record.Time
	// Allowed says that a person has given it access at some time.
	Allowed bool
}

func (client) TableName() string { return "oauth_clients" }

// expiredClients is the condition that a registration was never used in its time.
func expiredClients(now time.Time) clause.Expr {
	return gorm.Expr("(NOT allowed AND created_at <= ?)", record.TimeOf(now.Add(-unusedLifetime)))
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
	now := s.accounts.Now()
	c := client{ClientID: "cac_" + account.NewSecret(), Name: cmp.Or(m.Name, "Unnamed client"), Redirects: m.RedirectURIs, CreatedAt: record.TimeOf(now)}
	answer := object{
		"client_id": c.ClientID, "client_id_issued_at": now.Unix(), "client_name": c.Name, "redirect_uris": m.RedirectURIs,
		"grant_types": []oauth2.GrantType{oauth2.AuthorizationCode, oauth2.Refreshing}, "response_types": []string{"code"},
		"token_endpoint_auth_method": publicMethod,
	}
	if m.AuthMethod != publicMethod && slices.Contains(authMethods, m.AuthMethod) {
		secret := "cas_" + account.NewSecret()
		c.SecretHash = account.Digest(secret)
		answer["token_endpoint_auth_method"], answer["client_secret"], answer["client_secret_expires_at"] = m.AuthMethod, secret, 0
	}
	return http.StatusCreated, answer, s.db.Write(r.Context(), 0, func(conn *store.Conn) error {
		if err := conn.ORM().Where(expiredClients(now)).Delete(&client{}).Error; err != nil {
			return err
		}
		return conn.Create(&c)
	})
}

func unknownClient() error {
	return refuse("invalid_client", "The client is not known here, or its secret is wrong.")
}

func (s *Server) registeredClient(conn *store.Conn, id string) (client, error) {
	if !isPlain(id) {
		return client{}, unknownClient()
	}
	return account.One[client](conn.ORM().Where("client_id = ? AND NOT ?", id, expiredClients(s.accounts.Now())), unknownClient())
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
	if asked == "" && len(c.Redirects) == 1 {
		return c.Redirects[0], nil
	}
	same := func(registered string) bool { return withoutLoopbackPort(registered) == withoutLoopbackPort(asked) }
	if !isRedirect(asked) || !slices.ContainsFunc(c.Redirects, same) {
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
