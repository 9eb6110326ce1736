package oauth_test

import (
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
	"github.com/project-apps/project-apps/migrations"
)

func TestRegistrationsThatWereAllowedBeforeTheyCouldExpireAreKept(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	earlier := fstest.MapFS{}
	names, err := fs.Glob(migrations.FS, "*/0000[1-6]_*.sql")
	must(err)
	for _, name := range names {
		text, err := fs.ReadFile(migrations.FS, name)
		must(err)
		earlier[name] = &fstest.MapFile{Data: text}
	}
	db := storetest.Open(t, earlier)
	const at = "'2020-01-01T00:00:00.000Z'"
	for _, statement := range []string{
		`INSERT INTO workspaces VALUES (1, 'main', 'Main', 'UTC', 'USD', ` + at + `)`,
		`INSERT INTO users VALUES (1, 'owner@localhost', '', '', ` + at + `)`,
		`INSERT INTO members VALUES (1, 1, 1, 'owner', ` + at + `)`,
		`INSERT INTO oauth_clients VALUES ('live', '', '', '', ` + at + `), ('ended', '', '', '', ` + at + `), ('unused', '', '', '', ` + at + `)`,
		`INSERT INTO oauth_grants VALUES (2, 1, 'live', '', '*', ` + at + `, NULL)`,
		`INSERT INTO changes VALUES (1, NULL, 1, 'create_grant', 'console', '', '', '', ` + at + `,
			'grant', 'membership', 1, '', 'create', NULL, '{"client_id":"ended"}', NULL, NULL)`,
	} {
		must(db.Write(t.Context(), 0, func(c *store.Conn) error { return c.ORM().Exec(statement).Error }))
	}
	must(db.Migrate(t.Context(), migrations.FS))
	var kept []string
	must(db.ReadOnce(t.Context(), func(c *store.Conn) error {
		return c.ORM().Table("oauth_clients").Where("allowed").Order("client_id").Pluck("client_id", &kept).Error
	}))
	if want := []string{"ended", "live"}; !slices.Equal(kept, want) {
		t.Errorf("the registrations that never expire are %v, want %v", kept, want)
	}
}
