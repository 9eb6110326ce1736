package account

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"database/sql"
	"encoding/base64"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// The bounds of a password, in characters.
const (
	ShortestPassword = 8
	LongestPassword  = 256
)

// Argon2id with OWASP's minimum cost. A stored hash starts with these parameters, in the PHC format.
const (
	argonMemory = 19 * 1024
	argonPasses = 2
	argonHeader = "$argon2id$v=19$m=19456,t=2,p=1$"
)

// hashing bounds the memory and the processors that a flood of sign-ins can take.
var hashing = make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2))

func hashWithSalt(password string, salt []byte) string {
	hashing <- struct{}{}
	defer func() { <-hashing }()
	sum := argon2.IDKey([]byte(norm.NFC.String(password)), salt, argonPasses, argonMemory, 1, 32)
	return argonHeader + base64.RawStdEncoding.EncodeToString(salt) + "$" + base64.RawStdEncoding.EncodeToString(sum)
}

// PasswordHash is a password as it is stored.
type PasswordHash string

// HashPassword checks a new password and hashes it. It is slow, so call it outside a transaction.
func HashPassword(password string) (PasswordHash, error) {
	if length := utf8.RuneCountInString(password); length < ShortestPassword || length > LongestPassword {
		return "", fault.Invalid("$.password", fmt.Sprintf("A password has %d to %d characters.", ShortestPassword, LongestPassword),
			"Choose another; a few unrelated words make a good one.")
	}
	return PasswordHash(hashWithSalt(password, []byte(rand.Text()))), nil
}

// matches takes as long for an empty hash as for a real one, so its time does not tell who has an account.
func (h PasswordHash) matches(password string) bool {
	encoded, _, _ := strings.Cut(strings.TrimPrefix(string(h), argonHeader), "$")
	salt, _ := base64.RawStdEncoding.DecodeString(encoded) // a broken salt matches nothing
	return subtle.ConstantTimeCompare([]byte(hashWithSalt(password, salt)), []byte(h)) == 1
}

// passwordOf gives an empty hash for a user who has no password.
func passwordOf(c *store.Conn, email string) (hash PasswordHash, exists bool, err error) {
	err = c.Row("SELECT password_hash FROM users WHERE email = ?", email).Scan(&hash)
	if errors.Is(err, sql.ErrNoRows) {
		return "", false, nil
	}
	return hash, err == nil, err
}

func (s *Service) peekPassword(ctx context.Context, email string) (hash PasswordHash, err error) {
	err = s.db.ReadOnce(ctx, func(c *store.Conn) error {
		hash, _, err = passwordOf(c, email)
		return err
	})
	return hash, err
}

// Proof says that someone knew a user's password. It holds until that password changes.
type Proof struct {
	Email string
	hash  PasswordHash
}

func wrongPassword() error {
	return fault.New(fault.Unauthorized, "The email or the password is wrong.",
		"Try again. The server's operator can set a forgotten password with the command user set-password.")
}

// Verify checks an email and a password.
func (s *Service) Verify(ctx context.Context, typedEmail, password string) (Proof, error) {
	email, err := parseEmail(typedEmail)
	if err != nil {
		return Proof{}, wrongPassword()
	}
	hash, err := s.peekPassword(ctx, email)
	if err != nil {
		return Proof{}, err
	}
	if !hash.matches(password) {
		return Proof{}, wrongPassword()
	}
	return Proof{email, hash}, nil
}

// check refuses a proof whose password was changed after it was verified.
func (p Proof) check(c *store.Conn) error {
	current, _, err := passwordOf(c, p.Email)
	if err == nil && current != p.hash {
		return wrongPassword()
	}
	return err
}

// HasPassword reports whether the user can sign in.
func (s *Service) HasPassword(ctx context.Context, email string) (bool, error) {
	hash, err := s.peekPassword(ctx, foldEmail(email))
	return hash != "", err
}

// ChangePassword is for a signed-in user, who must know the present one.
func (s *Service) ChangePassword(ctx context.Context, user *access.Principal, present, wanted string) (Proof, error) {
	proof, err := s.Verify(ctx, user.User, present)
	if fault.Is(err, fault.Unauthorized) {
		return Proof{}, fault.New(fault.Forbidden, "The current password is wrong.", "Type it again.")
	} else if err != nil {
		return Proof{}, err
	}
	hash, err := HashPassword(wanted)
	if err != nil {
		return Proof{}, err
	}
	return Proof{proof.Email, hash}, s.db.Write(ctx, 0, func(c *store.Conn) error {
		if err := proof.check(c); err != nil {
			return err
		}
		return s.storePassword(c, proof.Email, hash, user)
	})
}

// storePassword ends the user's sessions and JWTs, the invitations made with them, and their password links.
// It tells each of their workspaces' histories.
func (s *Service) storePassword(c *store.Conn, email string, hash PasswordHash, by *access.Principal) error {
	workspaces, err := workspacesOf(c, email)
	if err != nil {
		return err
	}
	if len(workspaces) == 0 {
		return NoSuchUser(email)
	}
	for _, workspace := range workspaces {
		if err := c.Hold(workspace.ID); err != nil {
			return err
		}
		actor := *by
		actor.Workspace = workspace
		if err := s.journaled(c, &actor, func(tx *Tx) error { return tx.endSessions(email) }); err != nil {
			return err
		}
	}
	_, err = c.Exec("UPDATE users SET password_hash = ? WHERE email = ?", string(hash), email)
	return err
}

func (tx *Tx) endSessions(email string) error {
	m, err := tx.MemberByEmail(email)
	if err != nil {
		return err
	}
	tx.Note(Change{Kind: "member", ID: m.ID, Title: m.Email, Action: "set-password"})
	if _, err := tx.Exec("DELETE FROM sessions WHERE member_id = ?", m.ID); err != nil {
		return err
	}
	if err := tx.endInvitations("l.member_id = ? AND l.credential NOT LIKE ?", m.ID, keyCredential+"%"); err != nil {
		return err
	}
	_, err = tx.Exec("DELETE FROM links WHERE member_id = ? AND role = ''", m.ID)
	return err
}

// NoSuchUser is the error for an email that is in no workspace.
func NoSuchUser(email string) error {
	return fault.New(fault.NotFound, "There is no user "+fault.Quote(email)+".", "Run user list to see who there is.")
}
