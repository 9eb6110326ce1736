package store_test

import (
	"database/sql"
	"errors"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
)

func TestASteadyRowShowsEveryCommitOfAnyProcess(t *testing.T) {
	config, roles := storetest.Config(t), migration("00001_roles.sql", "CREATE TABLE roles (id BIGINT, role TEXT)")
	processes := []*store.DB{storetest.OpenAt(t, config, roles), storetest.OpenAt(t, config, roles)}
	ctx, stored := t.Context(), map[int64]string{}
	check := func(c *store.Conn, id int64) error {
		var role string
		err := c.SteadyRow("SELECT role FROM roles WHERE id = ?", id).Scan(&role)
		if role != stored[id] || errors.Is(err, sql.ErrNoRows) != (role == "") {
			return fmt.Errorf("%d has the role %q (%w), want %q", id, role, err, stored[id])
		}
		return nil
	}
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			db, id := rapid.SampledFrom(processes).Draw(t, "process"), rapid.Int64Range(1, 2).Draw(t, "id")
			read := func(c *store.Conn) error { return check(c, id) }
			var err error
			switch step := rapid.SampledFrom([]string{"read", "read", "read", "read once", "owner", "viewer", ""}).Draw(t, "step"); step {
			case "read":
				err = db.Read(ctx, read)
			case "read once":
				err = db.ReadOnce(ctx, read)
			default:
				err = db.Write(ctx, 1, func(c *store.Conn) error {
					_, err := c.Exec("DELETE FROM roles WHERE id = ?", id)
					if stored[id] = step; step != "" && err == nil {
						_, err = c.Exec("INSERT INTO roles VALUES (?, ?)", id, step)
					}
					return errors.Join(err, read(c))
				})
			}
			if err != nil {
				t.Fatal(err)
			}
		}
	})
}
