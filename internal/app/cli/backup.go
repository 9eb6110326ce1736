package cli

import (
	"github.com/spf13/cobra"

	"github.com/project-apps/project-apps/internal/app/wiring"
)

func (p *program) backupCommands() []*cobra.Command {
	backup := &cobra.Command{
		Use: "backup FILE", Short: "Write everything to one file, while the server runs", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			saved, err := wiring.Backup(cmd.Context(), p.settings, args[0])
			if err == nil {
				tellPerson(cmd, "Wrote %d rows to %s.", saved.Rows, args[0])
			}
			return err
		},
	}
	restore := &cobra.Command{Use: "restore FILE", Short: "Load a backup into SQLite or PostgreSQL, all or nothing", Args: cobra.ExactArgs(1)}
	force := restore.Flags().Bool("force", false, "replace the data that the database holds")
	restore.RunE = func(cmd *cobra.Command, args []string) error {
		loaded, err := wiring.Restore(cmd.Context(), p.settings, args[0], *force)
		if err == nil {
			tellPerson(cmd, "Restored %d rows from the backup of %s.", loaded.Rows, loaded.CreatedAt)
		}
		return err
	}
	return []*cobra.Command{backup, restore}
}
