package store_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
)

func migration(name, statement string) fstest.MapFS {
	file := &fstest.MapFile{Data: []byte("-- +goose Up\n" + statement + ";\n")}
	return fstest.MapFS{"sqlite/" + name: file, "postgres/" + name: file}
}

var numbers = migration("00001_numbers.sql", "CREATE TABLE numbers (n BIGINT)")

func TestAFailedWriteLeavesThoseBesideItAlone(t *testing.T) {
	db := storetest.Open(t, numbers)
	refused := errors.New("refused")
	var writers sync.WaitGroup
	var want []int64
	for n := range int64(90) {
		if n%3 == 0 {
			want = append(want, n, n)
		}
		writers.Go(func() {
			err := db.Write(t.Context(), 1, func(c *store.Conn) error {
				_, err := c.Exec("INSERT INTO numbers VALUES (?)", n)
				err = errors.Join(err, c.ExecLater("INSERT INTO numbers VALUES (?)", n))
				switch n % 3 {
				case 1:
					return refused
				case 2:
					_, err = c.Exec("INSERT INTO nowhere VALUES (1)")
				}
				return err
			})
			if (err == nil) != (n%3 == 0) || errors.Is(err, refused) != (n%3 == 1) {
				t.Errorf("write %d got %v", n, err)
			}
		})
	}
	writers.Wait()
	var got []int64
	err := db.Read(t.Context(), func(c *store.Conn) (err error) {
		got, err = store.Column[int64](c, "SELECT n FROM numbers ORDER BY n")
		return err
	})
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("stored %v (%v), want %v", got, err, want)
	}
}

func TestAReadSeesOneSnapshotAndCannotWrite(t *testing.T) {
	db := storetest.Open(t, numbers)
	err := db.Read(t.Context(), func(c *store.Conn) error {
		var before, after int
		err := errors.Join(
			c.Row("SELECT count(*) FROM numbers").Scan(&before),
			db.Write(t.Context(), 1, func(c *store.Conn) error { _, err := c.Exec("INSERT INTO numbers VALUES (1)"); return err }),
			c.Row("SELECT count(*) FROM numbers").Scan(&after),
		)
		if after != before {
			t.Errorf("counted %d, then %d", before, after)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if db.Read(t.Context(), func(c *store.Conn) error { _, err := c.Exec("DELETE FROM numbers"); return err }) == nil {
		t.Error("a read could write")
	}
}

func TestManyOpenersMigrateOnceAndANewerDatabaseIsRefused(t *testing.T) {
	config := storetest.Config(t)
	newer := migration("00002_more.sql", "INSERT INTO numbers VALUES (2)")
	maps.Copy(newer, numbers)
	migrate := func(migrations fstest.MapFS) error {
		db, err := store.Open(t.Context(), config)
		if err != nil {
			return err
		}
		return errors.Join(db.Migrate(t.Context(), migrations), db.Close())
	}
	var openers sync.WaitGroup
	for range 5 {
		openers.Go(func() {
			if err := migrate(newer); err != nil {
				t.Error(err)
			}
		})
	}
	openers.Wait()
	if err := migrate(numbers); err == nil || !strings.Contains(err.Error(), "newer release") {
		t.Errorf("an older program got %v", err)
	}
}
