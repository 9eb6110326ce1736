package access_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestSigningInAndOut(t *testing.T) {
	s := newStudio(t)
	browser := s.visitor()
	browser.Get("/password").Is(303).Has("Location", "/login?next=%2Fpassword")
	browser.Post("/login", form("email", owner, "password", "wrong password")).Is(401, "email or the password is wrong").Has("Set-Cookie", "")
	browser.Post("/login", form("email", `"><b>`+"\x00", "password", password)).Is(401, "email or the password is wrong", "&lt;b&gt;")
	browser.Post("/login", form("email", strings.Repeat("x", 70_000))).Is(413, "64 KiB")
	equal(t, s.login("nobody@example.com", password).Body, s.login(owner, "wrong password").Refused("Unauthorized").Body)

	for next, want := range map[string]string{
		"/password?a=b": "/password?a=b", "https://example.com/": "/", "//example.com": "/", `/\example.com`: "/",
		"/\t/example.com": "/", `/a/../\example.com`: "/", `/a#/../\example.com`: "/",
	} {
		browser.Post("/login", form("email", owner, "password", password, "next", next)).Is(303).Has("Location", want)
	}
	cookie := browser.Post("/login", form("email", owner, "password", password)).Header.Get("Set-Cookie")
	find(t, "HttpOnly; SameSite=Lax", cookie)
	browser.Get("/api/v1/me").Is(401) // a cookie is no credential for the API

	browser.Post("/logout", form("csrf", browser.CSRF())).Is(303).Has("Location", "/login")
	s.visitor().Get("/logout", "Cookie", find(t, `^[^;]+`, cookie)[0]).Is(303)
}

func TestForgedFormsAreRefused(t *testing.T) {
	s := newStudio(t)
	s.Run("workspace", "create", "second")
	s.Run("workspace", "create", "foreign", "--owner", "other@example.com")
	browser, elsewhere := s.person(owner), s.person(owner).CSRF()
	for _, path := range []string{"/logout", "/password", "/switch-workspace", s.client().Address()} {
		browser.Post(path, nil).Is(403, "out of date")
		browser.Post(path, form("csrf", elsewhere)).Is(403, "out of date")
		browser.Post(path, form("csrf", browser.CSRF()), "Origin", "https://example.com").Is(403, "another site")
	}
	s.visitor().Post("/login", form("email", owner, "password", password), "Sec-Fetch-Site", "cross-site").Is(403).Has("Set-Cookie", "")
	s.visitor().Get("/login", "Host", "rebound.example.com").Is(403, "--public-url")

	before := browser.CSRF()
	browser.Post("/switch-workspace", form("csrf", before, "workspace", "foreign")).Is(404)
	browser.Post("/switch-workspace", form("csrf", before, "workspace", "second")).Is(303)
	browser.Get(s.client().Address()).Is(200, `value="second" selected`)
	browser.Post("/logout", form("csrf", before)).Is(403, "out of date")
}

func TestChangingOnesPassword(t *testing.T) {
	s := newStudio(t)
	here, there := s.person(owner), s.person(owner)
	jwt, link := s.login(owner, password).OK().Get("token").String(), s.Run("user", "set-password", owner, "--link")
	change := func(current, wanted string) int {
		return here.Post("/password", form("csrf", here.CSRF(), "current", current, "password", wanted)).Status
	}
	equal(t, change("wrong password", "a new password"), http.StatusForbidden)
	equal(t, change(password, "short"), http.StatusUnprocessableEntity)
	there.Get("/password").Is(200)
	equal(t, change(password, "a new password"), http.StatusSeeOther)
	here.Get("/password?changed").Is(200, "is changed")
	there.Get("/password").Is(303)
	there.Redeem(link, password).Is(404)
	s.expect("Unauthorized", jwt)
	s.login(owner, password).Refused("Unauthorized")
	s.login(owner, "a new password").OK()
}

func TestInvitations(t *testing.T) {
	s := newStudio(t)
	s.add("ada@example.com", "admin")
	s.Run("workspace", "create", "second", "--owner", "boss@example.com")
	admin := s.As(s.key("--user", "ada@example.com"))
	invite := func(email string) string {
		return admin.REST("POST", "/invitations", map[string]string{"email": email, "role": "editor"}).OK().Get("url").String()
	}
	admin.REST("POST", "/invitations", `{"email": "owner@localhost", "role": "viewer"}`).Refused("Conflict")

	replaced, link, browser := invite("new@example.com"), invite("New@example.com"), s.visitor()
	browser.Get(replaced).Is(404)
	browser.Get(link).Is(200, "Join Main", "editor", "New password")
	browser.Redeem(link, password).Is(303)
	browser.Get("/logout").Is(200, "new@example.com")
	s.expect("write", s.login("new@example.com", password).Get("token").String())
	s.Run("user", "remove", "new@example.com")
	browser.Redeem(link, password).Is(404)

	// The inviter has seen the link, and must not get into another workspace's account with it.
	link = invite("boss@example.com")
	browser.Redeem(link, password).Is(401)
	s.feed("the boss's own", "user", "set-password", "boss@example.com")
	browser.Redeem(link, password).Is(401)
	browser.Redeem(link, "the boss's own").Is(303)
	s.REST("GET", "/members", nil).Want("items.#.email", []string{owner, "ada@example.com", "boss@example.com"})

	link = invite("late@example.com")
	s.Run("user", "set-role", "ada@example.com", "editor")
	browser.Redeem(link, password).Is(404)
}

// guessUntilSlowed sends wrong passwords, each from another address, to the servers in turn.
func guessUntilSlowed(t *testing.T, email string, servers ...studio) {
	t.Helper()
	// A slow machine may outlast the first few waits, but no machine outlasts ten doublings.
	for guess := range 20 {
		answer := servers[guess%len(servers)].As("").REST("POST", "/auth/login", map[string]string{"email": email, "password": "a wrong guess"},
			"X-Forwarded-For", fmt.Sprint("192.0.2.", guess+1))
		if answer.Status == http.StatusTooManyRequests && guess >= 10 && answer.Header.Get("Retry-After") != "" {
			return
		}
		answer.Refused("Unauthorized")
	}
	t.Fatalf("guesses at %s were never slowed", email)
}

func TestGuessingSlowsOneAccountOnEveryServerButNotItsOwnersBrowser(t *testing.T) {
	s := newStudio(t, "--trusted-proxies", "127.0.0.1")
	own := s.person(owner)
	own.Post("/logout", form("csrf", own.CSRF())).Is(303)
	guessUntilSlowed(t, owner, s, s.another(), s.another())
	own.SignIn(owner)
}

func TestNobodyIsLockedOutBehindAnUnnamedProxy(t *testing.T) {
	s := newStudio(t)
	for _, email := range []string{"a@example.com", "b@example.com", "c@example.com"} {
		guessUntilSlowed(t, email, s)
	}
	s.login(owner, password).OK()
	s.person(owner)
}

func TestCommonPasswordsAreRefusedWhereverOneIsSet(t *testing.T) {
	s := newStudio(t)
	if _, stderr, err := s.Try("password", "user", "set-password", owner); err == nil || !strings.Contains(stderr, "too common") {
		t.Errorf("the command gave %v: %s", err, stderr)
	}
	person := s.person(owner)
	person.Post("/password", form("csrf", person.CSRF(), "current", password, "password", "Password123!")).Is(422, "too common")
	link := invite(s.Client, "new@example.com", "editor")
	for _, common := range []string{"12345678", "qwertyuiop", "ILoveYou", "00000000", "admin123", "dragon2027", "abc123!!", "trustno1!", "password "} {
		s.visitor().Redeem(link, common).Is(422, "too common")
	}
	s.visitor().Redeem(link, "dragon kettle 2027").Is(303)
}
