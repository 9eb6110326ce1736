// Package accounttest plays the people and the OAuth clients in tests of access.
package accounttest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

// Password is the one that test users have.
const Password = "correct horse battery staple"

// Visitor sends requests to one server. It keeps cookies and follows no redirect.
type Visitor struct {
	Base string
	HTTP *http.Client
	t    testing.TB
}

// NewVisitor makes a visitor who is not signed in.
func NewVisitor(t testing.TB, base string) *Visitor {
	jar, _ := cookiejar.New(nil) // fails only for bad options
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Visitor{Base: base, HTTP: &http.Client{Jar: jar, CheckRedirect: stay}, t: t}
}

// Answer is a whole response.
type Answer struct {
	Status int
	Header http.Header
	Body   string
	t      testing.TB
}

// Send makes a request. Headers come as name, value, name, value.
func (v *Visitor) Send(method, path, body string, headers ...string) Answer {
	v.t.Helper()
	request, err := http.NewRequestWithContext(v.t.Context(), method, v.Base+strings.TrimPrefix(path, v.Base), strings.NewReader(body))
	if err != nil {
		v.t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	response, err := v.HTTP.Do(request)
	if err != nil {
		v.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		v.t.Fatal(err)
	}
	return Answer{response.StatusCode, response.Header, string(text), v.t}
}

// Get asks for a page.
func (v *Visitor) Get(path string, headers ...string) Answer {
	v.t.Helper()
	return v.Send(http.MethodGet, path, "", headers...)
}

// Post sends a form.
func (v *Visitor) Post(path string, form url.Values, headers ...string) Answer {
	v.t.Helper()
	return v.Send(http.MethodPost, path, form.Encode(), append([]string{"Content-Type", "application/x-www-form-urlencoded"}, headers...)...)
}

// Form builds values from name, value, name, value.
func Form(pairs ...string) url.Values { return With(url.Values{}, pairs...) }

// With changes a form in place. An empty value removes its field.
func With(form url.Values, pairs ...string) url.Values {
	for i := 0; i < len(pairs); i += 2 {
		form.Set(pairs[i], pairs[i+1])
		if pairs[i+1] == "" {
			form.Del(pairs[i])
		}
	}
	return form
}

// SignIn signs in with Password.
func (v *Visitor) SignIn(email string) *Visitor {
	v.t.Helper()
	v.Post("/login", Form("email", email, "password", Password)).Is(http.StatusSeeOther)
	return v
}

// Redeem sends the form of a single-use link.
func (v *Visitor) Redeem(link, password string) Answer {
	v.t.Helper()
	_, token, _ := strings.Cut(link, "token=")
	return v.Post("/welcome", Form("token", token, "password", password))
}

// CSRF is the token that the session's forms carry.
func (v *Visitor) CSRF() string {
	v.t.Helper()
	return v.Get("/logout").Is(http.StatusOK).Find(`name="csrf" value="(\w+)"`)
}

// excerpt is the start of the body, without a page's head and menu.
func (a Answer) excerpt() string {
	return fmt.Sprintf("%.1500s", a.Body[max(0, strings.Index(a.Body, "<main")):])
}

// Is checks the status, and that the body holds each of the texts.
func (a Answer) Is(status int, texts ...string) Answer {
	a.t.Helper()
	if a.Status != status {
		a.t.Fatalf("status %d, want %d; location %q; body:\n%s", a.Status, status, a.Header.Get("Location"), a.excerpt())
	}
	for _, text := range texts {
		if !strings.Contains(a.Body, text) {
			a.t.Fatalf("the body lacks %q:\n%s", text, a.excerpt())
		}
	}
	return a
}

// Has checks a header's whole value; an empty one means that it is absent.
func (a Answer) Has(header, value string) Answer {
	a.t.Helper()
	if got := a.Header.Get(header); got != value {
		a.t.Fatalf("%s is %q, want %q", header, got, value)
	}
	return a
}

// Refuses checks an OAuth error.
func (a Answer) Refuses(status int, code string) {
	a.t.Helper()
	a.Is(status, `"error":"`+code+`"`)
}

// Find returns the first group of a pattern in the body.
func (a Answer) Find(pattern string) string {
	a.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(a.Body)
	if match == nil {
		a.t.Fatalf("nothing matches %s in:\n%s", pattern, a.excerpt())
	}
	return match[1]
}

// Field returns a member of a JSON body: a string's text, or any other value's JSON. An absent one is empty.
func (a Answer) Field(name string) string {
	a.t.Helper()
	var members map[string]json.RawMessage
	if err := json.Unmarshal([]byte(a.Body), &members); err != nil {
		a.t.Fatalf("%v in:\n%s", err, a.Body)
	}
	var text string
	if json.Unmarshal(members[name], &text) == nil {
		return text
	}
	return string(members[name])
}

// Gives checks members of a JSON body, given as name, value, name, value.
func (a Answer) Gives(pairs ...string) Answer {
	a.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := a.Field(pairs[i]); got != pairs[i+1] {
			a.t.Fatalf("%s is %q, want %q, in:\n%s", pairs[i], got, pairs[i+1], a.Body)
		}
	}
	return a
}

// Returned checks that the answer is a 303, and gives the query of its target.
func (a Answer) Returned() url.Values {
	a.t.Helper()
	target, err := url.Parse(a.Is(http.StatusSeeOther).Header.Get("Location"))
	if err != nil {
		a.t.Fatal(err)
	}
	return target.Query()
}
