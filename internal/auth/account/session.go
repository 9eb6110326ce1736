package account

import (
	"context"
	"database/sql"
	"errors"
	"strconv"
	"time"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// SessionLifetime is how long a browser stays signed in.
const SessionLifetime = 14 * 24 * time.Hour

// Session is a signed-in browser, in one of its user's workspaces.
type Session struct {
	Principal *access.Principal
	// CSRF goes into every form. It changes with the workspace, so a form left open cannot write to another.
	CSRF string

	digest string
}

// OpenSession signs a browser in and returns the token for its cookie. An empty slug means the user's first workspace.
func (s *Service) OpenSession(ctx context.Context, proof Proof, workspaceSlug string) (token string, err error) {
	token = NewSecret()
	return token, s.db.Write(ctx, 0, func(c *store.Conn) error {
		if err := proof.check(c); err != nil {
			return err
		}
		if _, err := c.Exec("DELETE FROM sessions WHERE expires_at <= ?", s.timestamp()); err != nil {
			return err
		}
		var memberID int64
		err := c.Row("SELECT m.id FROM "+memberTables+" WHERE u.email = ? ORDER BY w.slug = ? DESC, w.id LIMIT 1",
			proof.Email, workspaceSlug).Scan(&memberID)
		if err != nil {
			return err
		}
		_, err = c.Exec("INSERT INTO sessions (token_hash, member_id, expires_at) VALUES (?, ?, ?)",
			Digest(token), memberID, s.after(SessionLifetime))
		return err
	})
}

const sessionQuery = "SELECT " + principalColumns + ", m.id, s.expires_at FROM " + memberTables +
	" JOIN sessions s ON s.member_id = m.id WHERE s.token_hash = ?"

// Session finds the session that a cookie's token names.
func (s *Service) Session(ctx context.Context, token string) (*Session, error) {
	var openedAs int64 // the membership that the session had when this request began
	digest := Digest(token)
	p, err := s.identify(ctx, func(c *store.Conn) (*access.Principal, error) {
		var memberID int64
		var expiry record.Time
		p, err := scanPrincipal(c.Row(sessionQuery, digest), &memberID, &expiry)
		switch {
		case errors.Is(err, sql.ErrNoRows) || err == nil && expiry <= s.timestamp():
			return nil, fault.New(fault.Unauthorized, "You are not signed in.", "Sign in again.")
		case err != nil:
			return nil, err
		case openedAs == 0:
			openedAs = memberID
		case openedAs != memberID:
			return nil, fault.New(fault.Forbidden, "This page is out of date: you have switched to another workspace.", "Reload the page.")
		}
		p.Credential, p.CredentialName = "session:"+strconv.FormatInt(memberID, 10), "Browser"
		return p, nil
	})
	if err != nil {
		return nil, err
	}
	return &Session{Principal: p, CSRF: Digest("csrf " + strconv.FormatInt(openedAs, 10) + " " + token), digest: digest}, nil
}

// CloseSession signs a browser out.
func (s *Service) CloseSession(ctx context.Context, session *Session) error {
	return s.db.Write(ctx, 0, func(c *store.Conn) error {
		_, err := c.Exec("DELETE FROM sessions WHERE token_hash = ?", session.digest)
		return err
	})
}

// InWorkspace is a session's user as a caller in another of their workspaces, with their member id there.
func (s *Service) InWorkspace(ctx context.Context, session *Session, slug string) (p *access.Principal, memberID int64, err error) {
	err = s.db.Read(ctx, func(c *store.Conn) error {
		workspace, err := chooseOwn(c, session.Principal.User, slug)
		if err != nil {
			return err
		}
		p, err = scanPrincipal(c.Row("SELECT "+principalColumns+", m.id FROM "+memberTables+" WHERE w.id = ? AND u.id = ?",
			workspace.ID, session.Principal.UserID), &memberID)
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	p.Credential, p.CredentialName = session.Principal.Credential, session.Principal.CredentialName
	return p, memberID, nil
}

// SwitchWorkspace moves a session to another of its user's workspaces.
func (s *Service) SwitchWorkspace(ctx context.Context, session *Session, slug string) error {
	_, memberID, err := s.InWorkspace(ctx, session, slug)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, 0, func(c *store.Conn) error {
		_, err := c.Exec("UPDATE sessions SET member_id = ? WHERE token_hash = ?", memberID, session.digest)
		return err
	})
}
