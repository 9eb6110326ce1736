package oauth_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/auth/account/accounttest"
	"github.com/project-apps/project-apps/internal/auth/gate"
	"github.com/project-apps/project-apps/internal/auth/oauth"
	"github.com/project-apps/project-apps/internal/auth/signin"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// stage is an authorization server in this process, so that tests can move its clock and replace its network.
type stage struct {
	*accounttest.Fixture
	base   string
	person *accounttest.Visitor
	client accounttest.Client
}

func newStage(t testing.TB, network oauth.Network) *stage {
	t.Helper()
	f := accounttest.NewFixture(t)
	g, err := gate.New(f.Service, gate.Options{Addr: "127.0.0.1:0"})
	f.Must(err)
	mux, site := http.NewServeMux(), signin.New(f.Service, g)
	site.Mount(mux)
	oauth.New(f.DB, f.Service, g, site, network).Mount(mux)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return &stage{
		f, server.URL, accounttest.NewVisitor(t, server.URL).SignIn(account.FirstOwner), accounttest.Register(accounttest.NewVisitor(t, server.URL)),
	}
}

func (s *stage) expectAccess(t *testing.T, tokens accounttest.Answer, want bool) {
	t.Helper()
	_, err := s.Authenticate(t.Context(), tokens.Field("access_token"))
	if want && err != nil || !want && !fault.Is(err, fault.Unauthorized) {
		t.Fatalf("access wanted: %v; got the error %v", want, err)
	}
}

func TestCodesAndTokensExpire(t *testing.T) {
	s := newStage(t, oauth.Network{})
	code := s.client.Code(s.person)
	s.Wait(10 * time.Minute)
	s.client.Exchange(code).Refuses(400, "invalid_grant")

	tokens := s.client.Connect(s.person).Gives("expires_in", "3600", "token_type", "Bearer")
	integration := s.Integration()
	own := accounttest.Client{Visitor: s.client.Visitor, ID: integration.ClientID()}.Credentials(integration.ClientSecret).Is(200)
	s.Wait(time.Hour - time.Second)
	s.expectAccess(t, tokens, true)
	s.expectAccess(t, own, true)
	s.Wait(time.Second)
	s.expectAccess(t, tokens, false)
	s.expectAccess(t, own, false)

	for range 2 {
		s.Wait(89 * 24 * time.Hour)
		tokens = s.client.Refresh(tokens).Is(200)
		s.expectAccess(t, tokens, true)
	}
	s.Wait(90 * 24 * time.Hour)
	s.client.Refresh(tokens).Refuses(400, "invalid_grant")
}

func TestACallerWhoWasLetInIsNotConfirmedPastTheirExpiry(t *testing.T) {
	s := newStage(t, oauth.Network{})
	login, err := s.Login(t.Context(), account.FirstOwner, accounttest.Password, "")
	s.Must(err)
	tokens := []string{login.Token, s.client.Connect(s.person).Field("access_token")}
	s.Wait(time.Hour - time.Second)
	callers := map[string]*access.Principal{}
	for _, token := range tokens {
		callers[token], err = s.Authenticate(t.Context(), token)
		s.Must(err)
	}
	s.Wait(time.Second)
	for _, caller := range callers {
		if _, err := s.Confirm(t.Context(), caller); !fault.Is(err, fault.Unauthorized) {
			t.Errorf("%s gave %v", caller.Credential, err)
		}
	}
}

func TestRefreshTokenReusedAfterTheGraceEndsTheGrant(t *testing.T) {
	s := newStage(t, oauth.Network{})
	first, bystander := s.client.Connect(s.person), s.client.Connect(s.person)
	second := s.client.Refresh(first).Is(200)
	if second.Field("refresh_token") == first.Field("refresh_token") {
		t.Fatal("the refresh token did not rotate")
	}
	s.Wait(time.Minute)
	s.client.Refresh(first).Is(200)
	s.expectAccess(t, second, true)

	// A use within the grace does not prolong it.
	s.Wait(time.Second)
	s.client.Refresh(first).Refuses(400, "invalid_grant")
	s.expectAccess(t, second, false)
	s.client.Refresh(second).Refuses(400, "invalid_grant")
	s.expectAccess(t, bystander, true)
}

func TestOnlyRegistrationsThatWereNeverAllowedExpire(t *testing.T) {
	s := newStage(t, oauth.Network{})
	unused := accounttest.Register(s.client.Visitor)
	s.Wait(7*24*time.Hour - time.Second)
	s.person.Get(unused.Address()).Is(200)
	s.client.Code(s.person)
	s.Wait(time.Second)
	s.person.Get(unused.Address()).Is(400, "invalid_client")

	s.Wait(366 * 24 * time.Hour)
	newest := accounttest.Register(s.client.Visitor)
	s.expectAccess(t, s.client.Connect(s.person.SignIn(account.FirstOwner)), true)
	var stored []string
	s.Must(s.DB.ReadOnce(t.Context(), func(c *store.Conn) error {
		return c.ORM().Table("oauth_clients").Order("created_at").Pluck("client_id", &stored).Error
	}))
	if want := []string{s.client.ID, newest.ID}; !slices.Equal(stored, want) {
		t.Errorf("the stored clients are %v, want %v", stored, want)
	}
}

func TestMistypedScopesAreRefusedAndForeignOnesDropped(t *testing.T) {
	s := newStage(t, oauth.Network{})
	integration := s.Integration()
	job := accounttest.Client{Visitor: s.client.Visitor, ID: integration.ClientID()}
	tokens := s.client.Connect(s.person)
	for _, typo := range []string{
		"book:read", "books:reed", "Books:Read", "books", "books.read", "read:books", "*:write", "books:read,loans:read", "loans:read book:write",
		"read", "readonly", "read_only", "books_read", "books-ro", "book.ro", "read:book", "books/read", "*:ro",
	} {
		returned := s.person.Consent(s.client.Address("scope", typo)).Returned()
		if returned.Get("error") != "invalid_scope" || returned.Has("code") {
			t.Errorf("consent to %q gave %v", typo, returned)
		}
		job.Credentials(integration.ClientSecret, "scope", typo).Refuses(400, "invalid_scope")
		s.client.Refresh(tokens, "scope", typo).Refuses(400, "invalid_scope")
	}
	for asked, granted := range map[string]string{"openid mcp:tools offline_access": "*", "openid books:read": "books:read"} {
		s.client.Connect(s.person, "scope", asked).Gives("scope", granted)
		job.Credentials(integration.ClientSecret, "scope", asked).Gives("scope", granted)
	}
	s.client.Get("/.well-known/oauth-authorization-server").Is(200, `"offline_access"]`)
}

func TestAConsentNeedsItsSessionUntilItIsStored(t *testing.T) {
	s, internet := newDocumentStage(t, time.Minute)
	csrf := s.person.CSRF()
	// The document is fetched after the session has been checked, and before the grant is written.
	internet.set(func(w http.ResponseWriter, r *http.Request) {
		s.person.Post("/logout", accounttest.Form("csrf", csrf))
		document(documentURL, "")(w, r)
	}, publicAddress)
	s.person.Consent(s.client.Address()).Is(303).Has("Location", "/login")
}

// BenchmarkAuthenticate is what each kind of credential adds to a request.
func BenchmarkAuthenticate(b *testing.B) {
	s := newStage(b, oauth.Network{})
	integration := s.Integration()
	login, err := s.Login(b.Context(), account.FirstOwner, accounttest.Password, "")
	s.Must(err)
	own := accounttest.Client{Visitor: s.client.Visitor, ID: integration.ClientID()}.Credentials(integration.ClientSecret)
	attempt := account.Attempt{Email: account.FirstOwner, Password: accounttest.Password}
	proof, err := s.Verify(b.Context(), attempt)
	s.Must(err)
	cookie, err := s.OpenSession(b.Context(), proof, "")
	s.Must(err)
	bearer := func(token string) func() (any, error) {
		return func() (any, error) { return s.Authenticate(b.Context(), token) }
	}
	for _, kind := range []struct {
		name  string
		check func() (any, error)
	}{
		{"key", bearer(integration.Key)},
		{"jwt", bearer(login.Token)},
		{"oauth", bearer(s.client.Connect(s.person).Field("access_token"))},
		{"client-credentials", bearer(own.Field("access_token"))},
		{"session", func() (any, error) { return s.Session(b.Context(), cookie) }},
		{"password", func() (any, error) { return s.Verify(b.Context(), attempt) }},
	} {
		b.Run(kind.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := kind.check(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
