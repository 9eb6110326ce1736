package codegen_test

import (
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/generator/codegen"
	"github.com/project-apps/project-apps/internal/generator/spec"
	"github.com/project-apps/project-apps/migrations"
)

var update = flag.Bool("update", false, "rewrite the golden files in testdata/cases")

// TestCases runs each folder of testdata/cases. It has spec.yaml, and may have before.yaml, the spec as last migrated.
// Its want folder has errors.txt, or else any of the files that are made. After adding one, run with -update.
func TestCases(t *testing.T) {
	folders, _ := filepath.Glob("testdata/cases/*")
	if len(folders) == 0 {
		t.Fatal("no cases were found")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			made, err := runCase(t, folder, dir)
			wanted := filesUnder(filepath.Join(folder, "want"))
			if err != nil {
				made, wanted = map[string][]byte{"errors.txt": []byte(strings.ReplaceAll(err.Error(), dir, "migrations") + "\n")}, []string{"errors.txt"}
			}
			if len(wanted) == 0 {
				t.Fatal("the spec is accepted, and the case wants no file")
			}
			for _, name := range wanted {
				compareWithGolden(t, filepath.Join(folder, "want", name), made[name])
			}
		})
	}
}

// runCase does what make generate and make migration do, with the migrations in dir.
func runCase(t *testing.T, folder, dir string) (map[string][]byte, error) {
	t.Helper()
	platform := &codegen.Output{Files: map[string][]byte{}}
	platform.Files["sqlite/00001_platform.sql"], _ = migrations.FS.ReadFile("sqlite/00001_platform.sql")
	if err := platform.Write(dir); err != nil {
		t.Fatal(err)
	}
	var lastGenerated []byte
	if before, err := load(folder, "before.yaml"); err == nil {
		lastGenerated, _ = json.Marshal(before.Schema) // what fails to encode shows in the golden file
		if _, err := codegen.DraftMigration(before.Schema, dir, "before"); err != nil {
			t.Fatal(err)
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	loaded, err := load(folder, "spec.yaml")
	if err != nil {
		return nil, err
	}
	out, err := codegen.Generate(codegen.Job{Schema: loaded.Schema, Package: "example.com/shop/gen", Root: dir})
	plan, planErr := codegen.PendingMigration(loaded.Schema, dir)
	if err := errors.Join(err, planErr); err != nil {
		return nil, loaded.Explain(err)
	}
	for _, dialect := range codegen.Dialects {
		if out.Files[dialect+".sql"], err = plan.SQL(dialect); err != nil {
			return nil, err
		}
	}
	out.Files["stranded.sql"] = []byte(strings.Join(codegen.StrandedValues(loaded.Schema, lastGenerated), "\n") + "\n")
	const page = "| Profile | Families beside core | Tools | Tokens | Saving | Ceiling |\n|\n"
	out.Files["profiles.md"], err = codegen.UpdateProfileCosts(loaded.Schema, []byte(page))
	return out.Files, err
}

func load(folder, name string) (*spec.Spec, error) {
	source, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		return nil, err
	}
	return spec.Load(name, source)
}

func filesUnder(folder string) (names []string) {
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error { // a new case has no folder yet
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	return names
}

func compareWithGolden(t *testing.T, file string, got []byte) {
	t.Helper()
	if *update && got != nil {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, got, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	want, _ := os.ReadFile(file) // a missing file shows as a difference
	gotLines, wantLines := strings.Split(string(got), "\n"), strings.Split(string(want), "\n")
	same := 0
	for same < min(len(gotLines), len(wantLines)) && gotLines[same] == wantLines[same] {
		same++
	}
	if got == nil || string(got) != string(want) {
		t.Errorf("%s differs from line %d on; if that is meant, run this test with -update\ngot:  %.400s\nwant: %.400s",
			file, same+1, strings.Join(gotLines[same:], "\n"), strings.Join(wantLines[same:], "\n"))
	}
}
