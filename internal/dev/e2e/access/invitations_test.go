package access_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/dev/testbed"
)

func invite(by testbed.Client, email, role string) (link string) {
	return by.REST("POST", "/invitations", map[string]string{"email": email, "role": role}).OK().Get("url").String()
}

func TestAnInvitationEndsWithWhatMadeIt(t *testing.T) {
	s := newStudio(t)
	const ada = "ada@example.com"
	s.add(ada, "owner")
	bystander := invite(s.Client, "kept@example.com", "owner")
	ends := func(link string, command ...string) {
		t.Helper()
		s.visitor().Get(link).Is(200)
		s.feed(password, command...)
		s.visitor().Redeem(link, password).Is(404)
	}
	for _, end := range []string{"regenerate", "revoke"} {
		key := s.key()
		ends(invite(s.As(key), "new@example.com", "owner"), "key", end, key)
	}
	key := s.As(s.key("--user", ada))
	ownership, lesser := invite(key, "owner@example.com", "owner"), invite(key, "lesser@example.com", "admin")
	ends(invite(s.As(s.login(ada, password).Get("token").String()), "new@example.com", "owner"), "user", "set-password", ada)
	ends(ownership, "user", "set-role", ada, "admin")
	s.Run("user", "set-role", ada, "owner")
	s.visitor().Get(ownership).Is(404)
	ends(lesser, "user", "remove", ada)
	s.visitor().Get(bystander).Is(200)
	s.REST("GET", "/invitations", nil).Want("items.#.email", []string{"kept@example.com"})
}

func TestInvitationsAreListedAndCancelled(t *testing.T) {
	s := newStudio(t)
	s.add("ada@example.com", "admin")
	s.Run("workspace", "create", "second")
	admin, stranger := s.As(s.key("--user", "ada@example.com")), s.As(s.key("--workspace", "second"))
	invite(s.Client, "boss@example.com", "owner")
	link := invite(s.Client, "new@example.com", "editor")
	listed := admin.REST("GET", "/invitations", nil).Want("items.#.role", []string{"editor", "owner"}).Want("items.0.invitedBy", owner).Want("items.0.url", nil)
	path := func(row int) string { return "/invitations/" + listed.Get(fmt.Sprintf("items.%d.id", row)).String() }
	stranger.REST("GET", "/invitations", nil).Want("items.#", 0)
	stranger.REST("DELETE", path(0), nil).Refused("NotFound")
	admin.REST("DELETE", path(1), nil).Refused("Forbidden")
	admin.REST("DELETE", path(0), nil).OK()
	admin.REST("DELETE", path(0), nil).Refused("NotFound")
	s.visitor().Redeem(link, password).Is(404)
}

func TestTheOperatorGivesNoPlaceToAClaimedAccountUnawares(t *testing.T) {
	s := newStudio(t)
	s.Run("workspace", "create", "second")
	claim := func(email string) []string {
		s.visitor().Redeem(invite(s.Client, email, "viewer"), password).Is(303)
		add := []string{"user", "add", email, "--role", "owner", "--workspace", "second"}
		s.fails("invitation to main", add...)
		return add
	}
	add := claim("ceo@example.com")
	claimer := s.person("ceo@example.com")
	claimer.Post("/password", form("csrf", claimer.CSRF(), "current", password, "password", "still the claimer's")).Is(303)
	s.fails("--keep-password", add...)
	s.fails("--keep-password", "workspace", "create", "third", "--owner", "CEO@example.com")
	if _, said, err := s.Try("the person's own", append(add, "--password-stdin")...); err != nil || !strings.Contains(said, "password is replaced") {
		t.Errorf("%v: %s", err, said)
	}
	s.login("ceo@example.com", "still the claimer's").Refused("Unauthorized")
	s.Run("workspace", "create", "third", "--owner", "ceo@example.com")

	s.Run(append(claim("known@example.com"), "--keep-password")...)
	// An add that fails leaves the password alone.
	if _, _, err := s.Try("not to be stored", "user", "add", "known@example.com", "--role", "viewer", "--password-stdin"); err == nil {
		t.Error("a member was added twice")
	}
	s.person("known@example.com")
}
