// Package mcp serves a schema's operations over MCP, on Streamable HTTP and on stdio.
//
// mcp-go speaks the protocol: the handshakes, resources, prompts, completions, and the refusal of every
// malformed message. A well-formed tools/list or tools/call is answered here, because mcp-go would drop the
// keys that tolerant arguments need and would encode each schema and result several times.
package mcp

import (
	"context"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/toolset"
)

// Surface turns an operation's value into the generated type for the named shape, in each casing.
type Surface struct {
	Snake, Camel func(shape string, value any) any
}

// Server answers MCP requests. It keeps nothing between them.
type Server struct {
	engine   *operation.Engine
	surface  Surface
	process  *toolset.Slice
	protocol *server.MCPServer
	// modernMembers are what revision 2026-07-28 adds to every result, with a comma before them.
	modernMembers string
}

// New makes a server whose requests choose their tools from the process's slice.
func New(engine *operation.Engine, surface Surface, process *toolset.Slice, version string) *Server {
	spec := engine.Schema
	meta, _ := encode(map[string]mcp.Implementation{mcp.MetaKeyServerInfo: {Name: spec.Name, Title: spec.Title, Version: version}}) // only strings
	s := &Server{engine: engine, surface: surface, process: process, modernMembers: `,"resultType":"complete","_meta":` + string(meta)}
	s.protocol = server.NewMCPServer(spec.Name, version,
		server.WithTitle(spec.Title), server.WithInstructions(spec.Instructions),
		server.WithToolCapabilities(false), server.WithResourceCapabilities(false, false), server.WithPromptCapabilities(false),
		server.WithCompletions(), server.WithPromptCompletionProvider(completer{s}), server.WithResourceCompletionProvider(completer{s}),
		server.WithHooks(s.listFilters()),
	)
	s.addResources()
	s.addPrompts()
	return s
}

// answer appends the response to a request for which isForTools holds. The context has the caller and the view.
func (s *Server) answer(ctx context.Context, out []byte, r *request) (response []byte, refused bool) {
	start := len(out)
	out = append(r.appendOpening(out), `"result":{`...)
	var err error
	if r.method == mcp.MethodToolsList {
		out, err = appendTools(ctx, out, r)
	} else {
		out, err = s.appendCall(ctx, out, r)
	}
	if err != nil {
		return r.appendError(out[:start], mcp.INVALID_PARAMS, fault.Report(ctx, err)), true
	}
	if r.modern() {
		out = append(out, s.modernMembers...)
	}
	return append(out, "}}\n"...), false
}

func appendTools(ctx context.Context, out []byte, r *request) ([]byte, error) {
	if r.problem != nil {
		return out, r.problem
	}
	if member[string](r.params, "cursor") != "" {
		return out, fault.New(fault.InvalidArgument, "tools/list gave out no cursor.", "Leave cursor out: the list is one page.")
	}
	view := toolset.From(ctx)
	out = append(out, `"tools":[`...)
	for i, tool := range view.Tools(access.From(ctx)) {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, view.Form(tool, view.Camel).JSON...)
	}
	out = append(out, ']')
	if r.modern() {
		out = append(out, `,"ttlMs":0,"cacheScope":"private"`...) // the list depends on the caller, whose role may change
	}
	return out, nil
}

// appendCall returns an error only for a tool that the slice does not have. Any other failure is a result.
func (s *Server) appendCall(ctx context.Context, out []byte, r *request) ([]byte, error) {
	text, failed, err := s.call(ctx, r)
	if missing, ok := errors.AsType[*toolset.MissingError](err); ok {
		return out, missing.Envelope
	} else if err != nil {
		text, failed = encodeEnvelope(fault.Report(ctx, err)), true
	}
	out = appendQuoted(append(out, `"content":[{"type":"text","text":`...), text)
	if failed {
		return append(out, `}],"isError":true`...), nil
	}
	return append(append(out, `}],"structuredContent":`...), text...), nil
}
