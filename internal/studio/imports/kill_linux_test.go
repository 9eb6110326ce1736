package imports_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/project-apps/project-apps/internal/builtin/transfer"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/store"
)

const dyingIn = "TEST_DYING_IMPORT_DATA_DIR"

// importAndDie lists its nameless files and kills its process, once all rows are copied in and before they are committed.
func importAndDie(s *studio) {
	_, err := s.write(func(tx *operation.Tx) error {
		if err := tx.ExpectLong(); err != nil {
			return err
		}
		// Small caches send the pages to the disk, as a large import's go.
		if _, err := tx.SQL().Snapshot().Exec("PRAGMA main.cache_size = 10; PRAGMA temp.cache_size = 10"); err != nil {
			return err
		}
		if _, err := importText(tx, "tasks", largeFile, transfer.Options{MatchIDs: true}); err != nil {
			return err
		}
		return tx.WhenLocked(func(*store.Conn) error {
			descriptors, _ := filepath.Glob("/proc/self/fd/*")
			for _, descriptor := range descriptors {
				if path, _ := os.Readlink(descriptor); strings.HasSuffix(path, " (deleted)") {
					fmt.Println(path)
				}
			}
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			select {}
		})
	})
	s.t.Fatal("the import outlived its process: ", err)
}

func TestAKilledImportLeavesNothingAndKeptItsTextInTheDataFolder(t *testing.T) {
	if folder := os.Getenv(dyingIn); folder != "" {
		importAndDie(openStudio(t, store.Config{DataDir: folder}))
	}
	t.Parallel()
	s := newStudio(t)
	if s.DB.Dialect != store.SQLite {
		t.Skip("only SQLite stages writes")
	}
	before := s.stored()
	folder, err := filepath.EvalSymlinks(s.Settings.Store.DataDir)
	must(t, err)
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), dyingIn+"="+folder)
	output, err := child.Output()
	if !strings.Contains(fmt.Sprint(err), "killed") || len(output) == 0 {
		t.Fatalf("the import ended with %v: %s", err, output)
	}
	for path := range strings.Lines(string(output)) {
		if filepath.Dir(path) != folder {
			t.Errorf("the import kept a file at %s", path)
		}
	}
	wantSame(t, s.stored(), before)
	s.do("import_records", importOf(largeFile))
	s.wantSound()
}
