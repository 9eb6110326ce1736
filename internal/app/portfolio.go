package app

import (
	"context"

	"github.com/project-apps/project-apps/internal/access"
	"github.com/project-apps/project-apps/internal/store"
)

func (a *App) registerPortfolio() {}

// SeedWorkspace gives a new workspace its starting canon.
func (a *App) SeedWorkspace(*store.Conn, *access.Principal) error { return nil }

// FillDemo puts the sample studio into the main workspace, if that is empty.
func (a *App) FillDemo(context.Context) error { return nil }
