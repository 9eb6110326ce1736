package account

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// The marks that tell a secret's kind, to the server and to secret scanners.
const (
	keyMark          = "cak_"
	clientIDMark     = "cai_"
	clientSecretMark = "cas_"
	prefixLength     = 10
)

// Integration is a named key with an OAuth client id and secret.
type Integration struct {
	ID        int64
	Workspace string
	Name      string
	Prefix    string
	// User is empty for a service integration.
	User       string
	Scopes     access.Scopes
	CreatedAt  record.Time
	LastUsedAt record.Time
	// Key and ClientSecret are known only to the call that makes them.
	Key, ClientSecret string

	keyHash string
}

// HasKey reports whether a key is the integration's present one.
func (i *Integration) HasKey(key string) bool { return Matches(key, i.keyHash) }

// ClientID names the integration at the OAuth token endpoint.
func (i *Integration) ClientID() string { return clientIDMark + i.Prefix }

func (i *Integration) newSecrets() {
	i.Key, i.ClientSecret = keyMark+i.Prefix+"."+NewSecret(), clientSecretMark+NewSecret()
}

func (i *Integration) describe() values {
	return values{"name": i.Name, "prefix": i.Prefix, "user": i.User, "scopes": strings.Join(i.Scopes, " ")}
}

// PrefixOf takes a key, its part before the dot, or a bare prefix, and returns the prefix.
func PrefixOf(key string) string {
	prefix, _, _ := strings.Cut(strings.TrimPrefix(key, keyMark), ".")
	return prefix
}

func isPrefix(text string) bool {
	return len(text) == prefixLength && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz234567") == ""
}

// Integrations lists a workspace's integrations, newest first.
func Integrations(c *store.Conn, workspaceID int64) ([]Integration, error) {
	return listIntegrations(c, "i.workspace_id = ?", workspaceID)
}

// IntegrationByPrefix finds an integration in any workspace, for the command line.
func (s *Service) IntegrationByPrefix(ctx context.Context, typed string) (found Integration, err error) {
	prefix := PrefixOf(typed)
	err = s.db.ReadOnce(ctx, func(c *store.Conn) error {
		found, err = oneIntegration(c, "with the prefix "+fault.Quote(prefix), "i.prefix = ?", prefix)
		return err
	})
	return found, err
}

// IntegrationClient finds the integration that an OAuth client id and secret name, and the caller it stands for.
// The caller is nil when there is none.
func IntegrationClient(c *store.Conn, clientID, secret string) (id int64, p *access.Principal, err error) {
	prefix, marked := strings.CutPrefix(clientID, clientIDMark)
	if !marked || !isPrefix(prefix) {
		return 0, nil, nil
	}
	var scopes, digest string
	p, err = scanPrincipal(c.Row("SELECT "+principalColumns+", i.id, i.scopes, i.client_secret_hash FROM "+integrationTables+
		" WHERE i.prefix = ?", prefix), &id, &scopes, &digest)
	if errors.Is(err, sql.ErrNoRows) || err == nil && !Matches(secret, digest) {
		return 0, nil, nil
	} else if err != nil {
		return 0, nil, err
	}
	p.Scopes = strings.Fields(scopes)
	return id, p, nil
}

// Integration finds one of the workspace's integrations.
func (tx *Tx) Integration(id int64) (Integration, error) {
	return oneIntegration(tx.Conn, fmt.Sprint(id), "i.workspace_id = ? AND i.id = ?", tx.Actor.Workspace.ID, id)
}

func oneIntegration(c *store.Conn, shown, where string, args ...any) (Integration, error) {
	found, err := listIntegrations(c, where, args...)
	if err != nil {
		return Integration{}, err
	}
	if len(found) == 0 {
		return Integration{}, fault.New(fault.NotFound, "There is no integration "+shown+".", "List the integrations to see which there are.")
	}
	return found[0], nil
}

func listIntegrations(c *store.Conn, where string, args ...any) (all []Integration, err error) {
	query := `SELECT i.id, w.slug, i.name, i.prefix, coalesce(u.email, ''), i.scopes, i.created_at, i.last_used_at, i.key_hash
		FROM ` + integrationTables + " WHERE " + where + " ORDER BY i.id DESC"
	err = c.Each(query, args, func(rows *sql.Rows) error {
		var i Integration
		var scopes string
		err := rows.Scan(&i.ID, &i.Workspace, &i.Name, &i.Prefix, &i.User, &scopes, &i.CreatedAt, &i.LastUsedAt, &i.keyHash)
		i.Scopes = strings.Fields(scopes)
		all = append(all, i)
		return err
	})
	return all, err
}

// CreateIntegration makes a key that acts as the user, or a service key when user is empty.
// With nil scopes it takes the actor's own.
func (tx *Tx) CreateIntegration(name, user string, scopes []string) (i Integration, err error) {
	if problem := checkName(name); problem != nil {
		return i, problem
	}
	i = Integration{
		Workspace: tx.Actor.Workspace.Slug, Name: name, Prefix: NewSecret()[:prefixLength],
		Scopes: tx.Actor.Scopes, CreatedAt: tx.service.timestamp(),
	}
	if scopes != nil {
		if len(scopes) == 0 {
			return i, fault.Invalid("$.scopes", "The list of scopes is empty.", "Name at least one, or leave it out to give all of your own.")
		}
		if i.Scopes, err = access.ParseScopes(scopes, tx.service.schema.ScopeFamilies()); err != nil {
			return i, err
		}
	}
	holder, err := tx.issue(&i, user)
	if err != nil {
		return i, err
	}
	i.ID, err = tx.Insert(`INSERT INTO integrations (workspace_id, member_id, name, prefix, key_hash, client_secret_hash, scopes, created_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		tx.Actor.Workspace.ID, holder, i.Name, i.Prefix, Digest(i.Key), Digest(i.ClientSecret), strings.Join(i.Scopes, " "), i.CreatedAt)
	tx.Note(Change{Kind: "integration", ID: i.ID, Title: i.Name, Action: "create", New: i.describe()})
	return i, err
}

// RegenerateIntegration replaces the key and the client secret, ends the tokens and invitations, and binds the integration to the user.
func (tx *Tx) RegenerateIntegration(i Integration, user string) (Integration, error) {
	old := i.describe()
	holder, err := tx.issue(&i, user)
	if err != nil {
		return i, err
	}
	i.LastUsedAt = ""
	tx.Note(Change{Kind: "integration", ID: i.ID, Title: i.Name, Action: "regenerate", Old: old, New: i.describe()})
	if _, err := tx.Exec("DELETE FROM oauth_tokens WHERE integration_id = ?", i.ID); err != nil {
		return i, err
	}
	if err := tx.endInvitations("l.credential = ?", keyCredential+i.Prefix); err != nil {
		return i, err
	}
	_, err = tx.Exec("UPDATE integrations SET member_id = ?, key_hash = ?, client_secret_hash = ?, last_used_at = NULL WHERE id = ?",
		holder, Digest(i.Key), Digest(i.ClientSecret), i.ID)
	return i, err
}

// issue gives an integration new secrets for the user, and returns the membership that it will hang on.
func (tx *Tx) issue(i *Integration, user string) (holder sql.NullInt64, err error) {
	if err := tx.mayHandOut(i.Scopes); err != nil {
		return holder, err
	}
	i.User = ""
	if user != "" {
		m, err := tx.MemberByEmail(user)
		if err != nil {
			return holder, err
		}
		i.User, holder = m.Email, sql.NullInt64{Int64: m.ID, Valid: true}
	}
	i.newSecrets()
	return holder, nil
}

// MayMakeCredentials decides whether a caller may be given a secret that works without them.
func MayMakeCredentials(p *access.Principal) error {
	if UsesOAuth(p) {
		return fault.New(fault.Forbidden, "An OAuth token cannot make a credential, which would outlive it.",
			"Use the console, a key, or a token from /auth/login.")
	}
	return nil
}

// mayHandOut refuses to let a credential lead to a stronger one.
func (tx *Tx) mayHandOut(scopes access.Scopes) error {
	if err := MayMakeCredentials(tx.Actor); err != nil {
		return err
	}
	if !tx.Actor.Scopes.Cover(scopes) {
		return fault.New(fault.Forbidden, "This would give out the scopes "+strings.Join(scopes, ", ")+
			", and this credential has only "+strings.Join(tx.Actor.Scopes, ", ")+".", "Use a credential that has all of those scopes.")
	}
	return nil
}

// RevokeIntegration ends an integration, its tokens and its invitations.
func (tx *Tx) RevokeIntegration(i Integration) error {
	tx.Note(Change{Kind: "integration", ID: i.ID, Title: i.Name, Action: "delete", Old: i.describe()})
	if err := tx.endInvitations("l.credential = ?", keyCredential+i.Prefix); err != nil {
		return err
	}
	_, err := tx.Exec("DELETE FROM integrations WHERE id = ?", i.ID)
	return err
}
