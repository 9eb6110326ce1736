package console

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"html/template"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/schema"
	templates "github.com/project-apps/project-apps/templates/console"
)

const contentPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; form-action 'self'; " +
	"base-uri 'none'; frame-ancestors 'none'; img-src 'self'"

var functions = template.FuncMap{
	"icon": icon, "count": humanize.Comma, "words": naming.Words, "valueLabel": valueLabel, "badge": badge, "join": strings.Join,
	"stylesheet": stylesheet.URL, "script": script.URL, "favicon": favicon.URL,
}

// findTemplates parses each page on its first use, so that starting the server does not wait for them.
func findTemplates() (map[string]func() (*template.Template, error), error) {
	names, err := fs.Glob(templates.FS, "*.html")
	found := map[string]func() (*template.Template, error){}
	for _, name := range names {
		found[strings.TrimSuffix(name, ".html")] = sync.OnceValues(func() (*template.Template, error) {
			return template.New("layout.html").Funcs(functions).ParseFS(templates.FS, "parts/*.html", name)
		})
	}
	return found, err
}

// action is a link or, with Post, a button that sends a form to its URL.
type action struct {
	Label, URL, Icon, Class string
	Post                    bool
	// Confirm is a question to ask first.
	Confirm string
	// Current marks the entry of a menu that leads to this page.
	Current bool
}

// heading is the top of a page.
type heading struct {
	Title   string
	About   string
	Trail   []*link
	Badges  []value
	Actions []action
	Tabs    []action
}

type menuGroup struct {
	Title   string
	Entries []action
}

// frame is what every template gets. Data is the page's own.
type frame struct {
	heading
	Product    string
	Caller     *access.Principal
	Workspaces []access.Workspace
	Menu       []menuGroup
	CSRF, Once string
	Problem    *fault.Error
	Notice     *notice
	Data       any
}

func (v *visit) render(name string, top heading, data any) (err error) {
	f := frame{heading: top, Product: v.schema.Title, Caller: v.caller, CSRF: v.csrf, Once: rand.Text(), Problem: v.problem, Data: data}
	if f.Workspaces, err = v.Accounts.WorkspacesOf(v.r.Context(), v.caller.User); err != nil {
		return err
	}
	if f.Notice, err = v.notice(); err != nil {
		return err
	}
	if err := v.resolveLinks(); err != nil {
		return err
	}
	f.Menu = v.menu(top)
	page, err := v.templates[name]()
	if err != nil {
		return err
	}
	var body bytes.Buffer
	if err := page.Execute(&body, f); err != nil {
		return err
	}
	policy := contentPolicy
	if v.remoteImages {
		policy += " https: http:"
	}
	header := v.w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	if v.problem != nil {
		v.w.WriteHeader(v.problem.Status())
	}
	_, _ = body.WriteTo(v.w) // a client that has gone cannot be told
	return nil
}

// fail answers with a page that shows only a problem.
func (v *visit) fail(err error) {
	v.refused(err)
	title := cmp.Or(map[int]string{http.StatusNotFound: "Not found", http.StatusForbidden: "Not allowed"}[v.problem.Status()], "That did not work")
	if v.render("problem", heading{Title: title}, nil) != nil {
		v.Site.Fail(v.w, v.r, v.problem) // the bare page needs no database
	}
}

func (v *visit) menu(top heading) []menuGroup {
	here := v.r.URL.Path
	if len(top.Trail) > 0 {
		here = top.Trail[0].URL
	}
	entry := func(label, path, icon string) action {
		return action{Label: label, URL: path, Icon: icon, Current: here == path || strings.HasPrefix(here, path+"/")}
	}
	groups := []menuGroup{{Entries: []action{
		entry("Dashboard", "/", "dashboard"), entry("Attention", "/attention", "attention"), entry("Activity", "/activity", "activity"),
		entry("Settings", "/settings", "settings"),
	}}}
	others := slices.Clone(v.schema.Resources)
	add := func(r *schema.Resource) {
		if last := &groups[len(groups)-1]; v.may(r, schema.List) {
			last.Entries = append(last.Entries, entry(naming.Sentence(r.Plural), listPath(r), r.Name))
		}
	}
	for _, group := range menuGroups {
		groups = append(groups, menuGroup{Title: group.title})
		for _, name := range group.resources {
			if at := slices.Index(others, v.schema.Resource(name)); at >= 0 {
				add(others[at])
				others = slices.Delete(others, at, at+1)
			}
		}
	}
	for _, r := range others {
		add(r)
	}
	return groups
}
