package cli

import "github.com/spf13/cobra"

func (p *program) mcpCommands() []*cobra.Command { return nil }
