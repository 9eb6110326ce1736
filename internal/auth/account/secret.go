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
func Matches(secret, digest string) bool { return sameSecret(Digest(secret), digest) }

// sameSecret compares in a time that does not tell where two secrets differ.
func sameSecret(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
