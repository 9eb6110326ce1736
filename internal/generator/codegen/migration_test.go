package codegen_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
	"github.com/project-apps/project-apps/internal/generator/codegen"
	"github.com/project-apps/project-apps/internal/generator/spec"
	"github.com/project-apps/project-apps/migrations"
)

func TestTheMigratedSchemaMatchesTheSpec(t *testing.T) {
	snapshot, err := codegen.ReadSnapshot("../../../migrations")
	if err != nil {
		t.Fatal(err)
	}
	if plan, err := codegen.PlanMigration(snapshot, ops.Schema()); err != nil || !plan.Empty() {
		t.Fatalf("the spec has changed; run make migration NAME=x\n%+v %v", plan, err)
	}
	expectTables(t, storetest.Open(t, migrations.FS), codegen.Tables(ops.Schema()))
}

// expectTables compares each table's columns, whether they may be null, and its indexes with the database's.
func expectTables(t *testing.T, db *store.DB, tables []codegen.Table) {
	t.Helper()
	query := `SELECT name || ' ' || CASE "notnull" WHEN 1 THEN 'true' ELSE 'false' END FROM pragma_table_info(?) WHERE name <> 'id'
		UNION ALL SELECT name FROM pragma_index_list(?) WHERE origin = 'c'`
	if db.Dialect == store.Postgres {
		query = `SELECT column_name || ' ' || (is_nullable = 'NO')::text FROM information_schema.columns WHERE table_name = ? AND column_name <> 'id'
			UNION ALL SELECT indexname FROM pg_indexes WHERE tablename = ? AND indexname NOT LIKE '%pkey'`
	}
	for _, table := range tables {
		var want, got []string
		for _, column := range table.Columns {
			want = append(want, fmt.Sprint(column.Name, " ", column.NotNull))
		}
		for _, index := range table.Indexes {
			want = append(want, index.Name)
		}
		err := db.Read(t.Context(), func(c *store.Conn) (err error) {
			got, err = store.Column[string](c, query, table.Name, table.Name)
			return err
		})
		slices.Sort(want)
		if slices.Sort(got); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s has %v (%v), want %v", table.Name, got, err, want)
		}
	}
}

func draftFrom(t *testing.T, dir, resources string) ([]codegen.Table, error) {
	t.Helper()
	loaded, err := spec.Load("spec.yaml", []byte("name: shop\nfamilies: {stock: Things.}\n"+resources))
	if err != nil {
		t.Fatal(err)
	}
	_, err = codegen.DraftMigration(loaded.Schema, dir, "step")
	return codegen.Tables(loaded.Schema), err
}

func TestADraftedMigrationKeepsTheData(t *testing.T) {
	dir := t.TempDir()
	for _, dialect := range codegen.Dialects {
		platform, _ := migrations.FS.ReadFile(dialect + "/00001_platform.sql")
		folder := filepath.Join(dir, dialect)
		if err := errors.Join(os.Mkdir(folder, 0o755), os.WriteFile(filepath.Join(folder, "00001_platform.sql"), platform, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	const item = "resources:\n  %s: {family: stock, doc: a thing, %s}\n"
	const first = "fields: {name: {type: string!, sort: true}, note: string!, size: int, old: {type: int, index: true}}"
	if _, err := draftFrom(t, dir, fmt.Sprintf(item, "item", first)); err != nil {
		t.Fatal(err)
	}
	db := storetest.Open(t, os.DirFS(dir))
	err := db.Write(t.Context(), 0, func(c *store.Conn) error {
		const now = "2027-01-05T00:00:00.000Z"
		_, first := c.Exec("INSERT INTO workspaces (slug, name, timezone, currency, created_at) VALUES ('w', 'W', 'UTC', 'USD', ?)", now)
		_, second := c.Exec("INSERT INTO items (workspace_id, name, note, version, created_at, updated_at) VALUES (1, 'Kettle', 'n', 1, ?, ?)", now, now)
		return errors.Join(first, second)
	})
	if err != nil {
		t.Fatal(err)
	}
	tables, err := draftFrom(t, dir, fmt.Sprintf(item, "ware", `renamed_from: items, dropped: [old],
    fields: {title: {type: string!, sort: true, renamed_from: name},
    note: string, size: {type: int, default: 3}, state: {enum: [new, used]}, sold: bool, parent: {ref: ware}}`))
	if err == nil {
		err = db.Migrate(t.Context(), os.DirFS(dir))
	}
	if err != nil {
		t.Fatal(err)
	}
	expectTables(t, db, tables)
	var title, state string
	var size int
	var sold sql.NullBool
	err = db.Read(t.Context(), func(c *store.Conn) error {
		return c.Row("SELECT title, state, size, sold FROM wares").Scan(&title, &state, &size, &sold)
	})
	if err != nil || title != "Kettle" || state != "new" || size != 3 || !sold.Valid || sold.Bool {
		t.Errorf("the row is now %q %q %d %v (%v)", title, state, size, sold, err)
	}
}
