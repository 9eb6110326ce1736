package account

import (
	"context"
	"database/sql"
	"errors"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// SetPassword is for the command line on the host.
func (s *Service) SetPassword(ctx context.Context, email string, hash PasswordHash) error {
	return s.db.Write(ctx, 0, func(c *store.Conn) error {
		return s.resetPassword(c, foldEmail(email), hash, &access.Principal{Credential: localCredential, CredentialName: "Command line"})
	})
}

// resetPassword stores a password on the operator's word. A user's own change is not one: it proves nothing about who they are.
func (s *Service) resetPassword(c *store.Conn, email string, hash PasswordHash, by *access.Principal) error {
	if err := s.storePassword(c, email, hash, by); err != nil {
		return err
	}
	return vouch(c, email)
}

// Vouch records the operator's word that a user's password is held by the person whom the email names.
func (s *Service) Vouch(ctx context.Context, email string) error {
	return s.db.Write(ctx, 0, func(c *store.Conn) error { return vouch(c, foldEmail(email)) })
}

func vouch(c *store.Conn, email string) error {
	_, err := c.Exec("UPDATE users SET claimed_in = '' WHERE email = ?", email)
	return err
}

// requireVouched keeps the operator from giving a place to an account that any admin could have claimed by inviting its email.
func requireVouched(c *store.Conn, email string) error {
	var workspace string
	err := c.Row("SELECT claimed_in FROM users WHERE email = ? AND claimed_in <> ''", email).Scan(&workspace)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	return fault.New(fault.Conflict,
		"The password of "+email+" was chosen through an invitation to "+workspace+", by whoever held the link; emails are not verified.",
		"Set it anew with user set-password, or pass --keep-password if you know that the right person holds it.")
}

// Enroll adds a member on the operator's word and, given a hash, sets their password: both or neither.
// It reports whether they had a password before.
func (s *Service) Enroll(ctx context.Context, owner *access.Principal, email string, role access.Role, hash PasswordHash) (m Member, hadPassword bool, err error) {
	err = s.db.Write(ctx, 0, func(c *store.Conn) error {
		if err := c.Hold(owner.Workspace.ID); err != nil {
			return err
		}
		present, _, err := passwordOf(c, foldEmail(email))
		if err != nil {
			return err
		}
		hadPassword = present != ""
		err = s.journaled(c, owner, func(tx *Tx) (err error) {
			m, err = tx.AddMember(email, role)
			return err
		})
		switch {
		case err != nil:
			return err
		case hash == "":
			return requireVouched(c, m.Email)
		}
		return s.resetPassword(c, m.Email, hash, owner)
	})
	return m, hadPassword, err
}
