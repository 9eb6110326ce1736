// Package console is the product's pages for people. Lists, record pages and forms are made from the
// schema, and everything is read and written through the operation pipeline, as the signed-in member.
package console

import (
	"html/template"
	"net/http"
	"strings"

	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/auth/gate"
	"github.com/project-apps/project-apps/internal/auth/signin"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// Console serves the pages.
type Console struct {
	Engine   *operation.Engine
	Accounts *account.Service
	Gate     *gate.Gate
	Site     *signin.Site

	templates map[string]func() (*template.Template, error)
}

// Mount adds the console to a mux. It also answers the paths that nothing else serves.
func (c *Console) Mount(mux *http.ServeMux) (err error) {
	if c.templates, err = findTemplates(); err != nil {
		return err
	}
	for _, a := range []*asset{stylesheet, script, favicon} {
		mux.Handle("GET "+a.path, a)
	}
	for pattern, page := range map[string]func(*visit) error{
		"GET /{$}":                                    (*visit).showDashboard,
		"GET /attention":                              (*visit).showAttention,
		"GET /search":                                 (*visit).showSearch,
		"GET /activity":                               (*visit).showActivity,
		"POST /activity/{id}/undo":                    (*visit).undo,
		"GET /files/{id}/content":                     (*visit).download,
		"GET /import":                                 (*visit).showImport,
		"POST /import":                                (*visit).runImport,
		"GET /settings":                               (*visit).showWorkspace,
		"POST /settings":                              (*visit).updateWorkspace,
		"GET /settings/members":                       (*visit).showMembers,
		"POST /settings/members":                      (*visit).invite,
		"POST /settings/members/{id}/role":            (*visit).changeRole,
		"POST /settings/members/{id}/remove":          (*visit).removeMember,
		"POST /settings/invitations/{id}/cancel":      (*visit).cancelInvitation,
		"GET /settings/sources":                       (*visit).showSources,
		"POST /settings/sources/{id}/secret":          (*visit).makeWebhookSecret,
		"GET /settings/grants":                        (*visit).showGrants,
		"POST /settings/grants/{id}/revoke":           (*visit).revokeGrant,
		"GET /settings/connect":                       (*visit).showConnect,
		"GET /settings/integrations":                  (*visit).showIntegrations,
		"POST /settings/integrations":                 (*visit).createIntegration,
		"POST /settings/integrations/{id}/regenerate": (*visit).regenerateIntegration,
		"POST /settings/integrations/{id}/revoke":     (*visit).revokeIntegration,
	} {
		mux.Handle(pattern, c.signedIn(page))
	}
	for _, r := range c.Engine.Schema.Resources {
		c.mountResource(mux, r)
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { c.unrouted(mux, w, r) })
	return nil
}

// mountResource adds a page for each of the resource's operations.
func (c *Console) mountResource(mux *http.ServeMux, r *schema.Resource) {
	route := func(pattern string, verb schema.Verb, page func(*visit, *schema.Resource) error) {
		if op := c.operationOn(r, verb); op != nil {
			mux.Handle(pattern, c.signedIn(func(v *visit) error {
				if err := v.caller.Permit(op); err != nil {
					return err
				}
				return page(v, r)
			}))
		}
	}
	one := listPath(r) + "/{id}"
	route("GET "+listPath(r), schema.List, (*visit).showList)
	route("GET "+optionsPath(r), schema.List, (*visit).sendOptions)
	route("GET "+newPath(r), schema.Create, (*visit).showNew)
	route("POST "+newPath(r), schema.Create, (*visit).create)
	route("GET "+one, schema.Get, (*visit).showRecord)
	route("GET "+one+"/edit", schema.Update, (*visit).showEdit)
	route("POST "+one+"/edit", schema.Update, (*visit).update)
	route("POST "+one+"/delete", schema.Delete, (*visit).delete)
	if r.Parent != nil {
		route("POST "+one+"/move", schema.Update, (*visit).move)
	}
}

// operationOn is a resource's standard operation, or the one that stands in for it, or nil.
func (c *Console) operationOn(r *schema.Resource, verb schema.Verb) *schema.Operation {
	if id := createdBy[r.Name]; id != "" && verb == schema.Create {
		return c.Engine.Schema.Operation(id)
	}
	return c.Engine.Schema.OperationOn(r, verb)
}

func (c *Console) signedIn(page func(*visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		session, ok := c.Site.Require(w, r)
		if !ok {
			return
		}
		v := c.newVisit(w, r, session)
		err := v.readForm()
		if err == nil {
			err = page(v)
		}
		if err != nil {
			v.fail(err)
		}
	}
}

// unrouted sends nobody to sign in, because programs probe for paths and must get a real 404.
func (c *Console) unrouted(mux *http.ServeMux, w http.ResponseWriter, r *http.Request) {
	problem := fault.New(fault.NotFound, "There is no page at this address.", "Check the link, or search for what it was meant to show.")
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		if _, pattern := mux.Handler(&http.Request{Method: method, Host: r.Host, URL: r.URL}); pattern != "/" {
			allowed = append(allowed, method)
		}
	}
	if len(allowed) > 0 {
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		problem = fault.New(fault.InvalidArgument, "This address takes only "+strings.Join(allowed, ", ")+" requests.", "Go back and try again from there.").
			WithStatus(http.StatusMethodNotAllowed)
	}
	if session, err := c.Site.Session(r); err == nil {
		c.newVisit(w, r, session).fail(problem)
	} else {
		c.Site.Fail(w, r, problem)
	}
}
