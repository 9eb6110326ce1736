package account

import (
	"context"
	"database/sql"
	"errors"
	"strconv"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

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
	// Language is the one that the user has chosen for pages, if any.
	Language string

	digest string
}

type sessionRow struct {
	TokenHash string `gorm:"primaryKey"`
	MemberID  int64
	ExpiresAt record.Time
}

func (sessionRow) TableName() string { return "sessions" }

// OpenSession signs a browser in and returns the token for its cookie. It starts in the workspace with the slug
// or, if the user has none such, in their first.
func (s *Service) OpenSession(ctx context.Context, proof Proof, workspaceSlug string) (token string, err error) {
	token = NewSecret()
	return token, s.db.Write(ctx, 0, func(c *store.Conn) error {
		if err := proof.check(c); err != nil {
			return err
		}
		if err := c.ORM().Where("expires_at <= ?", s.timestamp()).Delete(&sessionRow{}).Error; err != nil {
			return err
		}
		preferred := clause.OrderBy{Expression: gorm.Expr("w.slug = ? DESC, w.id", workspaceSlug)}
		m, err := One[Member](members(c).Where("u.email = ?", proof.Email).Order(preferred), wrongPassword())
		if err != nil {
			return err
		}
		return c.Create(&sessionRow{Digest(token), m.ID, record.TimeOf(s.Now().Add(SessionLifetime))})
	})
}

const sessionQuery = "SELECT " + principalColumns + ", m.id, s.expires_at, u.language FROM " + memberTables +
	" JOIN sessions s ON s.member_id = m.id WHERE s.token_hash = ?"

// Session finds the session that a cookie's token names.
func (s *Service) Session(ctx context.Context, token string) (*Session, error) {
	var openedAs int64 // the membership that the session had when this request began
	var language string
	digest := Digest(token)
	p, err := s.identify(ctx, func(c *store.Conn) (*access.Principal, error) {
		var memberID int64
		var expiry record.Time
		p, err := scanPrincipal(c.SteadyRow(sessionQuery, digest), &memberID, &expiry, &language)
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
	return &Session{Principal: p, CSRF: Digest("csrf " + strconv.FormatInt(openedAs, 10) + " " + token), Language: language, digest: digest}, nil
}

// SetLanguage stores the language in which a session's user reads pages. An empty one leaves it to their browser.
func (s *Service) SetLanguage(ctx context.Context, session *Session, code string) error {
	return s.db.Write(ctx, 0, func(c *store.Conn) error {
		if _, err := session.Principal.Confirm(c); err != nil {
			return err
		}
		session.Language = code
		return c.ORM().Model(&user{ID: session.Principal.UserID}).Update("language", code).Error
	})
}

// CloseSession signs a browser out.
func (s *Service) CloseSession(ctx context.Context, session *Session) error {
	return s.writeForAllWorkspaces(ctx, session.Principal.User, func(c *store.Conn) error {
		return c.ORM().Delete(&sessionRow{TokenHash: session.digest}).Error
	})
}

// InWorkspace is a session's user as a caller in any of their workspaces, for as long as the session lasts.
func (s *Service) InWorkspace(ctx context.Context, session *Session, slug string) (*access.Principal, error) {
	return s.identify(ctx, func(c *store.Conn) (*access.Principal, error) {
		m, err := session.membership(c, slug)
		if err != nil {
			return nil, err
		}
		p, err := memberPrincipal(c, m.ID)
		if err == nil {
			p.Credential, p.CredentialName = session.Principal.Credential, session.Principal.CredentialName
		}
		return p, err
	})
}

// SwitchWorkspace moves a session to another of its user's workspaces.
func (s *Service) SwitchWorkspace(ctx context.Context, session *Session, slug string) error {
	return s.writeForAllWorkspaces(ctx, session.Principal.User, func(c *store.Conn) error {
		m, err := session.membership(c, slug)
		if err != nil {
			return err
		}
		return c.ORM().Model(&sessionRow{TokenHash: session.digest}).Update("member_id", m.ID).Error
	})
}

// membership confirms the session, and finds its user's place in a workspace.
func (s *Session) membership(c *store.Conn, slug string) (Member, error) {
	if _, err := s.Principal.Confirm(c); err != nil {
		return Member{}, err
	}
	return chooseMembership(c, s.Principal.User, slug)
}
