package account

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// Every request reads its caller, so these queries are written by hand and stay prepared.
const (
	// principalColumns describe a caller, given the tables w (workspace), m (member) and u (user).
	principalColumns = "w.id, w.slug, w.name, w.timezone, w.currency, w.language, coalesce(u.id, 0), coalesce(u.email, ''), coalesce(m.role, 'viewer')"
	// memberTables are those tables for a caller who has a user.
	memberTables = "members m JOIN workspaces w ON w.id = m.workspace_id JOIN users u ON u.id = m.user_id"
	// integrationTables are those for an integration i, which may have no user.
	integrationTables = `integrations i JOIN workspaces w ON w.id = i.workspace_id
		LEFT JOIN members m ON m.id = i.member_id LEFT JOIN users u ON u.id = m.user_id`

	keyQuery = "SELECT " + principalColumns + ", i.name, i.scopes, i.key_hash, i.id, i.last_used_at FROM " +
		integrationTables + " WHERE i.prefix = ?"
	accessTokenQuery = "SELECT " + principalColumns + `, t.scopes, t.expires_at, coalesce(g.id, i.id),
		coalesce(g.client_name, i.name), coalesce(i.prefix, ''), coalesce(g.last_used_at, i.last_used_at)
		FROM oauth_tokens t LEFT JOIN oauth_grants g ON g.id = t.grant_id LEFT JOIN integrations i ON i.id = t.integration_id
		LEFT JOIN members m ON m.id = coalesce(g.member_id, i.member_id) LEFT JOIN users u ON u.id = m.user_id
		JOIN workspaces w ON w.id = coalesce(m.workspace_id, i.workspace_id) WHERE t.token_hash = ?`
)

// How a Principal's Credential starts, or what it is, for each kind of caller.
const (
	keyCredential   = "key:"
	oauthCredential = "oauth:"
	localCredential = "local"
)

// AccessTokenMark starts an OAuth access token. The hash covers it, so no other kind of token passes for one.
const AccessTokenMark = "cat_"

// scanPrincipal reads principalColumns and then the rest.
func scanPrincipal(row *store.Row, rest ...any) (*access.Principal, error) {
	p := &access.Principal{Scopes: access.Scopes{access.Everything}}
	w := &p.Workspace
	into := []any{&w.ID, &w.Slug, &w.Name, &w.Timezone, &w.Currency, (*string)(&w.Language), &p.UserID, &p.User, (*string)(&p.Role)}
	if err := row.Scan(append(into, rest...)...); err != nil {
		return nil, err
	}
	p.Service = p.UserID == 0
	return p, nil
}

// memberPrincipal is a member as a caller, still without a credential.
func memberPrincipal(c *store.Conn, memberID int64) (*access.Principal, error) {
	return scanPrincipal(c.Row("SELECT "+principalColumns+" FROM "+memberTables+" WHERE m.id = ?", memberID))
}

// callerLoader reads a caller from the database. Its error is sql.ErrNoRows when their credential is wrong or has ended.
type callerLoader func(*store.Conn) (*access.Principal, error)

// reload is a Principal's Reload. The caller that it gives can be reloaded in turn.
func (load callerLoader) reload(c *store.Conn) (*access.Principal, error) {
	p, err := load(c)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, fault.New(fault.Unauthorized, "The credential is wrong, expired or revoked.",
			"Send a current key (cak_…), JWT or OAuth access token, or sign in again.")
	} else if err != nil {
		return nil, err
	}
	p.Reload = load.reload
	return p, nil
}

// identify finds a caller, who is then read again by each transaction that works for them.
func (s *Service) identify(ctx context.Context, load callerLoader) (p *access.Principal, err error) {
	err = s.db.ReadOnce(ctx, func(c *store.Conn) error {
		p, err = load.reload(c)
		return err
	})
	return p, err
}

// Confirm gives a caller as the database has them now.
func (s *Service) Confirm(ctx context.Context, caller *access.Principal) (*access.Principal, error) {
	return s.engine.Confirm(ctx, caller)
}

// Authenticate finds the caller behind a key, a JWT or an OAuth access token.
func (s *Service) Authenticate(ctx context.Context, token string) (*access.Principal, error) {
	switch {
	case strings.HasPrefix(token, keyMark):
		return s.identify(ctx, s.keyHolder(PrefixOf(token), Digest(token)))
	case strings.HasPrefix(token, AccessTokenMark):
		return s.identify(ctx, s.accessTokenHolder(Digest(token)))
	}
	return s.identify(ctx, s.jwtHolder(token))
}

func (s *Service) keyHolder(prefix, digest string) callerLoader {
	return func(c *store.Conn) (*access.Principal, error) {
		if !isPrefix(prefix) {
			return nil, sql.ErrNoRows
		}
		var name, scopes, stored string
		var lastUse record.Time
		row := credentialRow{table: "integrations"}
		p, err := scanPrincipal(c.SteadyRow(keyQuery, prefix), &name, &scopes, &stored, &row.id, &lastUse)
		if err != nil {
			return nil, err
		}
		if !sameSecret(digest, stored) {
			return nil, sql.ErrNoRows
		}
		p.Scopes, p.Credential, p.CredentialName = strings.Fields(scopes), keyCredential+prefix, name
		s.noteUse(row, lastUse)
		return p, nil
	}
}

func (s *Service) accessTokenHolder(digest string) callerLoader {
	return func(c *store.Conn) (*access.Principal, error) {
		var scopes, name, holder string
		var expiry, lastUse record.Time
		row := credentialRow{table: "integrations"}
		p, err := scanPrincipal(c.SteadyRow(accessTokenQuery, digest), &scopes, &expiry, &row.id, &name, &holder, &lastUse)
		if err != nil {
			return nil, err
		}
		if expiry <= s.timestamp() {
			return nil, sql.ErrNoRows
		}
		if holder == "" {
			row.table, holder = "oauth_grants", strconv.FormatInt(row.id, 10)
		}
		p.Scopes, p.Credential, p.CredentialName = strings.Fields(scopes), oauthCredential+holder, name
		s.noteUse(row, lastUse)
		return p, nil
	}
}

// UsesOAuth reports whether a caller holds an OAuth access token.
func UsesOAuth(p *access.Principal) bool { return strings.HasPrefix(p.Credential, oauthCredential) }

// Delegate is a member as the client of one of their OAuth grants, for history.
func Delegate(c *store.Conn, memberID, grantID int64, clientName string) (*access.Principal, error) {
	p, err := memberPrincipal(c, memberID)
	if err != nil {
		return nil, err
	}
	p.Scopes, p.Credential, p.CredentialName = nil, oauthCredential+strconv.FormatInt(grantID, 10), clientName
	return p, nil
}

// credentialRow names the row that holds a credential's last use.
type credentialRow struct {
	table string
	id    int64
}

// noteUse stores a use at most once a minute, and never makes the request wait for the write.
func (s *Service) noteUse(row credentialRow, last record.Time) {
	now := s.Now()
	if last != "" && now.Sub(last.Instant()) < time.Minute {
		return
	}
	if _, underWay := s.notingUse.LoadOrStore(row, true); underWay {
		return
	}
	go func() {
		defer s.notingUse.Delete(row)
		err := s.db.Write(context.Background(), 0, func(c *store.Conn) error {
			return c.ORM().Table(row.table).Where("id = ?", row.id).Update("last_used_at", record.TimeOf(now)).Error
		})
		if err != nil {
			slog.Debug("A credential's last use was not stored.", "cause", err)
		}
	}()
}

// LocalOwner is who a command on the host acts as: the workspace's first owner.
// An empty slug means the only workspace.
func (s *Service) LocalOwner(ctx context.Context, workspaceSlug string) (*access.Principal, error) {
	all, err := s.Workspaces(ctx)
	if err != nil {
		return nil, err
	}
	workspace, err := Choose(all, workspaceSlug, "--workspace")
	if err != nil {
		return nil, err
	}
	return s.identify(ctx, func(c *store.Conn) (*access.Principal, error) { return localOwner(c, workspace.ID) })
}

func localOwner(c *store.Conn, workspaceID int64) (*access.Principal, error) {
	p, err := scanPrincipal(c.Row("SELECT "+principalColumns+" FROM "+memberTables+
		" WHERE w.id = ? AND m.role = 'owner' ORDER BY m.id LIMIT 1", workspaceID))
	if err != nil {
		return nil, err
	}
	p.Credential, p.CredentialName = localCredential, "Command line"
	return p, nil
}

// Anonymous is the keyless caller of the main workspace.
func (s *Service) Anonymous(ctx context.Context, role access.Role) (*access.Principal, error) {
	return s.identify(ctx, func(c *store.Conn) (*access.Principal, error) {
		p := &access.Principal{User: "anonymous", Role: role, Scopes: access.Scopes{access.Everything}, Credential: "anonymous"}
		w := &p.Workspace
		return p, c.Row("SELECT id, slug, name, timezone, currency, language FROM workspaces WHERE slug = ?", MainWorkspace).
			Scan(&w.ID, &w.Slug, &w.Name, &w.Timezone, &w.Currency, (*string)(&w.Language))
	})
}
