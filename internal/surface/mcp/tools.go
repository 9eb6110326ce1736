package mcp

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/toolset"
)

// addTools registers the process's tools. Which of them a request has is decided when it lists or calls them.
func (s *Server) addTools() {
	var tools []server.ServerTool
	for _, tool := range s.process.Tools(nil) {
		entry := gjson.GetMany(s.process.Form(tool, false).JSON, "description", "inputSchema")
		described := mcp.NewToolWithRawSchema(tool.Name, entry[0].Str, json.RawMessage(entry[1].Raw))
		tools = append(tools, server.ServerTool{Tool: described, Handler: s.handleTool})
	}
	s.protocol.AddTools(tools...)
}

// handleTool returns an error only for a tool that the slice does not have. Any other failure is a result.
func (s *Server) handleTool(ctx context.Context, called mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	r := requestIn(ctx)
	text, failed, err := s.call(ctx, called.Params.Name, r)
	if _, missing := errors.AsType[*toolset.MissingError](err); missing {
		return nil, refuse(ctx, err)
	} else if err != nil {
		r.failure = fault.Report(ctx, err)
		text, failed = encodeEnvelope(r.failure), true
	}
	return &mcp.CallToolResult{RawStructuredContent: text, IsError: failed}, nil // appendToolResult makes the text content of it
}

// admit finds the tool for a call. It refuses only a caller who has been read again, since their role may have been raised.
func (s *Server) admit(ctx context.Context, name string) (*toolset.Tool, error) {
	view, caller := toolset.From(ctx), access.From(ctx)
	tool, err := view.Admit(name, caller)
	if tool == nil || err == nil {
		return tool, err
	}
	if caller, err = s.engine.Confirm(ctx, caller); err != nil {
		return nil, err
	}
	return view.Admit(name, caller)
}

// explainUnknownTool replaces mcp-go's bare "not found" by a refusal that names the nearest tool, or the profile that has it.
func explainUnknownTool(ctx context.Context, _ any, _ mcp.MCPMethod, _ any, err error) {
	if !errors.Is(err, server.ErrToolNotFound) {
		return
	}
	r := requestIn(ctx)
	if r.problem != nil {
		_ = refuse(ctx, r.problem) // the request keeps it
	} else if _, err := toolset.From(ctx).Admit(r.name(), access.From(ctx)); err != nil {
		_ = refuse(ctx, err)
	}
}
