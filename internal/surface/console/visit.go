package console

import (
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/fieldtype"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// onceField carries a form's idempotency key, so that sending it twice writes once.
const onceField = "once"

// visit is one request of a signed-in member.
type visit struct {
	*Console
	w      http.ResponseWriter
	r      *http.Request
	schema *schema.Schema
	caller *access.Principal
	csrf   string
	// now is in the workspace's time zone.
	now time.Time

	// problem is a refusal that the page shows above its content. It sets the status.
	problem *fault.Error
	links   map[linkKey]*link
	// remoteImages lets the page load images from other sites.
	remoteImages bool
}

func (c *Console) newVisit(w http.ResponseWriter, r *http.Request, session *account.Session) *visit {
	clock := operation.Tx{Origin: operation.Origin{Caller: session.Principal}}
	return &visit{
		Console: c, w: w, r: r, schema: c.Engine.Schema, caller: session.Principal, csrf: session.CSRF,
		now: c.Engine.Now().In(clock.Zone()), links: map[linkKey]*link{},
	}
}

// readForm reads the query and, on a POST, the body, whose CSRF token it checks.
func (v *visit) readForm() error {
	limit, posted := int64(schema.MostBodyBytes), v.r.Method == http.MethodPost
	uploading := posted && v.r.URL.Path == newPath(v.schema.Resource("file")) && v.caller.PermitWriting() == nil
	if uploading {
		limit = schema.MostUploadBytes + 1<<20 // room for the other parts
	}
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, limit)
	err := v.r.ParseForm()
	if uploading && err == nil {
		err = v.r.ParseMultipartForm(limit)
	}
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case tooLarge && uploading:
		return fault.New(fault.TooLarge, "The file is over the limit of "+fault.Size(schema.MostUploadBytes)+".", "Go back and choose a smaller one.")
	case tooLarge:
		return fault.New(fault.TooLarge, "The form is over the limit of "+fault.Size(limit)+".", "Go back and shorten its text.")
	case err != nil:
		return fault.New(fault.InvalidArgument, "The form or the address cannot be read.", "Reload the page and try again.")
	case posted:
		return v.Site.CheckCSRF(v.r, &account.Session{Principal: v.caller, CSRF: v.csrf})
	}
	return nil
}

// arguments builds an operation's input from names and values in turn. Empty texts are left out.
func arguments(namesAndValues ...any) (sent wire.Members) {
	for name, value := range wire.Of(namesAndValues...).All() {
		if value != "" {
			sent = append(sent, wire.Member{Name: name, Value: value})
		}
	}
	return sent
}

// run calls an operation as the member, with the form's idempotency key where the operation takes one.
func (v *visit) run(op *schema.Operation, sent wire.Members) (*operation.Result, error) {
	if op.Input.Field(schema.IdempotencyKey) != nil {
		sent = append(sent, arguments(schema.IdempotencyKey, v.r.PostFormValue(onceField))...)
	}
	args, err := wire.Check(op, sent, wire.Dialect{})
	if err != nil {
		return nil, err
	}
	compact := op.Verb == schema.List && !op.Resource.Raw
	return v.Engine.Run(v.r.Context(), operation.Call{Op: op, Args: args, Caller: v.caller, Via: operation.ViaConsole, Compact: compact})
}

// ask is run for a caller that needs only the answer's value.
func ask[T any](v *visit, id string, sent wire.Members) (answer T, err error) {
	result, err := v.run(v.schema.Operation(id), sent)
	if err == nil {
		answer, _ = result.Value.(T)
	}
	return answer, err
}

func (v *visit) list(r *schema.Resource, sent wire.Members) (*record.List, error) {
	return ask[*record.List](v, schema.List.OperationID(r), sent)
}

// get reads the record that a path's segment names: digits are an id, and anything else a slug.
func (v *visit) get(r *schema.Resource, idOrSlug string) (record.Record, error) {
	key := r.Key + "_slug"
	if _, err := strconv.ParseUint(idOrSlug, 10, 50); err == nil {
		key = r.Key + "_id"
	} else if !r.HasSlug || !fieldtype.IsSlug(idOrSlug) {
		return nil, fault.New(fault.NotFound, "There is no "+r.Label()+" "+fault.Quote(idOrSlug)+".", "Check the link, or search for it.")
	}
	return ask[record.Record](v, schema.Get.OperationID(r), arguments(key, idOrSlug))
}

func (v *visit) read(work func(*operation.Tx) error) error {
	return v.Engine.Read(v.r.Context(), operation.Origin{Caller: v.caller, Via: operation.ViaConsole}, work)
}

// may reports whether the member can use a resource's verb, which decides whether its control is shown.
func (v *visit) may(r *schema.Resource, verb schema.Verb) bool {
	return v.mayRun(v.operationOn(r, verb))
}

func (v *visit) mayRun(op *schema.Operation) bool { return op != nil && v.caller.Permit(op) == nil }

// refused keeps an error for the page that is shown next.
func (v *visit) refused(err error) {
	if err != nil {
		v.problem = fault.Report(v.r.Context(), err)
	}
}

// finish goes on to a page, which says what the write did.
func (v *visit) finish(path string, changeID int64) error {
	http.Redirect(v.w, v.r, withQuery(path, doneParameter, id(changeID)), http.StatusSeeOther)
	return nil
}

// perform runs a write and goes on to a path. After a refusal it shows a page again, with the reason.
func (v *visit) perform(op string, sent wire.Members, path string, again func() error) error {
	result, err := v.run(v.schema.Operation(op), sent)
	if err != nil {
		v.refused(err)
		return again()
	}
	return v.finish(path, result.ChangeID)
}

func (v *visit) today() record.Date { return record.DateOf(v.now) }

func id(number int64) string { return strconv.FormatInt(number, 10) }

// unlessMissing drops the error of a record that is not there.
func unlessMissing(err error) error {
	if fault.Is(err, fault.NotFound) {
		return nil
	}
	return err
}
