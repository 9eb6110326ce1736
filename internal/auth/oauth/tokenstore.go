package oauth

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/go-oauth2/oauth2/v4"
	"github.com/go-oauth2/oauth2/v4/manage"
	"github.com/go-oauth2/oauth2/v4/models"
	"github.com/go-oauth2/oauth2/v4/server"
	"gorm.io/gorm"

	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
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

// storedToken is a code, an access token or a refresh token. It belongs to a grant or to an integration.
type storedToken struct {
	TokenHash     string `gorm:"primaryKey"`
	GrantID       *int64
	IntegrationID *int64
	Scopes        string
	RedirectURI   string
	CodeChallenge string
	ExpiresAt     record.Time
	UsedAt        record.Time `gorm:"<-:update"`
}

func (storedToken) TableName() string { return "oauth_tokens" }

// grantOfToken selects the grant that a token belongs to, if the grant is the client's.
func grantOfToken(conn *store.Conn, token, clientID string) *gorm.DB {
	grantID := conn.ORM().Model(&storedToken{}).Select("grant_id").Where("token_hash = ?", account.Digest(token))
	return conn.ORM().Model(&Grant{}).Where("id = (?) AND client_id = ?", grantID, clientID)
}

// tokenStore is go-oauth2's storage for one authenticated client's request. It works inside one transaction,
// which is what makes a code single-use across processes.
type tokenStore struct {
	tx            *operation.Tx
	clientID      string
	integrationID int64

	grant Grant
	// presented is the code or refresh token that the client sent, and usedAt its first use.
	presented models.Token
	usedAt    record.Time
}

func (v *tokenStore) server() *server.Server {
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

// load reads the unexpired token that the client sent, with its grant.
func (v *tokenStore) load(token string) (err error) {
	if v.grant, err = account.One[Grant](grantOfToken(v.tx.SQL(), token, v.clientID), invalidGrant()); err != nil {
		return err
	}
	stored, err := account.One[storedToken](v.rowOf(token).Where("expires_at > ?", record.TimeOf(v.tx.Now)), invalidGrant())
	v.usedAt = stored.UsedAt
	// The library checks expiry on the system's clock, so it is shown a fresh token and the check is made above.
	v.presented = models.Token{
		ClientID: v.clientID, Scope: v.grant.Scopes.String(), RedirectURI: stored.RedirectURI, CodeChallenge: stored.CodeChallenge,
		CodeChallengeMethod: oauth2.CodeChallengeS256.String(), CodeCreateAt: time.Now(), CodeExpiresIn: codeLifetime,
	}
	return err
}

func (v *tokenStore) rowOf(token string) *gorm.DB {
	return v.tx.SQL().ORM().Model(&storedToken{}).Where("token_hash = ?", account.Digest(token))
}

func (v *tokenStore) GetByID(context.Context, string) (oauth2.ClientInfo, error) {
	return &models.Client{ID: v.clientID, Public: v.integrationID == 0}, nil
}

func (v *tokenStore) GetByCode(_ context.Context, code string) (oauth2.TokenInfo, error) {
	v.presented.Code = code
	return &v.presented, v.checkUse(code, codeMark, v.usedAt != "")
}

func (v *tokenStore) GetByRefresh(_ context.Context, refresh string) (oauth2.TokenInfo, error) {
	v.presented.Refresh = refresh
	return &v.presented, v.checkUse(refresh, refreshMark, v.usedAt != "" && v.tx.Now.Sub(v.usedAt.Instant()) > refreshGrace)
}

// checkUse ends the grant of a token that comes back, because one of its two holders stole it.
func (v *tokenStore) checkUse(token, mark string, reused bool) error {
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
func (v *tokenStore) GetByAccess(context.Context, string) (oauth2.TokenInfo, error) {
	return nil, errors.ErrUnsupported
}

func (v *tokenStore) RemoveByCode(ctx context.Context, code string) error {
	return v.RemoveByRefresh(ctx, code)
}

func (v *tokenStore) RemoveByRefresh(_ context.Context, token string) error {
	return v.rowOf(token).Where("used_at IS NULL").Update("used_at", record.TimeOf(v.tx.Now)).Error
}

func (v *tokenStore) RemoveByAccess(_ context.Context, token string) error {
	ownGrant := grantOfToken(v.tx.SQL(), token, v.clientID)
	return v.rowOf(token).Where("(integration_id = ? OR EXISTS (?))", v.integrationID, ownGrant).Delete(&storedToken{}).Error
}

func (v *tokenStore) Create(_ context.Context, info oauth2.TokenInfo) error {
	orm, row := v.tx.SQL().ORM(), storedToken{GrantID: &v.grant.ID}
	if v.integrationID != 0 {
		row = storedToken{IntegrationID: &v.integrationID}
	}
	if err := orm.Where(&row).Where("expires_at <= ?", record.TimeOf(v.tx.Now)).Delete(&storedToken{}).Error; err != nil {
		return err
	}
	row.Scopes, row.RedirectURI, row.CodeChallenge = info.GetScope(), info.GetRedirectURI(), info.GetCodeChallenge()
	for token, lifetime := range map[string]time.Duration{
		info.GetCode(): codeLifetime, info.GetAccess(): accessLifetime, info.GetRefresh(): refreshLifetime,
	} {
		if token == "" {
			continue
		}
		row.TokenHash, row.ExpiresAt = account.Digest(token), record.TimeOf(v.tx.Now.Add(lifetime))
		if err := v.tx.SQL().Create(&row); err != nil {
			return err
		}
	}
	return nil
}
