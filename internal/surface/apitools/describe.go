// Package apitools holds the generic tools, which let an agent find, learn and call any REST route.
package apitools

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/example"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/toolset"
	"github.com/project-apps/project-apps/internal/engine/wire"
	"github.com/project-apps/project-apps/internal/surface/rest"
)

// Handlers implements ops.EndpointsHandlers.
type Handlers struct {
	// API is called on first use, so that a command which needs no routes does not build them.
	API func() *rest.API
}

// blocked says why api_call refuses a route, or "" when it does not.
func blocked(ctx context.Context, op *schema.Operation) string {
	if op.Route.Blocked == "" && op.Route.Method != http.MethodGet && toolset.ReadOnly(ctx) {
		return "Writing is turned off here, so api_call takes only GET."
	}
	return op.Route.Blocked
}

// ListEndpoints lists the routes whose path holds the filter, in the spec's order.
func (h Handlers) ListEndpoints(tx *operation.Tx, in ops.ListEndpointsInput) (*model.Endpoints, error) {
	answer := &model.Endpoints{}
	for _, op := range tx.Engine.Schema.Operations {
		if op.Route == nil || in.Method != "" && in.Method != op.Route.Method {
			continue
		}
		if path := h.API().PathOf(op); strings.Contains(naming.Loose(path), naming.Loose(in.Filter)) {
			controller := op.Family
			if op.Resource != nil {
				controller = op.Resource.Plural
			}
			answer.Endpoints = append(answer.Endpoints, &model.Endpoint{
				Method: op.Route.Method, Path: path, Controller: controller, LikelyScopes: example.Scopes(op), Blocked: blocked(tx.Ctx, op),
			})
		}
	}
	answer.Total = int64(len(answer.Endpoints))
	return answer, nil
}

// DescribeEndpoint takes a path as list_endpoints gives it, or with a real id.
func (h Handlers) DescribeEndpoint(tx *operation.Tx, in ops.DescribeEndpointInput) (*model.EndpointDescription, error) {
	address, err := parsePath(in.Path)
	if err != nil {
		return nil, err
	}
	op, err := h.API().Match(tx.Ctx, in.Method, address.Path)
	if err != nil {
		return nil, err
	}
	s := tx.Engine.Schema
	answer := &model.EndpointDescription{Method: op.Route.Method, Path: h.API().PathOf(op), Summary: example.Summary(op), Blocked: blocked(tx.Ctx, op)}
	var parameters, request, response error
	answer.Parameters, parameters = parametersOf(op).MarshalJSON()
	if example.TakesBody(op) {
		answer.RequestBody, request = sampleBody(s, op).MarshalJSON()
	}
	if op.Route.Transport != "download" {
		answer.ResponseSample, response = example.Response(s, op).MarshalJSON()
	}
	return answer, errors.Join(parameters, request, response)
}

// sampleBody also holds what HTTP clients send as headers, which api_call has none of.
func sampleBody(s *schema.Schema, op *schema.Operation) wire.Members {
	body := example.RequestFor(s, op).Body
	for _, arg := range example.RouteArguments(s, op) {
		if f := op.Input.Field(arg.Name); f.In == schema.InHeader {
			body = append(body, wire.Member{Name: f.Camel, Value: arg.Value})
		}
	}
	return body
}

// parametersOf gives each argument's type in a few words, by where api_call takes it.
func parametersOf(op *schema.Operation) (parameters wire.Members) {
	var query, body []*schema.Field
	var identity []string
	for _, f := range op.Input.Fields {
		switch {
		case f.In == schema.InPath:
			identity = append(identity, f.Camel)
		case f.In == schema.InQuery || f.In == schema.InHeader:
			query = append(query, f)
		case f.In == schema.InBody && f.Name != schema.Version:
			body = append(body, f)
		}
	}
	if identity != nil {
		parameters = append(parameters, wire.Member{Name: "path", Value: wire.Members{{Name: "id", Value: strings.Join(identity, " or ")}}})
	}
	if query != nil {
		parameters = append(parameters, wire.Member{Name: "query", Value: describeFields(op.Input, query, nil)})
	}
	if body != nil {
		parameters = append(parameters, wire.Member{Name: "body", Value: describeFields(op.Input, body, nil)})
	}
	return parameters
}

// describeFields is told which shapes it is inside, since one may hold itself.
func describeFields(shape *schema.Shape, fields []*schema.Field, outer []*schema.Shape) (described wire.Members) {
	for _, f := range fields {
		if f.In == "" && shape.Kind == schema.Input {
			continue
		}
		var value any = describeType(shape, f)
		if f.Type == schema.Object && !slices.Contains(outer, f.Shape) {
			value = describeFields(f.Shape, f.Shape.Fields, append(outer, f.Shape))
			for range f.List {
				value = []any{value}
			}
		}
		described = append(described, wire.Member{Name: f.Camel, Value: value})
	}
	return described
}

func describeType(shape *schema.Shape, f *schema.Field) string {
	text := string(f.Type) + strings.Repeat("[]", f.List)
	if f.Type == schema.Enum {
		text = strings.Join(f.Enum, "|")
	}
	note := func(applies bool, format string, values ...any) {
		if applies {
			text += fmt.Sprintf(format, values...)
		}
	}
	note(f.Many, ", one or several")
	note(f.Required, ", required")
	for _, group := range shape.Needs {
		note(group[0] == f.Name, ", required unless %s is sent", naming.Camel(strings.Join(group[1:], " or ")))
	}
	note(f.Nullable, ", or null")
	note(f.Default != nil && f.List == 0, ", default %s", strings.Trim(string(f.Default), `"`))
	if f.Max != nil {
		note(true, ", at most %.0f", *f.Max)
	}
	note(f.Doc != "", ". %s", f.Doc)
	return text
}
