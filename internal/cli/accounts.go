package cli

import "github.com/spf13/cobra"

func (p *program) accountCommands() []*cobra.Command { return nil }
