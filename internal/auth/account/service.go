// Package account keeps workspaces, users and their credentials, and finds out who a caller is.
// Every answer comes from the database, so a change made by any process holds on the next request.
package account

import (
	"context"
	"sync"
	"time"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// Options are the settings of a Service.
type Options struct {
	// PublicURL starts the links that people are given.
	PublicURL string
	// Now is the clock; time.Now by default.
	Now func() time.Time
	// Journal stores a write's changes in the history of the actor's workspace, in the write's transaction.
	Journal func(c *store.Conn, actor *access.Principal, changes []Change) error
}

// Service is the accounts of one database.
type Service struct {
	db        *store.DB
	schema    *schema.Schema
	options   Options
	notingUse sync.Map // the credentials whose last use is being written
}

// New makes a Service on a migrated database.
func New(db *store.DB, s *schema.Schema, options Options) *Service {
	if options.Now == nil {
		options.Now = time.Now
	}
	return &Service{db: db, schema: s, options: options}
}

// Schema describes the product that the accounts belong to.
func (s *Service) Schema() *schema.Schema { return s.schema }

// Now reads the service's clock.
func (s *Service) Now() time.Time { return s.options.Now() }

func (s *Service) timestamp() record.Time { return s.after(0) }

func (s *Service) after(lifetime time.Duration) record.Time {
	return record.TimeOf(s.Now().Add(lifetime))
}

// Seed fills a new workspace, in the transaction that makes it, as its owner.
type Seed = func(*store.Conn, *access.Principal) error

// Change is an entry for a workspace's history. It holds no secret.
type Change struct {
	Kind     string
	ID       int64
	Title    string
	Action   string
	Old, New map[string]any
}

// Tx is a write to the accounts of the actor's workspace.
type Tx struct {
	*store.Conn
	Actor *access.Principal
	// Changes is what the write has done so far. The owner of the transaction stores it in history.
	Changes []Change

	service *Service
}

// In joins a write transaction that holds the actor's workspace.
func (s *Service) In(c *store.Conn, actor *access.Principal) *Tx {
	return &Tx{Conn: c, Actor: actor, service: s}
}

// Write runs work in a transaction of its own, and stores its changes in history.
func (s *Service) Write(ctx context.Context, actor *access.Principal, work func(*Tx) error) error {
	return s.db.Write(ctx, actor.Workspace.ID, func(c *store.Conn) error { return s.journaled(c, actor, work) })
}

func (s *Service) journaled(c *store.Conn, actor *access.Principal, work func(*Tx) error) error {
	tx := s.In(c, actor)
	if err := work(tx); err != nil || len(tx.Changes) == 0 || s.options.Journal == nil {
		return err
	}
	return s.options.Journal(c, tx.Actor, tx.Changes)
}

// Note adds an entry to the write's history.
func (tx *Tx) Note(change Change) { tx.Changes = append(tx.Changes, change) }

type values = map[string]any
