package console

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/project-apps/project-apps/internal/auth/signin"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	templates "github.com/project-apps/project-apps/templates/console"
)

// A form that is sent after its session ended travels through a sign-in page in a hidden input, so the server
// stores nothing for a stranger. It is then drawn again, and never saved, for the member who opened it.

const (
	// openerField says who opened a form, and in which workspace.
	openerField = "opened.by"
	// resumeParameter marks the request that signs in and brings a form back. Its value is the sign-in page's ticket.
	resumeParameter = "resume"
	heldField       = "held"

	stillHere = "What you typed is still here. Look it over, then send it again."
)

var resumePage = signin.ParsePage(templates.FS, "signin/resume.html")

func openerOf(member *access.Principal) string { return member.Workspace.Slug + " " + member.User }

func (a arrival) openedBy() string { return a.request.PostForm.Get(openerField) }

func (a arrival) canComeBack() bool { return a.route.showForm != nil && a.openedBy() != "" }

func (a arrival) resumes() bool {
	return a.route.showForm != nil && a.request.URL.Query().Has(resumeParameter)
}

// askToSignIn answers a request without a session. After signing in, a button's page is shown again.
func (a arrival) askToSignIn() {
	if a.canComeBack() {
		a.hold(fault.New(fault.Unauthorized, "Your session has ended, so nothing was saved.", "Sign in, and the form comes back with what you typed."))
		return
	}
	next := a.request.URL.RequestURI()
	if a.posted() {
		next = ""
		if from, err := url.Parse(a.request.Referer()); err == nil {
			next = from.RequestURI()
		}
	}
	signin.ToLogin(a.writer, a.request, next)
}

// hold answers with the sign-in page that carries the request's form.
func (a arrival) hold(problem error) {
	_, email, _ := strings.Cut(a.openedBy(), " ")
	ticket := rand.Text()
	http.SetCookie(a.writer, a.ticketCookie(ticket))
	a.console.Site.Render(a.writer, a.request, resumePage, struct{ Action, Email, Held string }{
		WithQuery(a.request.URL.RequestURI(), resumeParameter, ticket), email, base64.RawURLEncoding.EncodeToString([]byte(a.request.PostForm.Encode())),
	}, problem)
}

// ticketCookie lets a sign-in page be sent once. Its answer is no redirect, so the browser keeps the request, password
// and all, and would send it again for whoever presses Back and reloads.
func (a arrival) ticketCookie(ticket string) *http.Cookie {
	return &http.Cookie{
		Name: "resume-" + ticket, Value: "1", Path: a.request.URL.EscapedPath(),
		HttpOnly: true, Secure: a.console.Gate.Secure(), SameSite: http.SameSiteStrictMode,
	}
}

// spendTicket reports whether the sign-in page had not been sent before.
func (a arrival) spendTicket() bool {
	ticket := a.ticketCookie(a.request.URL.Query().Get(resumeParameter))
	if _, err := a.request.Cookie(ticket.Name); err != nil {
		return false
	}
	ticket.MaxAge = -1
	http.SetCookie(a.writer, ticket)
	return true
}

// resume signs in, and shows the held form if it is that member's own.
func (a arrival) resume() {
	credentials := a.request.PostForm
	encoded, _ := base64.RawURLEncoding.DecodeString(credentials.Get(heldField)) // a broken one names no opener
	a.request.PostForm, _ = url.ParseQuery(string(encoded))
	a.request.Form = a.request.URL.Query()
	maps.Copy(a.request.Form, a.request.PostForm)

	if !a.spendTicket() {
		a.hold(fault.New(fault.Unauthorized, "This sign-in page has been used already.", "Sign in again, and the form comes back."))
		return
	}
	workspace, _, _ := strings.Cut(a.openedBy(), " ")
	session, err := a.console.Site.SignIn(a.writer, a.request, credentials.Get("email"), credentials.Get("password"), workspace)
	switch {
	case err != nil:
		a.hold(err)
	case openerOf(session.Principal) != a.openedBy():
		http.Redirect(a.writer, a.request, "/", http.StatusSeeOther)
	default:
		unsaved := fault.New(fault.Conflict, "You are signed in again. Nothing was saved yet.", stillHere).WithStatus(http.StatusOK)
		a.giveBack(a.console.newRequest(a.writer, a.request, session), unsaved)
	}
}

// giveBack draws the form with its text. It keeps the form's key, in case an earlier send of it was saved.
func (a arrival) giveBack(r *Request, why *fault.Error) {
	r.problem, r.once = why, cmp.Or(a.request.PostForm.Get(onceField), r.once)
	a.show(r, a.route.showForm)
}
