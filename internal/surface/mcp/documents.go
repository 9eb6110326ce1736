package mcp

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/toolset"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

const documentType = "application/json"

func (s *Server) addResources() {
	for _, resource := range s.engine.Schema.MCPResources {
		read := func(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			return s.readResource(ctx, resource, request.Params)
		}
		if strings.Contains(resource.URI, "{") {
			s.protocol.AddResourceTemplate(mcp.NewResourceTemplate(resource.URI, resource.Name,
				mcp.WithTemplateDescription(resource.Doc), mcp.WithTemplateMIMEType(documentType)), read)
		} else {
			s.protocol.AddResource(mcp.NewResource(resource.URI, resource.Name, mcp.WithResourceDescription(resource.Doc), mcp.WithMIMEType(documentType)), read)
		}
	}
	// mcp-go's own refusal names no choices. This template matches last, and no list shows it.
	unknown := func(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		return nil, refuseResource(ctx, request.Params.URI, s.unknownResource(request.Params.URI))
	}
	s.protocol.AddResourceTemplate(mcp.NewResourceTemplate("{+uri}", "unknown"), unknown)
}

func (s *Server) unknownResource(uri string) error {
	known := record.Map(s.engine.Schema.MCPResources, func(resource *schema.MCPResource) string { return resource.URI })
	return fault.New(fault.NotFound, "There is no resource "+fault.Quote(uri)+".", "The resources are: "+strings.Join(known, ", ")+".")
}

// readResource is never cut: a document is attached whole, not shown as a tool's result is.
func (s *Server) readResource(ctx context.Context, resource *schema.MCPResource, params mcp.ReadResourceParams) ([]mcp.ResourceContents, error) {
	sent, _ := wire.ParseObject(resource.Arguments) // most resources have none
	for name, matched := range params.Arguments {
		values, _ := matched.([]string)
		sent = append(sent, wire.Member{Name: name, Value: strings.Join(values, ",")})
	}
	text, err := s.document(ctx, resource.Operation, sent)
	if err != nil {
		return nil, refuseResource(ctx, params.URI, err)
	}
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: params.URI, MIMEType: documentType, Text: string(text)}}, nil
}

func refuseResource(ctx context.Context, uri string, err error) error {
	err = refuse(ctx, err)
	r := requestIn(ctx)
	r.refusal.uri = uri
	if r.failure.Code == fault.NotFound && !server.IsModernRequest(ctx) {
		r.refusal.code = mcp.RESOURCE_NOT_FOUND
	}
	return err
}

func (s *Server) addPrompts() {
	for _, prompt := range s.engine.Schema.Prompts {
		described := mcp.Prompt{Name: prompt.Name, Description: prompt.Doc}
		for _, f := range s.engine.Schema.Operation(prompt.Operation).Input.Fields {
			if !f.Unlisted {
				described.Arguments = append(described.Arguments, mcp.PromptArgument{Name: f.Name, Description: describeArgument(f), Required: f.Required})
			}
		}
		s.protocol.AddPrompt(described, func(ctx context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			var sent wire.Members
			for _, name := range slices.Sorted(maps.Keys(request.Params.Arguments)) {
				sent = append(sent, wire.Member{Name: name, Value: request.Params.Arguments[name]})
			}
			answer, err := s.document(ctx, prompt.Operation, sent)
			if err != nil {
				return nil, refuse(ctx, err)
			}
			text := mcp.NewTextContent(gjson.GetBytes(answer, "text").String())
			return mcp.NewGetPromptResult(prompt.Doc, []mcp.PromptMessage{mcp.NewPromptMessage(mcp.RoleUser, text)}), nil
		})
	}
}

func describeArgument(f *schema.Field) string {
	switch {
	case f.Doc != "":
		return f.Doc
	case f.Ref != "":
		return "Only this " + f.Ref + "."
	case f.Enum != nil:
		return "One of: " + strings.Join(f.Enum, ", ") + "."
	}
	return ""
}

func (s *Server) document(ctx context.Context, operationID string, sent wire.Members) ([]byte, error) {
	op := s.engine.Schema.Operation(operationID)
	if err := access.From(ctx).Permit(op); err != nil {
		return nil, err
	}
	in, err := s.check(ctx, op, sent)
	if err != nil {
		return nil, err
	}
	return in.read(ctx)
}

// listFilters keep each list to what the caller may read.
func (s *Server) listFilters() *server.Hooks {
	hooks := &server.Hooks{}
	hooks.AddAfterListResources(func(ctx context.Context, _ any, _ *mcp.ListResourcesRequest, result *mcp.ListResourcesResult) {
		result.Resources = slices.DeleteFunc(result.Resources, func(r mcp.Resource) bool { return hides(ctx, s.resourceOperation(r.URI)) })
	})
	hooks.AddAfterListResourceTemplates(func(ctx context.Context, _ any, _ *mcp.ListResourceTemplatesRequest, result *mcp.ListResourceTemplatesResult) {
		result.ResourceTemplates = slices.DeleteFunc(result.ResourceTemplates, func(t mcp.ResourceTemplate) bool {
			return hides(ctx, s.resourceOperation(t.URITemplate.Raw()))
		})
	})
	hooks.AddAfterListPrompts(func(ctx context.Context, _ any, _ *mcp.ListPromptsRequest, result *mcp.ListPromptsResult) {
		result.Prompts = slices.DeleteFunc(result.Prompts, func(p mcp.Prompt) bool { return hides(ctx, s.promptOperation(p.Name)) })
		for i, prompt := range result.Prompts {
			result.Prompts[i].Arguments = slices.Clone(prompt.Arguments)
			for j, argument := range prompt.Arguments {
				result.Prompts[i].Arguments[j].Name = s.promptOperation(prompt.Name).Input.Field(argument.Name).Key(toolset.From(ctx).Camel)
			}
		}
	})
	return hooks
}

func hides(ctx context.Context, op *schema.Operation) bool {
	return op == nil || access.From(ctx).Permit(op) != nil
}

func (s *Server) resourceOperation(uri string) *schema.Operation {
	for _, resource := range s.engine.Schema.MCPResources {
		if resource.URI == uri {
			return s.engine.Schema.Operation(resource.Operation)
		}
	}
	return nil
}

func (s *Server) promptOperation(name string) *schema.Operation {
	for _, prompt := range s.engine.Schema.Prompts {
		if prompt.Name == name {
			return s.engine.Schema.Operation(prompt.Operation)
		}
	}
	return nil
}
