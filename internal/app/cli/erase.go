package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
)

// eraseOptions is what the erase command was asked to do.
type eraseOptions struct {
	workspace, deletedBefore string
	force, dryRun            bool
}

func (p *program) eraseCommand() *cobra.Command {
	var o eraseOptions
	cmd := &cobra.Command{
		Use: "erase {KIND ID | --deleted-before DATE}", Short: "Remove a record's past for good", Args: o.check,
		Long: "Remove a record's past for good: a live record's earlier values, or all of a deleted one.\n\n" +
			"Changes that touched the record can no longer be reverted. Backups made earlier still hold it.",
		RunE: p.withApp(o.run),
	}
	flags := cmd.Flags()
	flags.StringVar(&o.workspace, "workspace", "", "the workspace's `slug`, when there are several")
	flags.StringVar(&o.deletedBefore, "deleted-before", "", "erase every record that was deleted before this `day`, as YYYY-MM-DD")
	flags.BoolVar(&o.force, "force", false, "confirm --deleted-before")
	flags.BoolVar(&o.dryRun, "dry-run", false, "list and count, but erase nothing")
	return cmd
}

func (o *eraseOptions) check(cmd *cobra.Command, args []string) error {
	switch byDate := cmd.Flags().Changed("deleted-before"); {
	case !byDate && len(args) == 2:
		return nil
	case !byDate || len(args) > 0:
		return errors.New("give either KIND and ID, or --deleted-before DATE")
	case !o.force && !o.dryRun:
		return fault.New(fault.InvalidOperation, "--deleted-before erases many records for good, so it needs --force.",
			"See what it would erase with --dry-run first.")
	}
	return nil
}

func (o *eraseOptions) run(cmd *cobra.Command, a *wiring.App, args []string) error {
	owner, err := a.Accounts.LocalOwner(cmd.Context(), o.workspace)
	if err != nil {
		return err
	}
	var erased *model.Erased
	origin := operation.Origin{Caller: owner, Via: operation.ViaCLI, Operation: ops.EraseRecord, DryRun: o.dryRun}
	_, err = a.Engine.Write(cmd.Context(), origin, func(tx *operation.Tx) (err error) {
		erased, err = o.erase(tx, args)
		return err
	})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), o.report(erased))
	return err
}

func (o *eraseOptions) erase(tx *operation.Tx, args []string) (*model.Erased, error) {
	if len(args) == 0 {
		day, err := time.ParseInLocation(time.DateOnly, o.deletedBefore, tx.Zone())
		if err != nil {
			return nil, fmt.Errorf("--deleted-before takes a day as YYYY-MM-DD, not %q", o.deletedBefore)
		}
		return wiring.Eraser.EraseDeleted(tx, record.TimeOf(day))
	}
	id, err := strconv.ParseInt(args[1], 10, 64)
	if err != nil {
		return nil, fmt.Errorf("ID is the record's number, not %q", args[1])
	}
	return wiring.Eraser.EraseRecord(tx, ops.EraseRecordInput{Kind: args[0], ID: id})
}

func (o *eraseOptions) report(erased *model.Erased) string {
	lines := record.Map(erased.Records, func(link *model.RecordLink) string { return fmt.Sprint(link.Kind, " ", link.ID) })
	if more := erased.RecordCount - int64(len(lines)); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	did := "Erased"
	if o.dryRun {
		did = "Dry run: would erase"
	}
	return strings.Join(append(lines, fmt.Sprintf("%s the past of %s, in %s of history.", did,
		english.Plural(int(erased.RecordCount), "record", ""), english.Plural(int(erased.EntryCount), "entry", "entries"))), "\n")
}
