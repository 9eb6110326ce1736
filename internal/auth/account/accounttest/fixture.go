package accounttest

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
	"github.com/project-apps/project-apps/migrations"
)

// Fixture is accounts on a new database, for the tests that must move the clock. Its owner has Password.
type Fixture struct {
	*account.Service
	DB    *store.DB
	Owner *access.Principal

	t       testing.TB
	elapsed atomic.Int64
}

// NewFixture makes a Fixture whose clock stands still.
func NewFixture(t testing.TB) *Fixture {
	t.Helper()
	f := &Fixture{DB: storetest.Open(t, migrations.FS), t: t}
	product := &schema.Schema{Name: "library", Title: "Library", BasePath: "/api/v1", Families: []*schema.Family{{Name: "books"}, {Name: "loans"}}}
	started := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	engine := operation.New(f.DB, product, nil)
	engine.Now = func() time.Time { return started.Add(time.Duration(f.elapsed.Load())) }
	f.Service = account.New(engine, "")
	f.Must(f.Bootstrap(t.Context(), nil))
	var err error
	f.Owner, err = f.LocalOwner(t.Context(), "")
	f.Must(err)
	hash, err := account.HashPassword(t.Context(), Password)
	f.Must(err)
	f.Must(f.SetPassword(t.Context(), account.FirstOwner, hash))
	return f
}

// Must fails the test on an error.
func (f *Fixture) Must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// Wait moves the clock forward.
func (f *Fixture) Wait(d time.Duration) { f.elapsed.Add(int64(d)) }

// Integration makes one for the owner.
func (f *Fixture) Integration(scopes ...string) (made account.Integration) {
	f.t.Helper()
	f.Must(f.Write(f.t.Context(), f.Owner, func(tx *operation.Tx) (err error) {
		made, err = account.CreateIntegration(tx, "Test", f.Owner.User, scopes)
		return err
	}))
	return made
}
