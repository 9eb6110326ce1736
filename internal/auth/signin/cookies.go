package signin

import (
	"net/http"
	"time"
)

const (
	sessionCookie = "session"
	// browserCookie outlasts the session, and tells the user's own attempts to sign in from a stranger's guesses.
	browserCookie     = "browser"
	browserRemembered = 365 * 24 * time.Hour
)

func (s *Site) cookieName(kind string) string {
	name := s.accounts.Schema().Name + "-" + kind
	if s.gate.Secure() {
		// The prefix keeps a neighbouring subdomain from planting a cookie.
		return "__Host-" + name
	}
	return name
}

func (s *Site) readCookie(r *http.Request, kind string) string {
	cookie, err := r.Cookie(s.cookieName(kind))
	if err != nil {
		return ""
	}
	return cookie.Value
}

// setCookie with a negative lifetime removes the cookie.
func (s *Site) setCookie(w http.ResponseWriter, kind, value string, lifetime time.Duration) {
	// Lax, because an OAuth client sends the person here from its own site.
	http.SetCookie(w, &http.Cookie{
		Name: s.cookieName(kind), Value: value, Path: "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, Secure: s.gate.Secure(), SameSite: http.SameSiteLaxMode,
	})
}
