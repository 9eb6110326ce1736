package store_test

import (
	"cmp"
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
)

// openWithShelf has the shelf 1, and no books.
func openWithShelf(t *testing.T) *store.DB {
	t.Helper()
	schema := &fstest.MapFile{Data: []byte(`-- +goose Up
		CREATE TABLE shelves (id BIGINT PRIMARY KEY);
		CREATE TABLE books (shelf BIGINT REFERENCES shelves (id));
		INSERT INTO shelves VALUES (1);`)}
	return storetest.Open(t, fstest.MapFS{"sqlite/00001_books.sql": schema, "postgres/00001_books.sql": schema})
}

func runAll(c *store.Conn, statements ...string) error {
	for _, statement := range statements {
		if _, err := c.Exec(statement); err != nil {
			return err
		}
	}
	return nil
}

func shelve(c *store.Conn, shelf int64) error {
	bulk := c.Bulk("books", []string{"shelf"})
	return cmp.Or(bulk.Add([]any{shelf}), bulk.Send())
}

func checkingOnce(c *store.Conn, shelf int64, work func() error) error {
	return c.CheckingReferencesOnce("books", 1e6, store.Referred{"shelves": {shelf, shelf}}, work)
}

func TestReferencesThatAreCheckedOnce(t *testing.T) {
	db := openWithShelf(t)
	failure := errors.New("the work failed")
	for _, test := range []struct {
		name   string
		stored bool
		write  func(c *store.Conn) error
	}{
		{"are not checked for each row", true, func(c *store.Conn) error { return checkingOnce(c, 1, func() error { return shelve(c, 2) }) }},
		{"must exist", false, func(c *store.Conn) error { return checkingOnce(c, 3, func() error { return shelve(c, 3) }) }},
		{"leave the rest of the write checked", false, func(c *store.Conn) error {
			return cmp.Or(checkingOnce(c, 1, func() error { return shelve(c, 1) }), shelve(c, 3))
		}},
		{"pass on a failure", false, func(c *store.Conn) error { return checkingOnce(c, 1, func() error { return failure }) }},
		{"leave the next write checked", false, func(c *store.Conn) error { return shelve(c, 3) }},
	} {
		if err := db.Write(t.Context(), 1, test.write); (err == nil) != test.stored {
			t.Errorf("they %s, but the write gave %v", test.name, err)
		}
	}
}

func TestRowsCheckedOnceStillFireTriggers(t *testing.T) {
	db := openWithShelf(t)
	trigger := []string{"CREATE TRIGGER refuse BEFORE INSERT ON books BEGIN SELECT RAISE(FAIL, 'no new books'); END"}
	if db.Dialect == store.Postgres {
		trigger = []string{
			"CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''no new books''; END'",
			"CREATE TRIGGER refuse BEFORE INSERT ON books FOR EACH ROW EXECUTE FUNCTION refuse()",
		}
	}
	err := db.Write(t.Context(), 1, func(c *store.Conn) error {
		return cmp.Or(runAll(c, trigger...), checkingOnce(c, 1, func() error { return shelve(c, 1) }))
	})
	if err == nil || !strings.Contains(err.Error(), "no new books") {
		t.Errorf("the trigger did not refuse the row: %v", err)
	}
}

func TestARoleThatMayNotSkipChecksHasEachRowChecked(t *testing.T) {
	db := openWithShelf(t)
	if db.Dialect != store.Postgres {
		t.Skip("only PostgreSQL has roles")
	}
	for shelf, stored := range map[int64]bool{1: true, 2: false} {
		err := db.Write(t.Context(), 1, func(c *store.Conn) error {
			return cmp.Or(runAll(c, "SET LOCAL ROLE pg_write_all_data"), checkingOnce(c, 1, func() error { return shelve(c, shelf) }))
		})
		if (err == nil) != stored {
			t.Errorf("a book on the shelf %d gave %v", shelf, err)
		}
	}
}

// The delete takes another workspace's lock, so it stands for one that is made by hand.
func TestARowThatWasCheckedOnceCannotBeDeletedMeanwhile(t *testing.T) {
	db := openWithShelf(t)
	if db.Dialect != store.Postgres {
		t.Skip("SQLite has one writer")
	}
	remove := func() error {
		return db.Write(t.Context(), 2, func(c *store.Conn) error { return runAll(c, "SET LOCAL lock_timeout = 1", "DELETE FROM shelves") })
	}
	err := db.Write(t.Context(), 1, func(c *store.Conn) error {
		return checkingOnce(c, 1, func() error {
			if remove() == nil {
				t.Error("the shelf was deleted between the check and the rows")
			}
			return shelve(c, 1)
		})
	})
	if err != nil {
		t.Fatal(err)
	}
	if remove() == nil {
		t.Error("the shelf was deleted from under its book")
	}
}
