package account

import (
	"context"
	"database/sql"
	"strconv"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

const (
	jwtLifetime       = time.Hour
	longestJWT        = 1024
	signingKeySetting = "signing_key"
)

// signingKey joins the server's key to the user's password hash, so that a new password ends the user's JWTs.
const signingKey = "(SELECT value FROM settings WHERE name = '" + signingKeySetting + "') || u.password_hash"

// Login is a JWT for one workspace.
type Login struct {
	Token     string
	ExpiresAt record.Time
	Workspace string
}

// Login trades an email and a password for a JWT. The slug may be empty for a user with one workspace.
func (s *Service) Login(ctx context.Context, email, password, workspaceSlug string) (login Login, err error) {
	proof, err := s.Verify(ctx, Attempt{Email: email, Password: password})
	if err != nil {
		return login, err
	}
	var memberID int64
	var key []byte
	err = s.db.Read(ctx, func(c *store.Conn) error {
		if err := proof.check(c); err != nil {
			return err
		}
		m, err := chooseMembership(c, proof.Email, workspaceSlug)
		if err != nil {
			return err
		}
		p, err := scanPrincipal(c.Row(jwtQuery, m.ID), &key)
		if err == nil {
			memberID, login.Workspace = m.ID, p.Workspace.Slug
		}
		return err
	})
	if err != nil {
		return login, err
	}
	expiry := jwt.NewNumericDate(s.Now().Add(jwtLifetime))
	login.ExpiresAt = record.TimeOf(expiry.Time)
	login.Token, err = jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.RegisteredClaims{
		Subject: strconv.FormatInt(memberID, 10), IssuedAt: jwt.NewNumericDate(s.Now()), ExpiresAt: expiry,
	}).SignedString(key)
	return login, err
}

const jwtQuery = "SELECT " + principalColumns + ", " + signingKey + " FROM " + memberTables + " WHERE m.id = ?"

func (s *Service) jwtHolder(token string) callerLoader {
	return func(c *store.Conn) (p *access.Principal, err error) {
		if len(token) > longestJWT {
			return nil, sql.ErrNoRows
		}
		var claims jwt.RegisteredClaims
		findKey := func(*jwt.Token) (any, error) {
			memberID, _ := strconv.ParseInt(claims.Subject, 10, 64) // no member has the id 0
			var key []byte
			p, err = scanPrincipal(c.SteadyRow(jwtQuery, memberID), &key)
			return key, err
		}
		_, refusal := jwt.ParseWithClaims(token, &claims, findKey, jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}),
			jwt.WithExpirationRequired(), jwt.WithStrictDecoding(), jwt.WithTimeFunc(s.Now))
		switch {
		case err != nil:
			return nil, err
		case refusal != nil:
			return nil, sql.ErrNoRows
		}
		p.Credential, p.CredentialName = "login:"+claims.Subject, "Sign-in token"
		return p, nil
	}
}
