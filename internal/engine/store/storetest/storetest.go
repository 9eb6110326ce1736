// Package storetest gives each test an empty database of its own.
package storetest

import (
	"context"
	"crypto/rand"
	"io/fs"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/project-apps/project-apps/internal/engine/store"
)

// PostgresVariable holds the URL of a throw-away cluster. When it is set, tests run on PostgreSQL.
const PostgresVariable = "TEST_POSTGRES_URL"

// Config names an empty database that is removed when the test ends.
func Config(t testing.TB) store.Config {
	t.Helper()
	config := store.Config{DataDir: t.TempDir()}
	cluster := os.Getenv(PostgresVariable)
	if cluster == "" {
		return config
	}
	address, err := url.Parse(cluster)
	if err != nil {
		t.Fatalf("%s: %v", PostgresVariable, err)
	}
	name := "test_" + strings.ToLower(rand.Text())
	administer(t, cluster, "CREATE DATABASE "+name)
	t.Cleanup(func() { administer(t, cluster, "DROP DATABASE "+name+" WITH (FORCE)") })
	address.Path = "/" + name
	config.URL = address.String()
	return config
}

// Open returns an empty, migrated database that is closed when the test ends.
func Open(t testing.TB, migrations fs.FS) *store.DB {
	t.Helper()
	return OpenAt(t, Config(t), migrations)
}

// OpenAt is Open for a given database. Opening one twice is as two processes would.
func OpenAt(t testing.TB, config store.Config, migrations fs.FS) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	if err := db.Migrate(t.Context(), migrations); err != nil {
		t.Fatal(err)
	}
	return db
}

func administer(t testing.TB, cluster, statement string) {
	t.Helper()
	ctx := context.Background() // the test's own context has ended when cleanups run
	conn, err := pgx.Connect(ctx, cluster)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close(ctx) }()
	if _, err := conn.Exec(ctx, statement); err != nil {
		t.Fatal(err)
	}
}
