package cli

import "github.com/spf13/cobra"

func (p *program) backupCommands() []*cobra.Command { return nil }
