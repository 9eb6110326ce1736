package app

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/project-apps/project-apps/internal/account"
	"github.com/project-apps/project-apps/internal/gate"
)

func (a *App) openAccounts(ctx context.Context) error {
	a.Accounts = account.New(a.DB, a.Schema, account.Options{PublicURL: a.Settings.BaseURL()})
	return a.Accounts.Bootstrap(ctx, a.SeedWorkspace)
}

func (a *App) mountAccounts(*http.ServeMux) (err error) {
	a.Gate, err = gate.New(a.Accounts, gate.Options{Addr: a.Settings.Addr, PublicURL: a.Settings.PublicURL, RateLimit: a.Settings.RateLimit})
	return err
}

// announce prints how to reach the server. Its first address is the local one, and owner.key exists by then.
func (a *App) announce(_ context.Context, out io.Writer) error {
	_, err := fmt.Fprintln(out, a.Settings.LocalURL())
	return err
}
