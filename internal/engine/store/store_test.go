package store_test

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/project-apps/project-apps/internal/engine/fault"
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

func TestOpenMakesNothingWhereADatabaseMustExist(t *testing.T) {
	config := storetest.Config(t)
	config.DataDir = filepath.Join(config.DataDir, "mistyped")
	existing := config
	existing.MustExist = true
	for range 2 {
		if _, err := store.Open(t.Context(), existing); !fault.Is(err, fault.NotFound) {
			t.Fatalf("got %v, want NotFound", err)
		}
	}
	if _, err := os.Stat(config.DataDir); err == nil {
		t.Error("the folder was made")
	}
	storetest.OpenAt(t, config, numbers)
	storetest.OpenAt(t, existing, numbers)
}

func TestCreateTakesAModelWithOrWithoutAnID(t *testing.T) {
	type number struct{ N int64 }
	type note struct {
		ID   int64
		Body *string
		Late *string `gorm:"<-:update"`
	}
	migrations := maps.Clone(numbers)
	for dialect, id := range map[string]string{"sqlite": "INTEGER", "postgres": "BIGSERIAL"} {
		statement := "-- +goose Up\nCREATE TABLE notes (id " + id + " PRIMARY KEY, body TEXT, late TEXT);\n"
		migrations[dialect+"/00002_notes.sql"] = &fstest.MapFile{Data: []byte(statement)}
	}
	db := storetest.Open(t, migrations)
	chosen, given := note{Body: new("a"), Late: new("not stored")}, note{ID: 40}
	var stored []note
	err := db.Write(t.Context(), 1, func(c *store.Conn) error {
		return errors.Join(c.Create(&chosen), c.Create(&given), c.Create(&number{7}), c.ORM().Order("id").Find(&stored).Error)
	})
	if want := []note{{ID: 1, Body: new("a")}, {ID: 40}}; err != nil || chosen.ID != 1 || !reflect.DeepEqual(stored, want) || count(t, db) != 1 {
		t.Errorf("the chosen id is %d; stored %+v (%v), want %+v", chosen.ID, stored, err, want)
	}
}

func TestASpoolHasNoNameThatACrashCouldLeaveBehind(t *testing.T) {
	dir := t.TempDir()
	db := storetest.OpenAt(t, store.Config{DataDir: dir}, numbers)
	before, _ := filepath.Glob(filepath.Join(dir, "*"))
	spool, err := db.Spool(strings.NewReader("abc"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = spool.Close() }()
	if during, _ := filepath.Glob(filepath.Join(dir, "*")); !slices.Equal(during, before) {
		t.Errorf("the folder has %v, and had %v", during, before)
	}
	content, err := io.ReadAll(io.NewSectionReader(spool, 0, spool.Size()))
	if err != nil || string(content) != "abc" || !strings.HasPrefix(spool.SHA256(), "ba7816bf") {
		t.Errorf("read %q (%v) with the checksum %s", content, err, spool.SHA256())
	}
}
