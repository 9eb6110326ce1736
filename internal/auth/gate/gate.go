// Package gate decides which HTTP requests get in: it reads their credentials and applies the rate limits
// and the rules on hosts and origins.
package gate

import (
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
)

// ResourceMetadataPath is where OAuth clients learn how to sign in. An MCP path may follow it.
const ResourceMetadataPath = "/.well-known/oauth-protected-resource"

// Gate guards one server.
type Gate struct {
	accounts    *account.Service
	tokenHeader string
	mcpPaths    []string

	loopback    bool     // the server listens on this machine only
	public      *url.URL // nil without a public URL
	anonymous   access.Role
	origins     []string
	proxies     []netip.Prefix
	credentials *limiter
	buckets     map[Bucket]*limiter
}

// New checks the options and makes a Gate.
func New(accounts *account.Service, options Options) (*Gate, error) {
	name := accounts.Schema().Name
	g := &Gate{
		accounts: accounts, tokenHeader: http.CanonicalHeaderKey("X-" + name + "-Token"), mcpPaths: []string{"/mcp", "/mcp/" + name},
	}
	if err := g.configure(options); err != nil {
		return nil, err
	}
	g.setLimits(options.RateLimit)
	return g, nil
}

// MCPPaths lists the paths that serve MCP.
func (g *Gate) MCPPaths() []string { return g.mcpPaths }

// BaseURL is the server's origin: the public URL, or else the one that the request came to.
func (g *Gate) BaseURL(r *http.Request) string {
	if g.public != nil {
		return g.public.String()
	}
	return "http://" + r.Host
}

// AnonymousRole is the role of keyless MCP callers, or empty when there are none.
func (g *Gate) AnonymousRole() access.Role { return g.anonymous }

// Secure reports whether clients reach the server over HTTPS.
func (g *Gate) Secure() bool { return g.public != nil && g.public.Scheme == "https" }

// Admit authenticates a request and charges it to its credential. A request made inside the process
// for a caller who is already admitted passes as that caller.
func (g *Gate) Admit(w http.ResponseWriter, r *http.Request) (*access.Principal, error) {
	if p := access.From(r.Context()); p != nil {
		return p, nil
	}
	return g.admit(w, r, "", false)
}

// admit serves the resource at a path, which is empty for the REST API.
func (g *Gate) admit(w http.ResponseWriter, r *http.Request, resource string, anonymous bool) (*access.Principal, error) {
	token, sent := g.token(r)
	p, err := g.identify(r.Context(), token, sent, anonymous)
	if fault.Is(err, fault.Unauthorized) {
		challenge := `Bearer resource_metadata="` + g.BaseURL(r) + ResourceMetadataPath + resource + `"`
		if sent {
			challenge += `, error="invalid_token"`
		}
		w.Header().Set("WWW-Authenticate", challenge)
	}
	if err != nil {
		return nil, err
	}
	if err := g.credentials.charge(w, p.Credential, g.accounts.Now()); err != nil {
		return nil, err
	}
	return p, nil
}

func (g *Gate) identify(ctx context.Context, token string, sent, anonymous bool) (*access.Principal, error) {
	switch {
	case sent:
		return g.accounts.Authenticate(ctx, token)
	case anonymous:
		return g.accounts.Anonymous(ctx, g.anonymous)
	}
	return nil, fault.New(fault.Unauthorized, "The request carries no credential.",
		"Send a key (cak_…), JWT or OAuth access token as Authorization: Bearer, or in "+g.tokenHeader+".")
}

// token prefers the product's own header, because a proxy in front may use Authorization for itself.
func (g *Gate) token(r *http.Request) (token string, sent bool) {
	own, authorization := r.Header[g.tokenHeader], r.Header["Authorization"]
	if len(own) > 0 && own[0] != "" {
		return own[0], true
	}
	if len(authorization) > 0 {
		if scheme, rest, _ := strings.Cut(authorization[0], " "); strings.EqualFold(scheme, "Bearer") {
			token = strings.TrimSpace(rest)
		}
	}
	return token, len(own)+len(authorization) > 0
}
