package access_test

import (
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/auth/account/accounttest"
	"github.com/project-apps/project-apps/internal/dev/testbed"
)

const (
	owner    = "owner@localhost"
	password = accounttest.Password
)

var form = accounttest.Form

// studio is a server whose owner has a password.
type studio struct {
	*testbed.Server
	test *testing.T
}

func newStudio(t *testing.T, flags ...string) studio {
	t.Helper()
	t.Parallel()
	s := studio{testbed.New(t).Serve(flags...), t}
	s.feed(password+"\n", "user", "set-password", owner)
	return s
}

// another starts a second process on the same database.
func (s studio) another() studio { return studio{s.Serve(), s.test} }

func (s studio) feed(stdin string, args ...string) {
	s.test.Helper()
	if _, stderr, err := s.Try(stdin, args...); err != nil {
		s.test.Fatalf("%v: %v\n%s", args, err, stderr)
	}
}

func (s studio) fails(text string, args ...string) {
	s.test.Helper()
	if stdout, stderr, err := s.Try("", args...); err == nil || stdout != "" || !strings.Contains(stderr, text) {
		s.test.Errorf("%v should fail saying %q; got %v\n%s%s", args, text, err, stdout, stderr)
	}
}

func (s studio) add(email, role string, more ...string) {
	s.test.Helper()
	s.feed(password, append([]string{"user", "add", email, "--role", role, "--password-stdin"}, more...)...)
}

func (s studio) key(flags ...string) string {
	s.test.Helper()
	return s.Run(append([]string{"key", "create", "--name", "Test"}, flags...)...)
}

func (s studio) visitor() *accounttest.Visitor { return accounttest.NewVisitor(s.test, s.URL) }

func (s studio) person(email string) *accounttest.Visitor { return s.visitor().SignIn(email) }

func (s studio) client() accounttest.Client { return accounttest.Register(s.visitor()) }

func (s studio) login(email, password string) testbed.Answer {
	s.test.Helper()
	return s.As("").REST("POST", "/auth/login", map[string]string{"email": email, "password": password})
}

// integration is what the answer to creating or regenerating one holds.
type integration struct {
	accounttest.Client
	path, key, secret string
}

func (s studio) integration(made testbed.Answer) integration {
	s.test.Helper()
	return integration{
		accounttest.Client{Visitor: s.visitor(), ID: made.OK().Get("clientId").String()},
		"/integrations/" + made.Get("id").String(), made.Get("key").String(), made.Get("clientSecret").String(),
	}
}

func (i integration) token() string {
	return i.Credentials(i.secret).Is(200).Field("access_token")
}

// bearer is a client that holds the access token of a token endpoint's answer.
func (s studio) bearer(tokens accounttest.Answer) testbed.Client {
	return s.As(tokens.Field("access_token"))
}

// expect checks what a credential may do on both surfaces: "write", or the code that refuses it a write.
func (s studio) expect(outcome string, tokens ...string) {
	s.test.Helper()
	const task = `{"title": "Probe"}`
	for _, token := range tokens {
		switch c := s.As(token); outcome {
		case "write":
			c.REST("POST", "/tasks", task).OK()
			c.Tool("create_task", task).OK()
		case "Unauthorized":
			c.REST("GET", "/me", nil).Refused(outcome)
			c.RPC("tools/list", nil).Refused(outcome)
		default:
			c.REST("GET", "/me", nil).OK()
			c.REST("POST", "/tasks", task).Refused(outcome)
			c.Tool("create_task", task).Refused(outcome)
		}
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
