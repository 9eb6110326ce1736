package oauth

import (
	"cmp"
	"database/sql"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-oauth2/oauth2/v4"

	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/auth/signin"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// caller is a client that has authenticated.
type caller struct {
	clientID      string
	integrationID int64
	// integration is nil for a client that acts by a person's consent.
	integration *access.Principal
}

// authenticate reads the client's credentials from the Authorization header or else from the form.
func (s *Server) authenticate(conn *store.Conn, r *http.Request) (c caller, err error) {
	secret := r.PostForm.Get("client_secret")
	c.clientID = r.PostForm.Get("client_id")
	if user, password, basic := r.BasicAuth(); basic {
		// Text that cannot be decoded becomes empty, and matches no client.
		c.clientID, _ = url.QueryUnescape(user)
		secret, _ = url.QueryUnescape(password)
	}
	if isDocument(c.clientID) {
		return c, nil
	}
	if c.integrationID, c.integration, err = account.IntegrationClient(conn, c.clientID, secret); err != nil || c.integration != nil {
		return c, err
	}
	registered, err := s.registeredClient(conn, c.clientID)
	if err == nil && registered.SecretHash != "" && !account.Matches(secret, registered.SecretHash) {
		err = unknownClient()
	}
	return c, err
}

// actor is who history names for what a request does: the integration, or the person who made the token's grant.
// The error is sql.ErrNoRows when the token is not one of this client's.
func (c caller) actor(conn *store.Conn, token string) (*access.Principal, error) {
	if c.integration != nil {
		return c.integration, nil
	}
	g, err := account.One[Grant](grantOfToken(conn, token, c.clientID), sql.ErrNoRows)
	if err != nil {
		return nil, err
	}
	return account.Delegate(conn, g.MemberID, g.ID, g.ClientName)
}

// transact runs work in the workspace that a client's token belongs to, and reports whether there is one.
// A refusal from work is returned but undoes nothing: a code that was tried stays used, and a grant that was abused stays ended.
func (s *Server) transact(r *http.Request, token string, work func(*tokenStore, caller) error) (found bool, err error) {
	var actor *access.Principal
	err = s.db.Read(r.Context(), func(conn *store.Conn) error {
		c, err := s.authenticate(conn, r)
		if err == nil {
			actor, err = c.actor(conn, token)
		}
		return err
	})
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	var refused error
	err = s.accounts.Write(r.Context(), actor, func(tx *operation.Tx) error {
		// Again, as an integration may have been regenerated since.
		c, err := s.authenticate(tx.SQL(), r)
		if err == nil {
			err = work(&tokenStore{tx: tx, clientID: c.clientID, integrationID: c.integrationID}, c)
		}
		if asRefusal(err) != nil {
			refused, err = err, nil
		}
		return err
	})
	if err != nil {
		return true, err
	}
	return true, refused
}

func (s *Server) token(w http.ResponseWriter, r *http.Request) (int, any, error) {
	if err := signin.ParseForm(w, r); err != nil {
		return 0, nil, err
	}
	// Secrets in a URL end up in logs, so only the body counts.
	r.Form = r.PostForm
	grantType := oauth2.GrantType(r.Form.Get("grant_type"))
	presented, err := presentedToken(grantType, r.Form)
	if err == nil {
		err = s.checkResources(r)
	}
	if err != nil {
		return 0, nil, err
	}
	var answer object
	found, err := s.transact(r, presented, func(v *tokenStore, c caller) (err error) {
		answer, err = s.exchange(r, v, c, grantType, presented)
		return err
	})
	if err == nil && !found {
		err = invalidGrant()
		if grantType == oauth2.ClientCredentials {
			err = refuse("unauthorized_client", "Only an integration can use client_credentials.")
		}
	}
	return http.StatusOK, answer, err
}

func presentedToken(grantType oauth2.GrantType, form url.Values) (string, error) {
	var needed []string
	switch grantType {
	case oauth2.ClientCredentials:
		return "", nil
	case oauth2.AuthorizationCode:
		needed = []string{"code", "code_verifier"}
	case oauth2.Refreshing:
		needed = []string{"refresh_token"}
	case "":
		needed = []string{"grant_type"}
	default:
		return "", refuse("unsupported_grant_type", "The grant types are authorization_code, refresh_token and client_credentials.")
	}
	for _, name := range needed {
		if form.Get(name) == "" {
			return "", refuse("invalid_request", "The URL-encoded body has no "+name+".")
		}
	}
	return form.Get(needed[0]), nil
}

func invalidGrant() error {
	return refuse("invalid_grant", "The code or refresh token is wrong, used, expired or revoked, or is another client's.")
}

func (s *Server) exchange(r *http.Request, v *tokenStore, c caller, grantType oauth2.GrantType, presented string) (object, error) {
	request := &oauth2.TokenGenerateRequest{ClientID: c.clientID, Request: r}
	var bound access.Scopes
	switch {
	case c.integration != nil && grantType == oauth2.ClientCredentials:
		bound = c.integration.Scopes
	case c.integration != nil:
		return nil, refuse("unauthorized_client", "An integration uses only client_credentials.")
	default:
		if err := v.load(presented); err != nil {
			return nil, err
		}
		bound = access.Scopes(v.grant.Scopes)
		request.Code, request.Refresh, request.CodeVerifier = presented, presented, r.Form.Get("code_verifier")
		// OAuth 2.1 lets a client leave the redirect out here, as PKCE does that check's work.
		request.RedirectURI = cmp.Or(r.Form.Get("redirect_uri"), v.presented.RedirectURI)
	}
	scopes, err := s.parseScopes(r.Form.Get("scope"), bound)
	if err != nil {
		return nil, err
	}
	request.Scope = strings.Join(scopes, " ")
	library := v.server()
	issued, err := library.GetAccessToken(r.Context(), grantType, request)
	if err != nil {
		return nil, err
	}
	return library.GetTokenData(issued), nil
}

// revoke answers alike whether or not the token was real, as RFC 7009 asks.
func (s *Server) revoke(w http.ResponseWriter, r *http.Request) (int, any, error) {
	if err := signin.ParseForm(w, r); err != nil {
		return 0, nil, err
	}
	token := r.PostForm.Get("token")
	if token == "" {
		return 0, nil, refuse("invalid_request", "The URL-encoded body has no token.")
	}
	_, err := s.transact(r, token, func(v *tokenStore, c caller) error {
		if c.integration != nil || strings.HasPrefix(token, account.AccessTokenMark) {
			return v.RemoveByAccess(r.Context(), token)
		}
		if err := v.load(token); err != nil {
			return err
		}
		return endGrant(v.tx, v.grant, history.Delete)
	})
	if known := asRefusal(err); known != nil && known.Code == "invalid_grant" {
		err = nil
	}
	return http.StatusOK, object{}, err
}
