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

// principalColumns describe a caller, given the tables w (workspace), m (member) and u (user).
const principalColumns = workspaceColumns + ", coalesce(u.id, 0), coalesce(u.email, ''), coalesce(m.role, 'viewer')"

// memberTables are the tables of principalColumns for a caller who has a user.
const memberTables = "members m JOIN workspaces w ON w.id = m.workspace_id JOIN users u ON u.id = m.user_id"

// integrationTables are those for an integration i, which may have no user.
const integrationTables = `integrations i JOIN workspaces w ON w.id = i.workspace_id
	LEFT JOIN members m ON m.id = i.member_id LEFT JOIN users u ON u.id = m.user_id`

// scanPrincipal reads principalColumns and then the rest.
func scanPrincipal(row *sql.Row, rest ...any) (*access.Principal, error) {
	p := &access.Principal{Scopes: access.Scopes{access.Everything}}
	into := append(workspaceFields(&p.Workspace), &p.UserID, &p.User, (*string)(&p.Role))
	if err := row.Scan(append(into, rest...)...); err != nil {
		return nil, err
	}
	p.Service = p.UserID == 0
	return p, nil
}

func (s *Service) peekPrincipal(ctx context.Context, query string, arg any, rest ...any) (p *access.Principal, err error) {
	err = s.db.ReadOnce(ctx, func(c *store.Conn) error {
		p, err = scanPrincipal(c.Row(query, arg), rest...)
		return err
	})
	return p, err
}

// Authenticate finds the caller behind a key, a JWT or an OAuth access token.
func (s *Service) Authenticate(ctx context.Context, token string) (p *access.Principal, err error) {
	switch {
	case strings.HasPrefix(token, keyMark):
		p, err = s.authenticateKey(ctx, token)
	case strings.HasPrefix(token, AccessTokenMark):
		p, err = s.authenticateAccessToken(ctx, token)
	default:
		p, err = s.authenticateJWT(ctx, token)
	}
	if errors.Is(err, sql.ErrNoRows) {
		return nil, fault.New(fault.Unauthorized, "The credential is wrong, expired or revoked.",
			"Send a current key (cak_…), JWT or OAuth access token, or sign in again.")
	}
	return p, err
}

// keyed starts the credential of a caller who holds a key.
const keyed = "key:"

const keyQuery = "SELECT " + principalColumns + ", i.name, i.scopes, i.key_hash, i.id, i.last_used_at FROM " +
	integrationTables + " WHERE i.prefix = ?"

func (s *Service) authenticateKey(ctx context.Context, key string) (*access.Principal, error) {
	prefix := PrefixOf(key)
	if !isPrefix(prefix) {
		return nil, sql.ErrNoRows
	}
	var name, scopes, digest string
	var lastUse record.Time
	used := use{table: "integrations"}
	p, err := s.peekPrincipal(ctx, keyQuery, prefix, &name, &scopes, &digest, &used.id, &lastUse)
	if err != nil {
		return nil, err
	}
	if !Matches(key, digest) {
		return nil, sql.ErrNoRows
	}
	p.Scopes, p.Credential, p.CredentialName = strings.Fields(scopes), keyed+prefix, name
	s.touch(ctx, used, lastUse)
	return p, nil
}

// AccessTokenMark starts an OAuth access token. The hash covers it, so no other kind of token passes for one.
const AccessTokenMark = "cat_"

// delegated starts the credential of a caller who holds an OAuth access token.
const delegated = "oauth:"

const accessTokenQuery = "SELECT " + principalColumns + `, t.scopes, t.expires_at, coalesce(g.id, i.id),
	coalesce(g.client_name, i.name), coalesce(i.prefix, ''), coalesce(g.last_used_at, i.last_used_at)
	FROM oauth_tokens t LEFT JOIN oauth_grants g ON g.id = t.grant_id LEFT JOIN integrations i ON i.id = t.integration_id
	LEFT JOIN members m ON m.id = coalesce(g.member_id, i.member_id) LEFT JOIN users u ON u.id = m.user_id
	JOIN workspaces w ON w.id = coalesce(m.workspace_id, i.workspace_id) WHERE t.token_hash = ?`

func (s *Service) authenticateAccessToken(ctx context.Context, token string) (*access.Principal, error) {
	var scopes, name, holder string
	var expiry, lastUse record.Time
	used := use{table: "integrations"}
	p, err := s.peekPrincipal(ctx, accessTokenQuery, Digest(token), &scopes, &expiry, &used.id, &name, &holder, &lastUse)
	if err != nil {
		return nil, err
	}
	if expiry <= s.stamp() {
		return nil, sql.ErrNoRows
	}
	if holder == "" {
		used.table, holder = "oauth_grants", strconv.FormatInt(used.id, 10)
	}
	p.Scopes, p.Credential, p.CredentialName = strings.Fields(scopes), delegated+holder, name
	s.touch(ctx, used, lastUse)
	return p, nil
}

// Delegate is a member as the client of one of their OAuth grants, for history.
func Delegate(c *store.Conn, memberID, grantID int64, clientName string) (*access.Principal, error) {
	p, err := scanPrincipal(c.Row("SELECT "+principalColumns+" FROM "+memberTables+" WHERE m.id = ?", memberID))
	if err != nil {
		return nil, err
	}
	p.Scopes, p.Credential, p.CredentialName = nil, delegated+strconv.FormatInt(grantID, 10), clientName
	return p, nil
}

// use names the row that holds a credential's last use.
type use struct {
	table string
	id    int64
}

// touch notes a use at most once a minute, and never makes the request wait for the write.
func (s *Service) touch(ctx context.Context, used use, last record.Time) {
	now := s.Now()
	if last != "" && now.Sub(last.Instant()) < time.Minute {
		return
	}
	if _, underWay := s.touching.LoadOrStore(used, true); underWay {
		return
	}
	go func() {
		defer s.touching.Delete(used)
		err := s.db.Write(context.WithoutCancel(ctx), 0, func(c *store.Conn) error {
			_, err := c.Exec("UPDATE "+used.table+" SET last_used_at = ? WHERE id = ?", record.TimeOf(now), used.id)
			return err
		})
		if err != nil {
			slog.Debug("A credential's last use was not stored.", "cause", err)
		}
	}()
}

// LocalCredential is the credential of a command on the host.
const LocalCredential = "local"

// LocalOwner is who a command on the host acts as: the workspace's first owner.
// An empty slug means the only workspace.
func (s *Service) LocalOwner(ctx context.Context, workspaceSlug string) (p *access.Principal, err error) {
	err = s.db.Read(ctx, func(c *store.Conn) error {
		workspace, err := findWorkspace(c, workspaceSlug)
		if err == nil {
			p, err = localOwner(c, workspace.ID)
		}
		return err
	})
	return p, err
}

func localOwner(c *store.Conn, workspaceID int64) (*access.Principal, error) {
	p, err := scanPrincipal(c.Row("SELECT "+principalColumns+" FROM "+memberTables+
		" WHERE w.id = ? AND m.role = 'owner' ORDER BY m.id LIMIT 1", workspaceID))
	if err != nil {
		return nil, err
	}
	p.Credential, p.CredentialName = LocalCredential, "Command line"
	return p, nil
}

// Anonymous is the keyless caller of the main workspace.
func (s *Service) Anonymous(ctx context.Context, role access.Role) (*access.Principal, error) {
	p := &access.Principal{
		User: "anonymous", Role: role, Scopes: access.Scopes{access.Everything}, Credential: "anonymous",
	}
	err := s.db.ReadOnce(ctx, func(c *store.Conn) error {
		return c.Row("SELECT "+workspaceColumns+" FROM workspaces w WHERE w.slug = ?", MainWorkspace).
			Scan(workspaceFields(&p.Workspace)...)
	})
	return p, err
}
