package account

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// LinkPath is the page that takes a link's token, in the query parameter token.
const LinkPath = "/welcome"

// How long the links work.
const (
	PasswordLinkLifetime = 30 * time.Minute
	invitationLifetime   = 7 * 24 * time.Hour
)

// Link is a single-use invitation or, when it has no role, a way to set one's password.
type Link struct {
	ID        int64
	Email     string
	Role      access.Role
	Workspace access.Workspace
	ExpiresAt record.Time
	// InvitedBy is the email of the member who made it.
	InvitedBy string
	// URL is known only to the call that makes the link.
	URL string
	// Known marks an invitation to someone who has an account, and so must give its password.
	Known bool

	issuer *access.Principal
}

// PasswordLink makes a link that sets a member's password. It is for the command line on the host.
func (tx *Tx) PasswordLink(email string) (Link, error) {
	return tx.makeLink(email, foldEmail(email), "", PasswordLinkLifetime)
}

func (tx *Tx) makeLink(issuer, email string, role access.Role, lifetime time.Duration) (Link, error) {
	link := Link{Email: email, Role: role, InvitedBy: issuer, Workspace: tx.Actor.Workspace, ExpiresAt: tx.service.after(lifetime)}
	m, err := tx.MemberByEmail(issuer)
	if err != nil {
		return link, err
	}
	_, err = tx.Exec("DELETE FROM links WHERE (email = ? OR expires_at <= ?) AND member_id IN (SELECT id FROM members WHERE workspace_id = ?)",
		email, tx.service.timestamp(), link.Workspace.ID)
	if err != nil {
		return link, err
	}
	token := NewSecret()
	link.URL = tx.service.options.PublicURL + LinkPath + "?token=" + token
	link.ID, err = tx.Insert("INSERT INTO links (token_hash, member_id, credential, email, role, expires_at) VALUES (?, ?, ?, ?, ?, ?)",
		Digest(token), m.ID, tx.Actor.Credential, email, string(role), link.ExpiresAt)
	return link, err
}

// Link finds the link that a token names, without using it up.
func (s *Service) Link(ctx context.Context, token string) (link Link, err error) {
	err = s.db.Read(ctx, func(c *store.Conn) error {
		link, err = s.findLink(c, token)
		return err
	})
	return link, err
}

func (s *Service) findLink(c *store.Conn, token string) (link Link, err error) {
	link.issuer, err = scanPrincipal(c.Row("SELECT "+principalColumns+", l.id, l.email, l.role, l.expires_at FROM "+memberTables+
		" JOIN links l ON l.member_id = m.id WHERE l.token_hash = ? AND l.expires_at > ?", Digest(token), s.timestamp()),
		&link.ID, &link.Email, &link.Role, &link.ExpiresAt)
	// An invitation holds only while its issuer could still make it.
	if errors.Is(err, sql.ErrNoRows) || err == nil && link.Role != "" && s.In(c, link.issuer).mayManage(link.Role) != nil {
		return link, fault.New(fault.NotFound, "This link has been used, has expired or was withdrawn.", "Ask for a new one.")
	} else if err != nil {
		return link, err
	}
	link.Workspace = link.issuer.Workspace
	link.issuer.Credential, link.issuer.CredentialName = "link", "Single-use link"
	if link.Role != "" {
		_, link.Known, err = passwordOf(c, link.Email)
	}
	return link, err
}

// Redeem uses a link up. An invitation never sets the password of an existing user: the admin who made it
// has seen it, and the user may belong to other workspaces.
func (s *Service) Redeem(ctx context.Context, token, password string) (Proof, error) {
	seen, err := s.Link(ctx, token)
	if err != nil {
		return Proof{}, err
	}
	proof := Proof{Email: seen.Email}
	if seen.Known {
		proof, err = s.Verify(ctx, seen.Email, password)
	} else {
		proof.hash, err = HashPassword(password)
	}
	if err != nil {
		return Proof{}, err
	}
	return proof, s.db.Write(ctx, 0, func(c *store.Conn) error {
		if seen.Role == "" {
			link, err := s.findLink(c, token)
			if err != nil {
				return err
			}
			return s.resetPassword(c, link.Email, proof.hash, link.issuer)
		}
		if err := c.Hold(seen.Workspace.ID); err != nil {
			return err
		}
		return s.join(c, token, proof, seen.Known)
	})
}

func (s *Service) join(c *store.Conn, token string, proof Proof, known bool) error {
	link, err := s.findLink(c, token)
	if err != nil {
		return err
	}
	if !known {
		if err := s.ensureUser(c, link.Email, proof.hash, link.Workspace.Slug); err != nil {
			return err
		}
	}
	if err := proof.check(c); err != nil {
		return err
	}
	return s.journaled(c, link.issuer, func(tx *Tx) error {
		_, err := tx.AddMember(link.Email, link.Role)
		return err
	})
}

// FirstStart runs work once in a database's life, as the main workspace's owner, and reports whether this was the time.
// If work fails, the next start tries again.
func (s *Service) FirstStart(ctx context.Context, work func(*Tx) error) (first bool, err error) {
	const setting = "first_served_at"
	var done bool
	err = s.db.ReadOnce(ctx, func(c *store.Conn) error {
		return c.Row("SELECT EXISTS (SELECT 1 FROM settings WHERE name = ?)", setting).Scan(&done)
	})
	if err != nil || done {
		return false, err
	}
	owner, err := s.LocalOwner(ctx, MainWorkspace)
	if err != nil {
		return false, err
	}
	err = s.Write(ctx, owner, func(tx *Tx) error {
		if first, err = setOnce(tx.Conn, setting, string(s.timestamp())); err != nil || !first {
			return err
		}
		return work(tx)
	})
	return first, err
}
