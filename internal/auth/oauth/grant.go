package oauth

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// Grant is a person's consent that a client act for them in one workspace.
type Grant struct {
	ID         int64
	ClientID   string
	ClientName string
	Scopes     access.Scopes
	CreatedAt  record.Time
	LastUsedAt record.Time
}

func (g Grant) describe() map[string]any {
	return map[string]any{"client_name": g.ClientName, "client_id": g.ClientID, "scopes": strings.Join(g.Scopes, " ")}
}

// alive is the condition that a grant can still lead to access at a given time.
const alive = "EXISTS (SELECT 1 FROM oauth_tokens t WHERE t.grant_id = oauth_grants.id AND t.expires_at > ? AND t.used_at IS NULL)"

// Grants lists the live grants that a person made in their workspace, newest first.
func Grants(conn *store.Conn, person *access.Principal, now time.Time) (grants []Grant, err error) {
	query := `SELECT id, client_id, client_name, scopes, created_at, last_used_at FROM oauth_grants
		WHERE member_id = (SELECT id FROM members WHERE workspace_id = ? AND user_id = ?) AND ` + alive + " ORDER BY id DESC"
	err = conn.Each(query, []any{person.Workspace.ID, person.UserID, record.TimeOf(now)}, func(rows *sql.Rows) error {
		var g Grant
		var scopes string
		err := rows.Scan(&g.ID, &g.ClientID, &g.ClientName, &scopes, &g.CreatedAt, &g.LastUsedAt)
		g.Scopes = strings.Fields(scopes)
		grants = append(grants, g)
		return err
	})
	return grants, err
}

// RevokeGrant ends one of the actor's own grants, and all of its tokens.
func RevokeGrant(tx *account.Tx, id int64, now time.Time) (Grant, error) {
	own, err := Grants(tx.Conn, tx.Actor, now)
	if err != nil {
		return Grant{}, err
	}
	at := slices.IndexFunc(own, func(g Grant) bool { return g.ID == id })
	if at < 0 {
		return Grant{}, fault.New(fault.NotFound, fmt.Sprintf("You have no grant %d in this workspace.", id), "List your grants to see which there are.")
	}
	return own[at], endGrant(tx, own[at], "delete")
}

func endGrant(tx *account.Tx, g Grant, action string) error {
	tx.Note(account.Change{Kind: "grant", ID: g.ID, Title: g.ClientName, Action: action, Old: g.describe()})
	_, err := tx.Exec("DELETE FROM oauth_grants WHERE id = ?", g.ID)
	return err
}

func (v *vault) createGrant(memberID int64, clientName string, scopes access.Scopes) (err error) {
	v.grant = Grant{ClientID: v.clientID, ClientName: clientName, Scopes: scopes, CreatedAt: record.TimeOf(v.now)}
	if _, err := v.tx.Exec("DELETE FROM oauth_grants WHERE member_id = ? AND NOT "+alive, memberID, v.grant.CreatedAt); err != nil {
		return err
	}
	v.grant.ID, err = v.tx.Insert("INSERT INTO oauth_grants (member_id, client_id, client_name, scopes, created_at) VALUES (?, ?, ?, ?, ?)",
		memberID, v.clientID, clientName, strings.Join(scopes, " "), v.grant.CreatedAt)
	v.tx.Note(account.Change{Kind: "grant", ID: v.grant.ID, Title: clientName, Action: "create", New: v.grant.describe()})
	return err
}
