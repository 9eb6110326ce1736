// Package example makes believable requests and answers from the spec's examples, for the OpenAPI
// document, the site, describe_endpoint and the tests.
package example

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// SampleURL stands for the server in examples.
const SampleURL = "http://127.0.0.1:8010"

// Request is a call as REST carries it.
type Request struct {
	Method string
	// Path includes the base path, and has its {id} filled.
	Path   string
	Query  url.Values
	Header http.Header
	// Body is in camelCase, and nil when the route takes none.
	Body wire.Members
}

// Target is the path with its query.
func (r Request) Target() string {
	return (&url.URL{Path: r.Path, RawQuery: r.Query.Encode()}).String()
}

// Arguments is an operation's example, in snake_case.
func Arguments(op *schema.Operation) wire.Members {
	args, _ := wire.ParseObject(op.Example) // the spec's checks have read it
	return args
}

// RouteArguments is the example as the operation's route can take it. PUT always names a record, and
// its sample leaves out the child lists, which would replace that record's own.
func RouteArguments(s *schema.Schema, op *schema.Operation) wire.Members {
	if op.Verb != schema.Save {
		return Arguments(op)
	}
	own := slices.DeleteFunc(Arguments(op), func(arg wire.Member) bool { return op.Input.Field(arg.Name).Storage == schema.Children })
	return slices.Concat(IdentityOf(s, op.Resource), wire.Members{{Name: schema.ExpectedVersion, Value: 1}}, own)
}

// IdentityOf names the record that a resource's examples work on.
func IdentityOf(s *schema.Schema, r *schema.Resource) wire.Members {
	if get := s.OperationOn(r, schema.Get); get != nil {
		return Arguments(get)
	}
	return wire.Members{{Name: r.Key + "_id", Value: 1}}
}

// RequestFor is the sample request of an operation that has a route.
func RequestFor(s *schema.Schema, op *schema.Operation) Request {
	return Place(s, op, RouteArguments(s, op))
}

// Place puts each argument where the operation's route carries it.
func Place(s *schema.Schema, op *schema.Operation, args wire.Members) Request {
	request := Request{Method: op.Route.Method, Path: s.BasePath + op.Route.Path, Query: url.Values{}, Header: http.Header{}}
	if TakesBody(op) {
		request.Body = wire.Members{}
	}
	for _, arg := range args {
		switch f := op.Input.Field(arg.Name); {
		case f == nil && request.Body == nil:
			request.Query.Add(arg.Name, fmt.Sprint(arg.Value))
		case f == nil:
			request.Body = append(request.Body, arg)
		case f.In == schema.InPath:
			request.Path = strings.Replace(request.Path, "{id}", fmt.Sprint(arg.Value), 1)
		case f.Name == schema.ExpectedVersion:
			request.Header.Set("If-Match", fmt.Sprintf(`"%v"`, arg.Value))
		case f.Name == schema.IdempotencyKey:
			request.Header.Set("Idempotency-Key", fmt.Sprint(arg.Value))
		case f.In == schema.InQuery:
			values, isList := arg.Value.([]any)
			if !isList {
				values = []any{arg.Value}
			}
			for _, value := range values {
				request.Query.Add(f.Camel, fmt.Sprint(value))
			}
		default:
			request.Body = append(request.Body, wire.Member{Name: f.Camel, Value: inCamel(f, arg.Value)})
		}
	}
	return request
}

// BodyFields lists the arguments that an operation's route takes in its body.
func BodyFields(op *schema.Operation) []*schema.Field {
	return slices.DeleteFunc(slices.Clone(op.Input.Fields), func(f *schema.Field) bool { return f.In != schema.InBody })
}

// TakesBody reports whether an operation's route is called with a body.
func TakesBody(op *schema.Operation) bool {
	return op.Route.Method != http.MethodDelete && len(BodyFields(op)) > 0
}

// inCamel respells the keys of typed objects, and leaves free-form ones alone.
func inCamel(f *schema.Field, value any) any {
	if f.Type != schema.Object {
		return value
	}
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = inCamel(f, item)
		}
		return items
	case wire.Members:
		members := slices.Clone(value)
		for i, member := range members {
			if inner := f.Shape.Field(member.Name); inner != nil {
				members[i] = wire.Member{Name: inner.Camel, Value: inCamel(inner, member.Value)}
			}
		}
		return members
	}
	return value
}

// Scopes lists the scopes of which a request's credential needs one.
func Scopes(op *schema.Operation) []string {
	scopes := make([]string, len(op.Scopes))
	for i, family := range op.Scopes {
		scopes[i] = access.Scope(family, op.Write)
	}
	return scopes
}

// Summary says what an operation's route does. Unlike the tool for save, PUT never creates.
func Summary(op *schema.Operation) string {
	if op.Verb != schema.Save {
		return op.Doc
	}
	return "Save the whole " + op.Resource.Label() + ", given the version that was read. A field or list that is left out stays as it is; " +
		"a list that is sent updates entries by id, creates those without one and deletes the rest."
}
