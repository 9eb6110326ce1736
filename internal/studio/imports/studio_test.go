package imports_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/builtin/transfer"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
	"github.com/project-apps/project-apps/internal/engine/wire"
	"github.com/project-apps/project-apps/internal/studio/imports"
)

type obj = map[string]any

// studio is the product in this process, with a clock that stands still, so that two of them can store the very same.
type studio struct {
	*wiring.App
	t     *testing.T
	owner *access.Principal
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openStudio(t *testing.T, config store.Config) *studio {
	t.Helper()
	a, err := wiring.Open(t.Context(), wiring.Settings{Store: config})
	must(t, err)
	t.Cleanup(func() { _ = a.Close() })
	a.Engine.Now = func() time.Time { return time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC) }
	owner, err := a.Accounts.LocalOwner(t.Context(), "")
	must(t, err)
	return &studio{a, t, owner}
}

// newStudio has two directions, two products, two tags and the task Old.
func newStudio(t *testing.T) *studio {
	t.Helper()
	s := openStudio(t, storetest.Config(t))
	s.do("create_direction", obj{"name": "Fitness"})
	s.do("create_direction", obj{"name": "Sleep"})
	s.do("create_product", obj{"name": "Squats", "direction_slug": "fitness"})
	s.do("create_product", obj{"name": "Naps", "direction_slug": "sleep"})
	s.do("create_tag", obj{"name": "red"})
	s.do("create_tag", obj{"name": "blue"})
	s.do("create_task", obj{"title": "Old", "product_slug": "naps"})
	return s
}

func (s *studio) try(ctx context.Context, caller *access.Principal, id string, arguments obj) (*operation.Result, error) {
	encoded, _ := json.Marshal(arguments)
	sent, _ := wire.ParseObject(encoded)
	return s.Engine.Do(ctx, caller, operation.ViaCLI, id, sent)
}

func (s *studio) do(id string, arguments obj) *operation.Result {
	s.t.Helper()
	result, err := s.try(s.t.Context(), s.owner, id, arguments)
	must(s.t, err)
	return result
}

func (s *studio) write(work func(*operation.Tx) error) (changeID int64, err error) {
	return s.Engine.Write(s.t.Context(), operation.Origin{Caller: s.owner, Via: operation.ViaCLI, Operation: ops.ImportRecords}, work)
}

func importText(tx *operation.Tx, kind, text string, options transfer.Options) (*model.ImportCounts, error) {
	resource, err := transfer.ResourceOf(tx.Engine.Schema, kind)
	if err != nil {
		return nil, err
	}
	return imports.Formats.ImportFiles(tx, resource, []transfer.Input{{Content: strings.NewReader(text)}}, options)
}

// rows gives a query's rows as sorted lines, without some columns.
func (s *studio) rows(query string, without ...string) (lines []string) {
	s.t.Helper()
	var rows []obj
	must(s.t, s.DB.Write(s.t.Context(), 0, func(c *store.Conn) error { return c.ORM().Raw(query).Scan(&rows).Error }))
	for _, row := range rows {
		for _, column := range without {
			delete(row, column)
		}
		line, err := json.Marshal(row)
		must(s.t, err)
		lines = append(lines, string(line))
	}
	slices.Sort(lines)
	return lines
}

// stored is all that imports write, and that events are made from.
func (s *studio) stored(without ...string) []string {
	s.t.Helper()
	entries := "SELECT rowid AS id, terms::text FROM search_index"
	if s.DB.Dialect == store.SQLite {
		s.rows("CREATE VIRTUAL TABLE IF NOT EXISTS temp.entries USING fts5vocab(main, search_index, instance)")
		entries = "SELECT doc AS id, group_concat(term) AS terms FROM entries GROUP BY doc"
	}
	var lines []string
	for _, query := range []string{
		"SELECT * FROM directions", "SELECT * FROM products", "SELECT * FROM tags", "SELECT * FROM tasks", "SELECT * FROM task_tags",
		"SELECT * FROM comments", "SELECT * FROM tracker_marks", "SELECT * FROM changes WHERE created_at = '2030-01-02T03:04:05.000Z'", entries,
	} {
		lines = append(lines, s.rows(query, without...)...)
	}
	return lines
}

func wantSame(t *testing.T, got, want []string) {
	t.Helper()
	for i := range max(len(got), len(want)) {
		if i >= len(got) || i >= len(want) || got[i] != want[i] {
			t.Fatalf("%d rows, want %d. They first differ in\n%.900v\nwant\n%.900v", len(got), len(want), got[i:min(i+1, len(got))], want[i:min(i+1, len(want))])
		}
	}
}

func (s *studio) wantSound() {
	s.t.Helper()
	if s.DB.Dialect != store.SQLite {
		return
	}
	must(s.t, s.DB.Write(s.t.Context(), 0, func(c *store.Conn) error {
		const checks = `SELECT * FROM pragma_integrity_check WHERE integrity_check <> 'ok' UNION ALL SELECT "table" FROM pragma_foreign_key_check`
		problems, err := store.Column[string](c, checks)
		if len(problems) > 0 {
			return fmt.Errorf("the database is damaged: %q", problems)
		}
		_, indexErr := c.Exec("INSERT INTO search_index (search_index) VALUES ('integrity-check')")
		return errors.Join(err, indexErr)
	}))
}

func (s *studio) count(table string) int { return len(s.rows("SELECT * FROM " + table)) }

func (s *studio) setLastID(table string, id int64) {
	statement := "UPDATE sqlite_sequence SET seq = %[2]d WHERE name = '%[1]s'"
	if s.DB.Dialect == store.Postgres {
		statement = "SELECT setval(pg_get_serial_sequence('%s', 'id'), %d)"
	}
	s.rows(fmt.Sprintf(statement, table, id))
}
