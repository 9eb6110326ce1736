package codegen

import (
	"net/http"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/project-apps/project-apps/internal/engine/example"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// sdk is what the templates of both SDKs see.
type sdk struct {
	Job
	Marker, SampleURL string
	Faults            []fault.Entry
	Methods           []sdkMethod
	// document is the published OpenAPI document, as JSON.
	document []byte
}

func generateSDKs(job Job, out *Output) error {
	document, err := publishedOpenAPI(job.Schema)
	if err != nil {
		return err
	}
	s := sdk{Job: job, Marker: Marker, SampleURL: example.SampleURL, Faults: fault.Catalogue, document: document}
	for _, op := range routed(job.Schema) {
		// A webhook's sender signs its own requests.
		if op.Route.Transport != "webhook" {
			s.Methods = append(s.Methods, sdkMethod{op})
		}
	}
	var steps errgroup.Group
	steps.Go(func() error { return s.generateGo(out) })
	steps.Go(func() error { return s.generateTypeScript(out) })
	return steps.Wait()
}

// sdkMethod is a route as the SDKs offer it.
type sdkMethod struct{ *schema.Operation }

func (m sdkMethod) fields(keep func(*schema.Field) bool) []*schema.Field {
	return slices.DeleteFunc(slices.Clone(m.Input.Fields), func(f *schema.Field) bool { return !keep(f) })
}

// Comment says what the method does and who may call it.
func (m sdkMethod) Comment() string { return strings.Join(strings.Fields(routeDoc(m.Operation)), " ") }

// Identity holds the id, the id and the slug, or nothing.
func (m sdkMethod) Identity() []*schema.Field {
	return m.fields(func(f *schema.Field) bool { return f.In == schema.InPath })
}

// Query leaves out dry_run, which is an option.
func (m sdkMethod) Query() []*schema.Field {
	return m.fields(func(f *schema.Field) bool { return f.In == schema.InQuery && f.Name != schema.DryRun })
}

// NeedsQuery reports whether a part of the query is required.
func (m sdkMethod) NeedsQuery() bool {
	return slices.ContainsFunc(m.Query(), func(f *schema.Field) bool { return f.Required })
}

// Body names the schema of the request's body, if there is one.
func (m sdkMethod) Body() string {
	switch {
	case !example.TakesBody(m.Operation):
		return ""
	case m.Verb != "":
		return naming.Go(m.ResourceName + "_" + string(m.Verb))
	}
	return naming.Go(m.ID + "_body")
}

// BodyIsOption holds for an action on a record that needs no argument. Its body comes as an option,
// so that giving such an action its first argument breaks no caller.
func (m sdkMethod) BodyIsOption() bool {
	return m.Verb == "" && m.Route.Method == http.MethodPost && len(m.Identity()) > 0 && m.Body() != "" &&
		!slices.ContainsFunc(m.BodyFields(), func(f *schema.Field) bool { return f.Required })
}

// BodyFields lists the arguments in the request's body.
func (m sdkMethod) BodyFields() []*schema.Field { return example.BodyFields(m.Operation) }

// FilePart names the part of a multipart body that holds the file.
func (m sdkMethod) FilePart() string {
	for _, f := range m.fields(func(f *schema.Field) bool { return f.Type == schema.Bytes }) {
		return f.Camel
	}
	return ""
}

// Downloads reports whether the answer is bytes.
func (m sdkMethod) Downloads() bool { return m.Route.Transport == "download" }

// Options names those that the method takes.
func (m sdkMethod) Options() (names []string) {
	for _, option := range [][2]string{{schema.DryRun, "dryRun"}, {schema.ExpectedVersion, "ifVersion"}, {schema.IdempotencyKey, "idempotencyKey"}} {
		if m.Input.Field(option[0]) != nil {
			names = append(names, option[1])
		}
	}
	return names
}

// Repeat says when a request that may have run can be sent again. A replayed answer lacks its secrets,
// so a call that makes one fails rather than seem to succeed.
func (m sdkMethod) Repeat() string {
	switch {
	case m.Route.Method == http.MethodGet:
		return "always"
	case m.Input.Field(schema.IdempotencyKey) != nil && !slices.ContainsFunc(m.Output.Fields, func(f *schema.Field) bool { return f.Secret }):
		return "withKey"
	}
	return "never"
}

// Item names the schema of the items of an answer that comes in pages, or is "".
func (m sdkMethod) Item() string {
	items := m.Output.Field("items")
	next := m.Output.Field("next_cursor")
	if items == nil || items.Shape == nil || m.Input.Field("cursor") == nil || next == nil || !next.Nullable {
		return ""
	}
	if items.Shape.Kind == schema.Row {
		return naming.Go(items.Shape.Resource)
	}
	return naming.Go(items.Shape.Name)
}

// All is the snake_case name of the method that goes through every page.
func (m sdkMethod) All() string { return "all_" + strings.TrimPrefix(m.ID, "list_") }
