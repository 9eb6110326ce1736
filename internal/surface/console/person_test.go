package console_test

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/project-apps/project-apps/internal/auth/account/accounttest"
	"github.com/project-apps/project-apps/internal/dev/testbed"
)

const owner = "owner@localhost"

// person uses the console as a browser without scripts would.
type person struct {
	*accounttest.Visitor
	t *testing.T
}

func signIn(t *testing.T, s *testbed.Server, email string) person {
	t.Helper()
	if _, stderr, err := s.Try(accounttest.Password, "user", "set-password", email, "--password-stdin"); err != nil {
		t.Fatal(err, stderr)
	}
	return person{accounttest.NewVisitor(t, s.URL).SignIn(email), t}
}

func join(t *testing.T, s *testbed.Server, role string) person {
	t.Helper()
	email := "new-" + role + "@example.com"
	s.Run("user", "add", email, "--role", role)
	return signIn(t, s, email)
}

func studio(t *testing.T) (*testbed.Server, person) {
	t.Helper()
	t.Parallel()
	s := testbed.Demo(t)
	return s, signIn(t, s, owner)
}

type page struct {
	accounttest.Answer
	person
	path string
	root *html.Node
}

// follow goes where an answer redirects.
func (p person) follow(path string, answer accounttest.Answer) page {
	p.t.Helper()
	if answer.Status == http.StatusSeeOther {
		path, _, _ = strings.Cut(answer.Header.Get("Location"), "#")
		answer = p.Get(path)
	}
	root, err := html.Parse(strings.NewReader(answer.Body))
	if err != nil {
		p.t.Fatal(err)
	}
	return page{answer, p, path, root}
}

func (p person) visit(path string) page {
	p.t.Helper()
	return p.follow(path, p.Get(path))
}

func (p person) open(path string, texts ...string) page {
	p.t.Helper()
	return p.visit(path).shows(http.StatusOK, texts...)
}

func (p page) text() string { return textOf(elements(p.root, "body")[0]) }

func (p page) shows(status int, texts ...string) page {
	p.t.Helper()
	for _, want := range append(texts, "") {
		if p.Status != status || !strings.Contains(p.text(), want) {
			p.t.Fatalf("%s: want status %d and the text %q, got %d:\n%s", p.path, status, want, p.Status, strings.Join(strings.Fields(p.text()), " "))
		}
	}
	return p
}

func (p page) lacks(texts ...string) page {
	p.t.Helper()
	for _, text := range texts {
		if strings.Contains(p.Body, text) {
			p.t.Errorf("%s has %q", p.path, text)
		}
	}
	return p
}

// find is the first element whose label, or else whose text, starts as given.
func (p page) find(tag, label string) *html.Node {
	p.t.Helper()
	for _, node := range elements(elements(p.root, "main")[0], tag) {
		if strings.HasPrefix(attribute(node, "aria-label"), label) || strings.HasPrefix(strings.TrimSpace(textOf(node)), label) {
			return node
		}
	}
	p.t.Fatalf("%s has no %s %q", p.path, tag, label)
	return nil
}

func (p page) click(label string) page {
	p.t.Helper()
	return p.open(attribute(p.find("a", label), "href"))
}

func (p page) byID(id string) *html.Node {
	p.t.Helper()
	for node := range p.root.Descendants() {
		if attribute(node, "id") == id {
			return node
		}
	}
	p.t.Fatalf("%s has no element %s", p.path, id)
	return nil
}

// form is what pressing a button would send.
type form struct {
	person
	action string
	values url.Values
}

func (p page) form(button string) form {
	p.t.Helper()
	pressed := p.find("button", button)
	node := pressed
	if id := attribute(pressed, "form"); id != "" {
		node = p.byID(id)
	}
	for node.Data != "form" {
		node = node.Parent
	}
	f := form{p.person, attribute(node, "action") + attribute(pressed, "formaction"), url.Values{}}
	for _, control := range elements(node, "input", "textarea", "select") {
		name, value, kind := attribute(control, "name"), attribute(control, "value"), attribute(control, "type")
		switch {
		case name == "", (kind == "checkbox" || kind == "radio") && !has(control, "checked"):
			continue
		case control.Data == "textarea":
			value = strings.ReplaceAll(textOf(control), "\n", "\r\n")
		case control.Data == "select":
			options := elements(control, "option")
			value = attribute(options[max(0, slices.IndexFunc(options, func(o *html.Node) bool { return has(o, "selected") }))], "value")
		default:
			value = strings.NewReplacer("\r", "", "\n", "").Replace(value)
		}
		f.values.Add(name, value)
	}
	return f
}

func (p page) press(button string) page {
	p.t.Helper()
	return p.form(button).send()
}

// with types into fields, given as names and values in turn.
func (f form) with(typed ...string) form {
	f.values = maps.Clone(f.values)
	for pair := range slices.Chunk(typed, 2) {
		f.values.Set(pair[0], strings.ReplaceAll(pair[1], "\n", "\r\n"))
	}
	return f
}

func (f form) send() page {
	f.t.Helper()
	return f.follow(f.action, f.Post(f.action, f.values))
}

func (f form) holds(typed ...string) form {
	f.t.Helper()
	for pair := range slices.Chunk(typed, 2) {
		if got := f.values.Get(pair[0]); got != pair[1] {
			f.t.Errorf("the field %s holds %q, want %q", pair[0], got, pair[1])
		}
	}
	return f
}

func elements(within *html.Node, tags ...string) (found []*html.Node) {
	for node := range within.Descendants() {
		if node.Type == html.ElementNode && (len(tags) == 0 || slices.Contains(tags, node.Data)) {
			found = append(found, node)
		}
	}
	return found
}

func textOf(within *html.Node) string {
	var text strings.Builder
	for node := range within.Descendants() {
		if node.Type == html.TextNode {
			text.WriteString(node.Data)
		}
	}
	return text.String()
}

func attribute(node *html.Node, name string) string {
	for _, a := range node.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func has(node *html.Node, name string) bool {
	return slices.ContainsFunc(node.Attr, func(a html.Attribute) bool { return a.Key == name })
}
