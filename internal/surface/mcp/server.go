// Package mcp serves a schema's operations over MCP, on Streamable HTTP and on stdio.
//
// Every tool, resource and prompt is registered with mcp-go, which validates each message and dispatches it.
// Three things are done here instead. A tool's arguments go around mcp-go, which would drop the keys that
// tolerant arguments need. Tool results and the list of tools are written from JSON that is already encoded,
// which mcp-go would encode several times more. And batches are split, since mcp-go has none.
package mcp

import (
	"context"
	"sync"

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

// Identify says who the caller is now. It runs for every request, so that a revoked key stops at once.
type Identify func(context.Context) (*access.Principal, error)

// Server answers MCP requests. It keeps nothing of a client between them.
type Server struct {
	engine   *operation.Engine
	surface  Surface
	process  *toolset.Slice
	protocol *server.MCPServer
	// additions holds a request's added, by its additionKey.
	additions sync.Map
}

// New makes a server whose requests choose their tools from the process's slice.
func New(engine *operation.Engine, surface Surface, process *toolset.Slice, version string) *Server {
	spec := engine.Schema
	s := &Server{engine: engine, surface: surface, process: process}
	hooks := s.listFilters()
	hooks.AddOnRequestInitialization(refuseCursors)
	hooks.AddOnError(explainUnknownTool)
	s.protocol = server.NewMCPServer(spec.Name, version,
		server.WithTitle(spec.Title), server.WithInstructions(spec.Instructions),
		server.WithToolCapabilities(false), server.WithResourceCapabilities(false, false), server.WithPromptCapabilities(false),
		server.WithCompletions(), server.WithPromptCompletionProvider(completer{s}), server.WithResourceCompletionProvider(completer{s}),
		server.WithHooks(hooks),
	)
	s.addTools()
	s.addResources()
	s.addPrompts()
	return s
}

// answerAs is answer for a caller who is looked up first.
func (s *Server) answerAs(ctx context.Context, identify Identify, r *request) []byte {
	if r.id != nil && r.problem == nil {
		caller, err := identify(ctx)
		if ctx = access.With(ctx, caller); err != nil {
			r.reject(mcp.INVALID_REQUEST, fault.Report(ctx, err))
		}
	}
	return s.answer(ctx, nil, r)
}

// answer appends the response to a message, or nothing if it takes none. The context has the caller and the view.
func (s *Server) answer(ctx context.Context, out []byte, r *request) []byte {
	switch {
	case r.refusal != nil:
		return r.appendRefusal(out)
	case r.method == mcp.MethodNotificationCancelled:
		return out // without sessions, mcp-go would cancel any caller's request that has the same id
	case r.id != nil && r.version() != "" && !mcp.IsValidProtocolVersion(r.version()):
		// Outside its HTTP transport, mcp-go takes an unknown date before 2026-07-28 for an old revision.
		unsupported := mcp.UnsupportedProtocolVersionError{Version: r.version(), Supported: mcp.ValidProtocolVersions}.JSONRPCError()
		unsupported.ID, r.errorCode = mcp.NewRequestId(r.id), unsupported.Error.Code
		return append(out, lineOf(unsupported)...)
	}
	if !r.isForTools() || !r.modern() || !r.statesCapabilities() {
		return s.dispatch(ctx, out, r)
	}
	// The _meta that mcp-go would get is now the same for every request of the revision, and decoding it costs a third
	// of a get. So mcp-go judges it once, and what it added to that result is kept for the others.
	key := additionKey{r.method, r.version()}
	kept, _ := s.additions.Load(key)
	r.added, _ = kept.([]byte)
	if out = s.dispatch(ctx, out, r); kept == nil && r.added != nil {
		s.additions.Store(key, r.added)
	}
	return out
}

type additionKey struct {
	method   mcp.MCPMethod
	revision string
}

func (s *Server) dispatch(ctx context.Context, out []byte, r *request) []byte {
	const standInID = "tools" // quicker for mcp-go to decode than a number; appendResponse answers with the real id
	return r.appendResponse(ctx, out, s.protocol.HandleMessage(r.attachTo(ctx), r.forwarded(standInID)))
}

// refuseCursors is for the protocol's own lists, each of which is one page. mcp-go would answer with an empty one.
func refuseCursors(ctx context.Context, _, _ any) error {
	r := requestIn(ctx)
	switch r.method {
	case mcp.MethodToolsList, mcp.MethodPromptsList, mcp.MethodResourcesList, mcp.MethodResourcesTemplatesList:
		if cursor, _ := r.params.Get("cursor"); cursor != nil && cursor != "" {
			return refuse(ctx, fault.New(fault.InvalidArgument, string(r.method)+" gave out no cursor.", "Leave cursor out: the list is one page."))
		}
	default:
	}
	return nil
}
