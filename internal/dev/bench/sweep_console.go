package bench

import (
	"errors"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/surface/console"
)

var (
	localLink    = regexp.MustCompile(`<a [^>]*href="(/[^"#]*)`)
	hiddenInput  = regexp.MustCompile(`<input type="hidden" name="([^"]*)" value="([^"]*)"`)
	numberInPath = regexp.MustCompile(`/\d+`)
)

// visitor is a browser that is signed in to the console.
type visitor struct {
	*http.Client
	origin string
}

// open gets a page, or posts a form to it if there is one.
func (v visitor) open(path string, form url.Values) ([]byte, error) {
	send := v.Get
	if form != nil {
		send = func(address string) (*http.Response, error) { return v.PostForm(address, form) }
	}
	page, err := answerOf(send(v.origin + path))
	if err == nil && page.status != http.StatusOK {
		err = fmt.Errorf("%s answered %d", path, page.status)
	}
	return page.body, err
}

func (s *sweep) console() error {
	v, err := s.signIn()
	if err != nil {
		return err
	}
	s.screens(v)
	return errors.Join(s.forms(v), s.uploadInConsole(v))
}

// actionOf is the address of a page's first form that matches a pattern, or "".
func actionOf(page []byte, pattern string) string {
	found := regexp.MustCompile(`action="(` + pattern + `)"`).FindSubmatch(page)
	if found == nil {
		return ""
	}
	return html.UnescapeString(string(found[1]))
}

func hiddenValues(page []byte) url.Values {
	values := url.Values{}
	for _, input := range hiddenInput.FindAllSubmatch(page, -1) {
		values.Set(string(input[1]), html.UnescapeString(string(input[2])))
	}
	return values
}

// screens follows links from the front page, to one screen of each kind.
func (s *sweep) screens(v visitor) {
	seen := map[string]bool{}
	for queue := []string{"/", "/search?q=product"}; len(queue) > 0; queue = queue[1:] {
		kind := kindOfScreen(queue[0])
		if seen[kind] || strings.HasPrefix(kind, "/docs") {
			continue
		}
		seen[kind] = true
		var page []byte
		s.time("console", kind, sweepSamples, func() (_ string, err error) {
			page, err = v.open(queue[0], nil)
			return "", err
		})
		for _, link := range localLink.FindAllSubmatch(page, -1) {
			queue = append(queue, html.UnescapeString(string(link[1])))
		}
	}
}

// kindOfScreen is an address without its query, and without what tells one record from another of its kind.
func kindOfScreen(address string) string {
	path, _, _ := strings.Cut(address, "?")
	parts := strings.Split(path, "/")
	if len(parts) > 2 && slices.ContainsFunc(ops.Schema().Resources, func(r *schema.Resource) bool { return console.ListPath(r) == "/"+parts[1] }) {
		parts[2] = "…"
	}
	return numberInPath.ReplaceAllString(strings.Join(parts, "/"), "/…")
}

// forms commits the everyday writes. Each is timed up to the page that it leads to.
func (s *sweep) forms(v visitor) error {
	var page []byte
	for _, form := range []struct {
		// from is empty for a form on the page that the one before led to.
		title, from, action string
		typed               url.Values
	}{
		{"add a task in one line", "/tasks", `/tasks/add[^"]*`, url.Values{"title": {"Swept"}}},
		{"close a task from its row", "/tasks", `/tasks/set[^"]*`, nil},
		{"undo", "/activity", `/activity/\d+/undo[^"]*`, nil},
		{"save a new task", "/new/task", `/new/task[^"]*`, url.Values{"title": {"Swept"}, "status": {"open"}, "priority": {"low"}}},
		{"check a pasted sheet", "/import", `/import[^"]*`, url.Values{"csv": {"title,status,due date\nSwept,open,2030-01-01"}}},
		{"import it", "", `/import[^"]*do=import[^"]*`, nil},
	} {
		var err error
		if form.from != "" {
			if page, err = v.open(form.from, nil); err != nil {
				return err
			}
		}
		action, values := actionOf(page, form.action), hiddenValues(page)
		if action == "" {
			return fmt.Errorf("the console has no form to %s", form.title)
		}
		maps.Copy(values, form.typed)
		s.time("console", form.title, 1, func() (_ string, err error) {
			page, err = v.open(action, values)
			return "", err
		})
	}
	return nil
}
