package account

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"strings"
)

// NewSecret makes 200 random bits that are safe in a URL, a header and a shell.
func NewSecret() string { return strings.ToLower(rand.Text() + rand.Text())[:40] }

// Digest is the form in which a random secret is stored. A fast hash is enough for what cannot be guessed.
func Digest(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// Matches reports whether a secret is the one that was stored.
func Matches(secret, digest string) bool {
	return subtle.ConstantTimeCompare([]byte(Digest(secret)), []byte(digest)) == 1
}
