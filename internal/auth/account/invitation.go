package account

import (
	"database/sql"
	"fmt"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
)

// Invite makes a link that lets a person join the workspace. It ends earlier invitations to the same email.
func (tx *Tx) Invite(email string, role access.Role) (link Link, err error) {
	// Whoever holds the link can sign in with it, and a session has every scope.
	if err := tx.mayHandOut(access.Scopes{access.Everything}); err != nil {
		return link, err
	}
	if email, err = tx.checkNewcomer(email, role); err != nil {
		return link, err
	}
	if link, err = tx.makeLink(tx.Actor.User, email, role, invitationLifetime); err != nil {
		return link, err
	}
	tx.Note(Change{Kind: "invitation", ID: link.ID, Title: email, Action: "create", New: link.describe()})
	return link, nil
}

func (l Link) describe() values { return values{"email": l.Email, "role": string(l.Role)} }

// Invitations lists the workspace's invitations that still work, newest first.
func (tx *Tx) Invitations() ([]Link, error) { return tx.invitations("1 = 1") }

func (tx *Tx) invitations(where string, args ...any) (all []Link, err error) {
	query := "SELECT l.id, l.email, l.role, u.email, l.expires_at FROM " + memberTables +
		" JOIN links l ON l.member_id = m.id WHERE " + where + " AND w.id = ? AND l.role <> '' AND l.expires_at > ? ORDER BY l.id DESC"
	err = tx.Each(query, append(args, tx.Actor.Workspace.ID, tx.service.timestamp()), func(rows *sql.Rows) error {
		var l Link
		err := rows.Scan(&l.ID, &l.Email, &l.Role, &l.InvitedBy, &l.ExpiresAt)
		all = append(all, l)
		return err
	})
	return all, err
}

// CancelInvitation ends an invitation that the actor could have made.
func (tx *Tx) CancelInvitation(id int64) (Link, error) {
	found, err := tx.invitations("l.id = ?", id)
	if err != nil {
		return Link{}, err
	}
	if len(found) == 0 {
		return Link{}, fault.New(fault.NotFound, fmt.Sprintf("There is no pending invitation %d.", id), "List the invitations to see which there are.")
	}
	if err := tx.mayManage(found[0].Role); err != nil {
		return Link{}, err
	}
	return found[0], tx.endInvitations("l.id = ?", id)
}

// endInvitations withdraws the workspace's invitations l that meet a condition.
func (tx *Tx) endInvitations(where string, args ...any) error {
	ended, err := tx.invitations(where, args...)
	if err != nil {
		return err
	}
	for _, l := range ended {
		tx.Note(Change{Kind: "invitation", ID: l.ID, Title: l.Email, Action: "delete", Old: l.describe()})
		if _, err := tx.Exec("DELETE FROM links WHERE id = ?", l.ID); err != nil {
			return err
		}
	}
	return nil
}

// endInvitationsBeyond withdraws those that a member could not make in their present role, so that a promotion brings none back.
func (tx *Tx) endInvitationsBeyond(m Member) error {
	member := tx.service.In(tx.Conn, &access.Principal{Role: m.Role})
	for _, role := range access.Roles {
		if member.mayManage(role) == nil {
			continue
		}
		if err := tx.endInvitations("l.member_id = ? AND l.role = ?", m.ID, string(role)); err != nil {
			return err
		}
	}
	return nil
}
