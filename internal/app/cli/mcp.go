package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/surface/mcp"
)

const tokenVariable = variablePrefix + "TOKEN"

func (p *program) mcpCommands() []*cobra.Command {
	var workspace string
	command := &cobra.Command{
		Use: "mcp", Aliases: []string{"mcp:start"}, Short: "Serve MCP over stdio",
		Long: "Serve MCP over stdio, as the key in " + tokenVariable + " or, when that is not set, as the local owner.\n" +
			"It works beside a running serve on the same data. It is also spelled mcp:start " + programName + ".",
		ValidArgs: []string{programName}, Args: cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: p.withApp(func(cmd *cobra.Command, a *wiring.App, _ []string) error {
			return a.ServeStdio(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), stdioCaller(a, workspace))
		}),
	}
	p.addAddressFlags(command.Flags())
	p.addMCPFlags(command.Flags())
	command.Flags().StringVar(&workspace, "workspace", "", "`slug` of the workspace that the local owner acts in, when there are several")
	return []*cobra.Command{command}
}

// stdioCaller never falls back from a token to the owner: a variable that came out empty must not grant more.
func stdioCaller(a *wiring.App, workspace string) mcp.Identify {
	token, set := os.LookupEnv(tokenVariable)
	token = strings.TrimSpace(token)
	return func(ctx context.Context) (*access.Principal, error) {
		if !set {
			owner, err := a.Accounts.LocalOwner(ctx, workspace)
			if err == nil && workspace == "" {
				workspace = owner.Workspace.Slug // a workspace made later must not end the connection
			}
			return owner, err
		}
		if token == "" {
			return nil, fault.New(fault.Unauthorized, tokenVariable+" is set, but empty.", "Put a key in it, or unset it to act as the local owner.")
		}
		caller, err := a.Accounts.Authenticate(ctx, token)
		if err == nil && workspace != "" && workspace != caller.Workspace.Slug {
			return nil, fault.New(fault.Forbidden, fmt.Sprintf("The key in %s is for the workspace %s, not %s.", tokenVariable, caller.Workspace.Slug, workspace),
				"Leave --workspace out, or use a key of that workspace.")
		}
		return caller, err
	}
}
