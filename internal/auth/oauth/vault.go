package oauth

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"github.com/go-oauth2/oauth2/v4"
	"github.com/go-oauth2/oauth2/v4/manage"
	"github.com/go-oauth2/oauth2/v4/models"
	"github.com/go-oauth2/oauth2/v4/server"

	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/engine/record"
)

const (
	codeLifetime    = 10 * time.Minute
	accessLifetime  = time.Hour
	refreshLifetime = 90 * 24 * time.Hour
	// refreshGrace is how long a used refresh token still works, for a client whose processes refresh together.
	refreshGrace = time.Minute

	codeMark    = "cao_"
	refreshMark = "car_"
)

// protocol turns off what OAuth 2.1 removed: the implicit and password grants, and plain PKCE.
var protocol = &server.Config{
	TokenType:                   "Bearer",
	AllowedResponseTypes:        []oauth2.ResponseType{oauth2.Code},
	AllowedGrantTypes:           grantTypes,
	AllowedCodeChallengeMethods: []oauth2.CodeChallengeMethod{oauth2.CodeChallengeS256},
	ForcePKCE:                   true,
}

// vault is go-oauth2's storage for one authenticated client's request. It works inside one transaction,
// which is what makes a code single-use across processes.
type vault struct {
	tx            *account.Tx
	now           time.Time
	clientID      string
	integrationID int64

	grant Grant
	// presented is the code or refresh token that the client sent, and usedAt its first use.
	presented models.Token
	usedAt    record.Time
}

func (v *vault) server() *server.Server {
	manager := manage.NewManager()
	manager.MapClientStorage(v)
	manager.MapTokenStorage(v)
	manager.MapAuthorizeGenerate(codes{})
	manager.MapAccessGenerate(tokens{})
	// A redirect is checked against the client before a code is made, and by the library against that code.
	manager.SetValidateURIHandler(func(string, string) error { return nil })
	manager.SetAuthorizeCodeTokenCfg(&manage.Config{AccessTokenExp: accessLifetime, IsGenerateRefresh: true})
	manager.SetClientTokenCfg(&manage.Config{AccessTokenExp: accessLifetime})
	// The old access token runs out by itself: another of the client's processes may still be using it.
	manager.SetRefreshTokenCfg(&manage.RefreshingConfig{AccessTokenExp: accessLifetime, IsGenerateRefresh: true, IsRemoveRefreshing: true})
	return server.NewServer(protocol, manager)
}

type codes struct{}

func (codes) Token(context.Context, *oauth2.GenerateBasic) (string, error) {
	return codeMark + account.NewSecret(), nil
}

type tokens struct{}

func (tokens) Token(_ context.Context, _ *oauth2.GenerateBasic, refreshable bool) (access, refresh string, err error) {
	if refreshable {
		refresh = refreshMark + account.NewSecret()
	}
	return account.AccessTokenMark + account.NewSecret(), refresh, nil
}

// present loads the unexpired token that the client sent, with its grant.
func (v *vault) present(token string) error {
	// The library checks expiry on the system's clock, so it is shown a fresh token and the check is made here.
	v.presented = models.Token{
		ClientID: v.clientID, CodeChallengeMethod: oauth2.CodeChallengeS256.String(), CodeCreateAt: time.Now(), CodeExpiresIn: codeLifetime,
	}
	err := v.tx.Row(`SELECT g.id, g.client_name, g.scopes, t.redirect_uri, t.code_challenge, t.used_at
		FROM oauth_tokens t JOIN oauth_grants g ON g.id = t.grant_id WHERE t.token_hash = ? AND g.client_id = ? AND t.expires_at > ?`,
		account.Digest(token), v.clientID, record.TimeOf(v.now)).
		Scan(&v.grant.ID, &v.grant.ClientName, &v.presented.Scope, &v.presented.RedirectURI, &v.presented.CodeChallenge, &v.usedAt)
	if errors.Is(err, sql.ErrNoRows) {
		return invalidGrant()
	}
	v.grant.ClientID, v.grant.Scopes = v.clientID, strings.Fields(v.presented.Scope)
	return err
}

func (v *vault) GetByID(context.Context, string) (oauth2.ClientInfo, error) {
	return &models.Client{ID: v.clientID, Public: v.integrationID == 0}, nil
}

func (v *vault) GetByCode(_ context.Context, code string) (oauth2.TokenInfo, error) {
	v.presented.Code = code
	return &v.presented, v.checkUse(code, codeMark, v.usedAt != "")
}

func (v *vault) GetByRefresh(_ context.Context, refresh string) (oauth2.TokenInfo, error) {
	v.presented.Refresh = refresh
	return &v.presented, v.checkUse(refresh, refreshMark, v.usedAt != "" && v.now.Sub(v.usedAt.Instant()) > refreshGrace)
}

// checkUse ends the grant of a token that comes back, because one of its two holders stole it.
func (v *vault) checkUse(token, mark string, reused bool) error {
	if !strings.HasPrefix(token, mark) {
		return invalidGrant()
	}
	if !reused {
		return nil
	}
	if err := endGrant(v.tx, v.grant, "end-on-reuse"); err != nil {
		return err
	}
	return invalidGrant()
}

// GetByAccess is never reached: package account authenticates access tokens.
func (v *vault) GetByAccess(context.Context, string) (oauth2.TokenInfo, error) {
	return nil, errors.ErrUnsupported
}

func (v *vault) RemoveByCode(ctx context.Context, code string) error {
	return v.RemoveByRefresh(ctx, code)
}

func (v *vault) RemoveByRefresh(_ context.Context, token string) error {
	_, err := v.tx.Exec("UPDATE oauth_tokens SET used_at = ? WHERE token_hash = ? AND used_at IS NULL", record.TimeOf(v.now), account.Digest(token))
	return err
}

func (v *vault) RemoveByAccess(_ context.Context, token string) error {
	_, err := v.tx.Exec(`DELETE FROM oauth_tokens WHERE token_hash = ?
		AND (integration_id = ? OR EXISTS (SELECT 1 FROM oauth_grants g WHERE g.id = grant_id AND g.client_id = ?))`,
		account.Digest(token), v.integrationID, v.clientID)
	return err
}

func (v *vault) Create(_ context.Context, info oauth2.TokenInfo) error {
	owner, id := "grant_id", v.grant.ID
	if v.integrationID != 0 {
		owner, id = "integration_id", v.integrationID
	}
	if _, err := v.tx.Exec("DELETE FROM oauth_tokens WHERE "+owner+" = ? AND expires_at <= ?", id, record.TimeOf(v.now)); err != nil {
		return err
	}
	for token, lifetime := range map[string]time.Duration{
		info.GetCode(): codeLifetime, info.GetAccess(): accessLifetime, info.GetRefresh(): refreshLifetime,
	} {
		if token == "" {
			continue
		}
		_, err := v.tx.Exec("INSERT INTO oauth_tokens (token_hash, "+owner+", scopes, redirect_uri, code_challenge, expires_at) VALUES (?, ?, ?, ?, ?, ?)",
			account.Digest(token), id, info.GetScope(), info.GetRedirectURI(), info.GetCodeChallenge(), record.TimeOf(v.now.Add(lifetime)))
		if err != nil {
			return err
		}
	}
	return nil
}
