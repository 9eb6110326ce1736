package account

import (
	"context"

	"gorm.io/gorm/clause"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// What an empty database starts with.
const (
	MainWorkspace = "main"
	FirstOwner    = "owner@localhost"
)

// Seed fills a new workspace, in the transaction that makes it, as its owner.
type Seed = func(*store.Conn, *access.Principal) error

// setting is a value that the whole installation shares.
type setting struct{ Name, Value string }

// setOnce stores a setting unless it is there, and reports whether it did.
func setOnce(c *store.Conn, name, value string) (bool, error) {
	stored := c.ORM().Clauses(clause.OnConflict{DoNothing: true}).Create(&setting{name, value})
	return stored.RowsAffected == 1, stored.Error
}

// Bootstrap gives an empty database its first workspace and owner. It leaves any other database alone.
func (s *Service) Bootstrap(ctx context.Context, seed Seed) error {
	if existing, err := s.Workspaces(ctx); err != nil || len(existing) > 0 {
		return err
	}
	return s.db.Write(ctx, 0, func(c *store.Conn) error {
		if existing, err := allWorkspaces(c); err != nil || len(existing) > 0 {
			return err
		}
		if _, err := setOnce(c, signingKeySetting, NewSecret()); err != nil {
			return err
		}
		_, err := s.createWorkspace(c, access.Workspace{Slug: MainWorkspace}, FirstOwner, seed)
		return err
	})
}

// FirstStart runs work once in a database's life, as the main workspace's owner, and reports whether this was the time.
// If work fails, the next start tries again.
func (s *Service) FirstStart(ctx context.Context, work func(*operation.Tx) error) (first bool, err error) {
	const name = "first_served_at"
	var served string
	err = s.db.ReadOnce(ctx, func(c *store.Conn) error {
		served, err = c.Setting(name)
		return err
	})
	if err != nil || served != "" {
		return false, err
	}
	owner, err := s.LocalOwner(ctx, MainWorkspace)
	if err != nil {
		return false, err
	}
	err = s.Write(ctx, owner, func(tx *operation.Tx) error {
		if first, err = setOnce(tx.SQL(), name, string(s.timestamp())); err != nil || !first {
			return err
		}
		return work(tx)
	})
	return first, err
}
