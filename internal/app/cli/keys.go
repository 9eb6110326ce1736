package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/store"
)

const keyJSONUsage = "print JSON that also holds the OAuth client id and secret"

func printKey(cmd *cobra.Command, i account.Integration, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(map[string]string{
			"key": i.Key, "prefix": i.Prefix, "client_id": i.ClientID(), "client_secret": i.ClientSecret,
		})
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), i.Key)
	return err
}

func (p *program) createKey() *cobra.Command {
	var name, user, workspace string
	var scopes []string
	var service, asJSON bool
	cmd := &cobra.Command{Use: "create --name NAME", Short: "Make a key, and print it", Args: cobra.NoArgs}
	flags := cmd.Flags()
	flags.StringVar(&name, "name", "", "what the key is for, as lists and history `name` it")
	flags.StringVar(&user, "user", "", "the `email` of the member it acts as; the first owner by default")
	flags.StringVar(&workspace, "workspace", "", "the `slug` of its workspace; the user's first by default")
	flags.StringSliceVar(&scopes, "scopes", []string{access.Everything}, "its `scopes`: FAMILY:read, FAMILY:write, *:read or *")
	flags.BoolVar(&service, "service", false, "give it no user, so that it only reads")
	flags.BoolVar(&asJSON, "json", false, keyJSONUsage)
	cobra.CheckErr(cmd.MarkFlagRequired("name"))
	cmd.MarkFlagsMutuallyExclusive("user", "service")
	cmd.RunE = p.withApp(func(cmd *cobra.Command, a *wiring.App, _ []string) error {
		// An unset shell variable must not turn a member's key into the owner's.
		if flags.Changed("user") {
			own, err := workspacesOfUser(cmd, a, user)
			if err != nil {
				return err
			}
			workspace = cmp.Or(workspace, own[0].Slug)
		}
		var made account.Integration
		err := changeAccounts(cmd, a, workspace, func(tx *operation.Tx) (err error) {
			if !service {
				user = cmp.Or(user, tx.Caller.User)
			}
			made, err = account.CreateIntegration(tx, name, user, scopes)
			return err
		})
		if err != nil {
			return err
		}
		return printKey(cmd, made, asJSON)
	})
	return cmd
}

func (p *program) listKeys() *cobra.Command {
	return p.accountTable("List keys, with their last use", []string{"PREFIX", "NAME", "WORKSPACE", "USER", "SCOPES", "LAST USED"},
		func(c *store.Conn, w access.Workspace) (rows [][]string, err error) {
			integrations, err := account.Integrations(c, w.ID)
			for _, i := range integrations {
				rows = append(rows, []string{
					i.Prefix, i.Name, w.Slug, cmp.Or(i.User, "(service)"), strings.Join(i.Scopes, ","), cmp.Or(string(i.LastUsedAt), "never"),
				})
			}
			return rows, err
		})
}

// changeKey runs work on the integration that a prefix names, as it is once its workspace is held.
func changeKey(cmd *cobra.Command, a *wiring.App, prefix string, work func(*operation.Tx, account.Integration) error) error {
	found, err := a.Accounts.IntegrationByPrefix(cmd.Context(), prefix)
	if err != nil {
		return err
	}
	return changeAccounts(cmd, a, found.Workspace, func(tx *operation.Tx) error {
		current, err := account.FindIntegration(tx, found.ID)
		if err != nil {
			return err
		}
		return work(tx, current)
	})
}

func (p *program) regenerateKey() *cobra.Command {
	var user string
	var asJSON bool
	cmd := &cobra.Command{Use: "regenerate PREFIX", Short: "Replace a key, end its tokens, and print the new one", Args: cobra.ExactArgs(1)}
	cmd.Flags().StringVar(&user, "user", "", "bind it to the member with this `email`; its user stays by default")
	cmd.Flags().BoolVar(&asJSON, "json", false, keyJSONUsage)
	cmd.RunE = p.withApp(func(cmd *cobra.Command, a *wiring.App, args []string) error {
		var made account.Integration
		err := changeKey(cmd, a, args[0], func(tx *operation.Tx, i account.Integration) (err error) {
			made, err = account.RegenerateIntegration(tx, i, cmp.Or(user, i.User))
			return err
		})
		if err != nil {
			return err
		}
		if made.User == "" {
			tellPerson(cmd, "This key still has no user, so it only reads. Give --user to bind it to one.")
		}
		return printKey(cmd, made, asJSON)
	})
	return cmd
}

func (p *program) revokeKey() *cobra.Command {
	return &cobra.Command{
		Use: "revoke PREFIX", Short: "End a key and its tokens", Args: cobra.ExactArgs(1),
		RunE: p.withApp(func(cmd *cobra.Command, a *wiring.App, args []string) error {
			err := changeKey(cmd, a, args[0], account.RevokeIntegration)
			if err == nil {
				tellPerson(cmd, "Revoked the key %s.", account.PrefixOf(args[0]))
			}
			return err
		}),
	}
}
