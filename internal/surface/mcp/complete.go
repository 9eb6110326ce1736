package mcp

import (
	"context"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// completer suggests enum values and slugs for the arguments of prompts and resource templates.
type completer struct{ *Server }

func (c completer) CompletePromptArgument(ctx context.Context, name string, argument mcp.CompleteArgument, _ mcp.CompleteContext) (*mcp.Completion, error) {
	op := c.promptOperation(name)
	if op == nil {
		return nil, refuse(ctx, fault.New(fault.NotFound, "There is no prompt "+fault.Quote(name)+".", "Call prompts/list for the prompts that there are."))
	}
	return c.complete(ctx, op, argument)
}

func (c completer) CompleteResourceArgument(ctx context.Context, uri string, argument mcp.CompleteArgument, _ mcp.CompleteContext) (*mcp.Completion, error) {
	op := c.resourceOperation(uri)
	if op == nil {
		return nil, refuse(ctx, c.unknownResource(uri))
	}
	return c.complete(ctx, op, argument)
}

func (c completer) complete(ctx context.Context, op *schema.Operation, argument mcp.CompleteArgument) (*mcp.Completion, error) {
	const mostValues = 100 // the protocol's limit
	completion := &mcp.Completion{}
	if hides(ctx, op) || op.Input.Field(argument.Name) == nil {
		return completion, nil
	}
	f := op.Input.Field(argument.Name)
	for _, value := range f.Enum {
		if strings.HasPrefix(naming.Loose(value), naming.Loose(argument.Value)) {
			completion.Values = append(completion.Values, value)
		}
	}
	if f.Ref != "" && f.Type == schema.String {
		err := c.engine.Read(ctx, operation.Origin{Caller: access.From(ctx), Via: operation.ViaMCP, Operation: op.ID}, func(tx *operation.Tx) (err error) {
			completion.Values, err = tx.Records(f.Ref).Complete(argument.Value, mostValues+1)
			return err
		})
		if err != nil {
			return nil, refuse(ctx, err)
		}
	}
	if completion.HasMore = len(completion.Values) > mostValues; completion.HasMore {
		completion.Values = completion.Values[:mostValues]
	}
	return completion, nil
}
