//go:build faults && unix

package operate_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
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
			i.Run("restore", "--force", saveBackup(t, i))
			s.REST(http.MethodGet, "/products/1", nil).OK()
			if strings.Contains(s.Output(), "level=ERROR") {
				t.Error("the server logged an error")
			}
		})
	}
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
