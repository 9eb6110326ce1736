// Package upgrade_test opens the data that each release wrote, and holds today's program to that release's answers.
// tools/compat/README.md says how to add a release, and how to list a difference as intended.
package upgrade_test

import (
	"archive/zip"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
)

// A release's folder has an archive for each database, which holds these.
const (
	dataFolder     = "data"     // from SQLite
	dumpFile       = "dump.sql" // from PostgreSQL
	backupFile     = "backup.gz"
	transcriptFile = "transcript.json"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func dialectUnderTest() store.Dialect {
	if os.Getenv(storetest.PostgresVariable) != "" {
		return store.Postgres
	}
	return store.SQLite
}

func TestReleasedDataOpensWhole(t *testing.T) {
	releases, err := os.ReadDir("testdata")
	if err != nil || len(releases) == 0 {
		t.Fatalf("no release was found: %v", err)
	}
	for _, release := range releases {
		folder := filepath.Join("testdata", release.Name())
		intended := intendedDifferences(t, folder)
		t.Run(release.Name()+"/database", func(t *testing.T) {
			t.Parallel()
			files := unpack(t, folder, dialectUnderTest())
			replay(t, withDatabase(t, files), files, intended)
		})
		for _, source := range []store.Dialect{store.SQLite, store.Postgres} {
			t.Run(release.Name()+"/backup from "+string(source), func(t *testing.T) {
				t.Parallel()
				files, i := unpack(t, folder, source), testbed.New(t)
				i.Run("restore", filepath.Join(files, backupFile))
				replay(t, i, files, intended)
			})
		}
	}
}

func unpack(t *testing.T, release string, dialect store.Dialect) (folder string) {
	archive, err := zip.OpenReader(filepath.Join(release, string(dialect)+".zip"))
	must(t, err)
	folder = t.TempDir()
	must(t, os.CopyFS(folder, archive))
	must(t, archive.Close())
	return folder
}

// withDatabase makes an installation whose database is as the release left it.
func withDatabase(t *testing.T, files string) *testbed.Instance {
	i := testbed.New(t)
	if i.Config.URL == "" {
		must(t, os.CopyFS(i.Config.DataDir, os.DirFS(filepath.Join(files, dataFolder))))
		return i
	}
	dump, err := os.ReadFile(filepath.Join(files, dumpFile))
	must(t, err)
	conn, err := pgx.Connect(t.Context(), i.Config.URL)
	must(t, err)
	_, err = conn.Exec(t.Context(), string(dump))
	must(t, err)
	must(t, conn.Close(context.Background()))
	return i
}

// intendedDifferences reads a release's intended.txt, whose titles must be upgrade steps in the changelog.
func intendedDifferences(t *testing.T, release string) (patterns []*regexp.Regexp) {
	changelog, err := fs.ReadFile(os.DirFS(testbed.Root(t)), "CHANGELOG.md")
	must(t, err)
	text, err := os.ReadFile(filepath.Join(release, "intended.txt"))
	must(t, err)
	var step string
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if title, isTitle := strings.CutPrefix(line, "# "); isTitle {
			step = title
		} else if line != "" {
			patterns = append(patterns, regexp.MustCompile("^"+line))
			if !strings.Contains(string(changelog), "- **"+step+".** ") {
				t.Errorf("CHANGELOG.md has no step with the title %q, for %s", step, line)
			}
		}
	}
	return patterns
}

// replay sends the recorded requests to today's program, in their order.
func replay(t *testing.T, i *testbed.Instance, files string, intended []*regexp.Regexp) {
	content, err := os.ReadFile(filepath.Join(files, transcriptFile))
	must(t, err)
	var recorded transcript
	must(t, json.Unmarshal(content, &recorded))
	if len(recorded.Exchanges) == 0 {
		t.Fatal("the transcript is empty")
	}
	server := i.Serve()
	var found []string
	for _, e := range recorded.Exchanges {
		found = append(found, e.differences(e.send(t, server.URL), recorded.SavedAt)...)
	}
	for _, pattern := range intended {
		if !slices.ContainsFunc(found, pattern.MatchString) {
			t.Errorf("nothing differs as %s says any more; take it out of intended.txt", pattern)
		}
	}
	for _, pattern := range intended {
		found = slices.DeleteFunc(found, pattern.MatchString)
	}
	if len(found) > 0 {
		t.Errorf("%d answers differ from the release's:\n%s", len(found), strings.Join(found[:min(len(found), 40)], "\n"))
	}
}
