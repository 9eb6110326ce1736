package cli

import "github.com/spf13/cobra"

func (p *program) transferCommands() []*cobra.Command { return nil }
