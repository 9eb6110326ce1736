package account

import (
	"database/sql"
	"errors"
	"fmt"
	"net/mail"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// Member is a user's place in one workspace.
type Member struct {
	ID     int64
	UserID int64
	Email  string
	Role   access.Role
}

// Members lists a workspace's members in the order they joined.
func Members(c *store.Conn, workspaceID int64) ([]Member, error) {
	return listMembers(c, "m.workspace_id = ?", workspaceID)
}

func listMembers(c *store.Conn, where string, args ...any) (members []Member, err error) {
	query := "SELECT m.id, u.id, u.email, m.role FROM members m JOIN users u ON u.id = m.user_id WHERE " + where + " ORDER BY m.id"
	err = c.Each(query, args, func(rows *sql.Rows) error {
		var m Member
		err := rows.Scan(&m.ID, &m.UserID, &m.Email, &m.Role)
		members = append(members, m)
		return err
	})
	return members, err
}

// Member finds a member of the workspace by id.
func (tx *Tx) Member(id int64) (Member, error) { return tx.member("m.id", id, fmt.Sprint(id)) }

// MemberByEmail finds a member of the workspace by email.
func (tx *Tx) MemberByEmail(email string) (Member, error) {
	return tx.member("u.email", foldEmail(email), fault.Quote(email))
}

func (tx *Tx) member(column string, value any, shown string) (Member, error) {
	found, err := listMembers(tx.Conn, "m.workspace_id = ? AND "+column+" = ?", tx.Actor.Workspace.ID, value)
	if err != nil {
		return Member{}, err
	}
	if len(found) == 0 {
		return Member{}, fault.New(fault.NotFound, "The workspace "+tx.Actor.Workspace.Slug+" has no member "+shown+".",
			"List the members to see who is there.")
	}
	return found[0], nil
}

// ParseRole reads a role that a person typed.
func ParseRole(typed string) (access.Role, error) {
	role := access.Role(strings.ToLower(typed))
	if slices.Contains(access.Roles, role) {
		return role, nil
	}
	return "", fault.Invalid("$.role", "There is no role "+fault.Quote(typed)+".", "Use viewer, editor, admin or owner.")
}

func foldEmail(email string) string { return strings.ToLower(strings.TrimSpace(email)) }

func parseEmail(typed string) (string, error) {
	email := foldEmail(typed)
	if parsed, err := mail.ParseAddress(email); err != nil || parsed.Address != email || len(email) > 254 {
		return "", fault.Invalid("$.email", fault.Quote(typed)+" is not an email address.", "Write it as name@example.com.")
	}
	return email, nil
}

// AddMember brings a user into the workspace, and makes the user if the email is new.
func (tx *Tx) AddMember(email string, role access.Role) (m Member, err error) {
	if m.Email, err = tx.checkNewcomer(email, role); err != nil {
		return m, err
	}
	m.Role = role
	if err := tx.service.ensureUser(tx.Conn, m.Email, "", ""); err != nil {
		return m, err
	}
	// Or else an old invitation would let them back in after a removal.
	_, err = tx.Exec("DELETE FROM links WHERE email = ? AND member_id IN (SELECT id FROM members WHERE workspace_id = ?)", m.Email, tx.Actor.Workspace.ID)
	if err != nil {
		return m, err
	}
	if err := tx.Row("SELECT id FROM users WHERE email = ?", m.Email).Scan(&m.UserID); err != nil {
		return m, err
	}
	m.ID, err = tx.Insert("INSERT INTO members (workspace_id, user_id, role, created_at) VALUES (?, ?, ?, ?)",
		tx.Actor.Workspace.ID, m.UserID, string(role), tx.service.timestamp())
	tx.Note(Change{Kind: "member", ID: m.ID, Title: m.Email, Action: "create", New: values{"email": m.Email, "role": string(role)}})
	return m, err
}

// ensureUser leaves an existing user as they are.
func (s *Service) ensureUser(c *store.Conn, email string, hash PasswordHash, claimedIn string) error {
	_, err := c.Exec("INSERT INTO users (email, password_hash, claimed_in, created_at) VALUES (?, ?, ?, ?) ON CONFLICT (email) DO NOTHING",
		email, string(hash), claimedIn, s.timestamp())
	return err
}

// checkNewcomer decides whether the actor may bring the email in with the role, and returns it as it is stored.
func (tx *Tx) checkNewcomer(typed string, role access.Role) (string, error) {
	email, err := parseEmail(typed)
	if err != nil {
		return "", err
	}
	if err := tx.mayManage(role); err != nil {
		return "", err
	}
	switch _, err := tx.MemberByEmail(email); {
	case err == nil:
		return "", fault.New(fault.Conflict, email+" is a member of "+tx.Actor.Workspace.Slug+" already.",
			"Change their role instead.").At("$.email")
	case !fault.Is(err, fault.NotFound):
		return "", err
	}
	return email, nil
}

// SetRole changes a member's role.
func (tx *Tx) SetRole(m Member, role access.Role) (Member, error) {
	if err := tx.mayManage(m.Role, role); err != nil || m.Role == role {
		return m, err
	}
	if err := tx.keepAnOwner(m); err != nil {
		return m, err
	}
	tx.Note(Change{Kind: "member", ID: m.ID, Title: m.Email, Action: "update",
		Old: values{"role": string(m.Role)}, New: values{"role": string(role)}})
	m.Role = role
	if _, err := tx.Exec("UPDATE members SET role = ? WHERE id = ?", string(role), m.ID); err != nil {
		return m, err
	}
	return m, tx.endInvitationsBeyond(m)
}

// RemoveMember ends a membership and every credential that hangs on it. A user who is left with no workspace goes too.
func (tx *Tx) RemoveMember(m Member) error {
	if err := tx.mayManage(m.Role); err != nil {
		return err
	}
	if err := tx.keepAnOwner(m); err != nil {
		return err
	}
	tx.Note(Change{Kind: "member", ID: m.ID, Title: m.Email, Action: "delete", Old: values{"email": m.Email, "role": string(m.Role)}})
	if err := tx.endInvitations("l.member_id = ?", m.ID); err != nil {
		return err
	}
	if _, err := tx.Exec("DELETE FROM members WHERE id = ?", m.ID); err != nil {
		return err
	}
	_, err := tx.Exec("DELETE FROM users WHERE id = ? AND NOT EXISTS (SELECT 1 FROM members WHERE user_id = users.id)", m.UserID)
	return err
}

// mayManage decides whether the actor may give or take the roles.
func (tx *Tx) mayManage(roles ...access.Role) error {
	switch {
	case !tx.Actor.Role.AtLeast(access.Admin):
		return fault.New(fault.Forbidden, "Only admins and owners manage members.", "Ask an owner or admin of the workspace.")
	case tx.Actor.Role != access.Owner && slices.Contains(roles, access.Owner):
		return fault.New(fault.Forbidden, "Only owners grant or remove ownership.", "Ask an owner of the workspace.")
	}
	return nil
}

func (tx *Tx) keepAnOwner(leaving Member) error {
	if leaving.Role != access.Owner {
		return nil
	}
	var other int64
	err := tx.Row("SELECT id FROM members WHERE workspace_id = ? AND role = 'owner' AND id <> ? LIMIT 1",
		tx.Actor.Workspace.ID, leaving.ID).Scan(&other)
	if errors.Is(err, sql.ErrNoRows) {
		return fault.New(fault.InvalidOperation, leaving.Email+" is the workspace's only owner.", "Make another member an owner first.")
	}
	return err
}
