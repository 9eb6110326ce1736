package upgrade_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/engine/store"
)

// The first release left freed pages as they were, and knew nothing of erasing.
func TestErasingReachesWhatTheFirstReleaseStored(t *testing.T) {
	t.Parallel()
	i := withDatabase(t, unpack(t, filepath.Join("testdata", "e0f3868"), dialectUnderTest()))
	texts := []string{"To delete", "Goes with its task", "Only a deleted file has this.", "два@example.com"}
	wantInFiles := func(want bool) {
		t.Helper()
		if dialectUnderTest() != store.SQLite {
			return
		}
		names, err := filepath.Glob(filepath.Join(i.Config.DataDir, "*"))
		must(t, err)
		var all []byte
		for _, name := range names {
			content, err := os.ReadFile(name)
			must(t, err)
			all = append(all, content...)
		}
		for _, text := range texts {
			if found := bytes.Contains(all, []byte(text)); found != want {
				t.Errorf("%q is in the data folder: %t, want %t", text, found, want)
			}
		}
	}
	i.Serve()
	wantInFiles(true)
	said := i.Run("erase", "--workspace", "main", "--deleted-before", "2999-01-01", "--force")
	for _, name := range []string{"task 4", "comment 2", "file 3", "form_response 2"} {
		if !strings.Contains(said, name+"\n") {
			t.Errorf("%s was not erased:\n%s", name, said)
		}
	}
	wantInFiles(false)
}
