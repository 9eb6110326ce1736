// Package gate decides which HTTP requests get in: it reads their credentials and applies the rate limits
// and the rules on hosts and origins.
package gate

import (
	"crypto/sha256"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// ResourceMetadataPath is where OAuth clients learn how to sign in. An MCP path may follow it.
const ResourceMetadataPath = "/.well-known/oauth-protected-resource"

// Gate guards one server.
type Gate struct {
	accounts    *account.Service
	tokenHeader string
	mcpPaths    []string
	recent      *lru.Cache[[sha256.Size]byte, recentCaller]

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
	g.recent, _ = lru.New[[sha256.Size]byte, recentCaller](mostRecentCallers) // fails only for a size below one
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

// AdmitFor lets a request in if its caller may run an operation, and charges it to their credential.
//
// The caller may be a remembered one, which is good enough for the rate limit and for reading the body, and saves
// checking a credential twice. Whatever answers must confirm them: the engine does, and so does Challenge.
func (g *Gate) AdmitFor(w http.ResponseWriter, r *http.Request, op *schema.Operation) (*access.Principal, error) {
	p, err := g.admit(w, r, false)
	if err != nil || p.Permit(op) == nil {
		return p, err
	}
	// Their role may have been raised since they were remembered.
	if p, err = g.accounts.Confirm(r.Context(), p); err == nil {
		err = p.Permit(op)
	}
	_, err = g.Challenge(w, r, p, nil, err)
	return p, err
}

// admit finds the caller, who may be a remembered one, and charges their credential.
func (g *Gate) admit(w http.ResponseWriter, r *http.Request, anonymous bool) (*access.Principal, error) {
	p, err := g.identify(r, anonymous)
	if err != nil {
		_, err = g.Challenge(w, r, nil, nil, err)
		return nil, err
	}
	return p, g.Charge(w, p)
}

// Charge counts a request against its credential's rate limit. Admitting a request does it once.
func (g *Gate) Charge(w http.ResponseWriter, caller *access.Principal) error {
	return g.credentials.charge(w, caller.Credential, g.accounts.Now())
}

// recentCaller is a caller whose credential was checked a moment ago.
type recentCaller struct {
	principal *access.Principal
	until     time.Time
}

const (
	mostRecentCallers = 4096
	callerRemembered  = time.Second
)

func (g *Gate) identify(r *http.Request, anonymous bool) (p *access.Principal, err error) {
	token, sent := g.token(r)
	if !sent && !anonymous {
		return nil, fault.New(fault.Unauthorized, "The request carries no credential.",
			"Send a key (cak_…), JWT or OAuth access token as Authorization: Bearer, or in "+g.tokenHeader+".")
	}
	var digest [sha256.Size]byte // zero for the keyless caller
	if sent {
		digest = sha256.Sum256([]byte(token))
	}
	now := g.accounts.Now()
	if recent, known := g.recent.Peek(digest); known && now.Before(recent.until) {
		return recent.principal, nil
	}
	if sent {
		p, err = g.accounts.Authenticate(r.Context(), token)
	} else {
		p, err = g.accounts.Anonymous(r.Context(), g.anonymous)
	}
	if err == nil {
		g.recent.Add(digest, recentCaller{p, now.Add(callerRemembered)})
	}
	return p, err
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
