//go:build faults && unix

package operate_test

import (
	"context"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/store"
)

func TestFaultsBehindPgBouncer(t *testing.T) {
	for _, mode := range []string{"session", "transaction"} {
		t.Run(mode, func(t *testing.T) {
			i, cluster := onOwnCluster(t)
			var err error
			i.Config.URL, err = cluster.StartPgBouncer(t.Context(), mode)
			must(t, err)
			s := i.Serve("--demo")
			l := newLedger(t)
			stop := l.start(func(c call) reply { return c.to(s.Client) })
			l.awaitMore(300)
			stop()
			l.verify(s.Client)
			upload(t, s.Client, noise(600_000)).OK()
			s.REST(http.MethodGet, "/search?query=push", nil).OK()
			importManyFigures(t, i, s.Client)
			importManyTasks(t, s.Client)
			i.Run("restore", "--force", saveBackup(t, i))
			s.REST(http.MethodGet, "/products/1", nil).OK()
			if strings.Contains(s.Output(), "level=ERROR") {
				t.Error("the server logged an error")
			}
		})
	}
}

// importManyFigures sends enough rows for their links to be checked once, where the role may do that.
func importManyFigures(t *testing.T, i *testbed.Instance, c testbed.Client) {
	t.Helper()
	const days = 5000
	c.REST(http.MethodPost, "/sources", `{"name":"archive","kind":"manual"}`).OK()
	rows := "date,product,source,installs\n"
	for day := range days {
		rows += time.Date(2000, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) + ",push-ups,archive,2\n"
	}
	path := filepath.Join(t.TempDir(), "figures.csv")
	must(t, os.WriteFile(path, []byte(rows), 0o600))
	i.Run("import", "metrics", path)
	c.REST(http.MethodGet, "/metrics-summary?from=2000-01-01&to=2014-01-01", nil).OK().Want("total.installs.current", 2*days)
}

// importManyTasks sends enough for a stage, twice, so that a connection meets its temporary tables' names again.
func importManyTasks(t *testing.T, c testbed.Client) {
	t.Helper()
	const tasks = 3000
	for _, owner := range []string{"First", "Second"} {
		rows := "title,product,owner\n" + strings.Repeat("Check a screen,push-ups,"+owner+"\n", tasks)
		c.REST(http.MethodPost, "/imports", map[string]any{"kind": "tasks", "csv": rows}).OK().Want("created", tasks)
		c.REST(http.MethodGet, "/tasks?count=true&limit=1&owner="+owner, nil).OK().Want("total", tasks)
	}
}

func TestFaultsARoleWithoutPrivilegesImportsAndRestores(t *testing.T) {
	i, cluster := onOwnCluster(t)
	admin, err := pgx.Connect(t.Context(), cluster.URL)
	must(t, err)
	defer func() { must(t, admin.Close(t.Context())) }()
	for _, statement := range []string{"CREATE ROLE apps LOGIN PASSWORD 'apps'", "CREATE DATABASE first OWNER apps", "CREATE DATABASE second OWNER apps"} {
		_, err := admin.Exec(t.Context(), statement)
		must(t, err)
	}
	address, err := url.Parse(cluster.URL)
	must(t, err)
	address.User, address.Path = url.UserPassword("apps", "apps"), "/first"
	i.Config.URL = address.String()
	s := i.Serve("--demo")
	importManyFigures(t, i, s.Client)
	importManyTasks(t, s.Client)
	saved := saveBackup(t, i)
	address.Path = "/second"
	other := &testbed.Instance{T: t, Config: store.Config{DataDir: t.TempDir(), URL: address.String()}}
	other.Run("restore", saved)
	wantSameRows(t, saved, saveBackup(t, other))
}

func TestFaultsDatabaseInAnotherEncodingIsRefused(t *testing.T) {
	i, cluster := onOwnCluster(t)
	admin, err := pgx.Connect(t.Context(), cluster.URL)
	must(t, err)
	defer func() { must(t, admin.Close(t.Context())) }()
	for _, encoding := range []string{"WIN1251", "SQL_ASCII"} {
		name := strings.ToLower(encoding)
		_, err := admin.Exec(t.Context(), "CREATE DATABASE "+name+" ENCODING '"+encoding+"' TEMPLATE template0")
		must(t, err)
		i.Config.URL = strings.Replace(cluster.URL, "/postgres?", "/"+name+"?", 1)
		wantFailure(t, i, "has the encoding "+encoding, "migrate")
	}
}

func TestFaultsAReadGivesUpOnALockedTable(t *testing.T) {
	_, cluster := onOwnCluster(t)
	pooled, err := cluster.StartPgBouncer(t.Context(), "transaction")
	must(t, err)
	admin, err := pgx.Connect(t.Context(), cluster.URL)
	must(t, err)
	defer func() { must(t, admin.Close(t.Context())) }()
	_, err = admin.Exec(t.Context(), "BEGIN; CREATE TABLE numbers (n INT); COMMIT; BEGIN; LOCK TABLE numbers")
	must(t, err)
	for way, address := range map[string]string{"directly": cluster.URL, "behind PgBouncer": pooled} {
		db, err := store.Open(t.Context(), store.Config{URL: address, LockWait: 50 * time.Millisecond})
		must(t, err)
		for _, read := range []func(context.Context, func(*store.Conn) error) error{db.Read, db.ReadOnce} {
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
			err := read(ctx, func(c *store.Conn) error { return c.Row("SELECT count(*) FROM numbers").Scan(new(int)) })
			if cancel(); err == nil || !strings.Contains(fault.From(err).Message, "is locked") {
				t.Errorf("%s, a read of a locked table got %v", way, err)
			}
		}
		must(t, db.Close())
	}
}
