package codegen

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/project-apps/project-apps/internal/engine/schema"
)

// SnapshotFile holds the tables as of the last drafted migration. It lies in the migrations folder.
const SnapshotFile = "snapshot.json"

var (
	migrationName   = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	migrationNumber = regexp.MustCompile(`^\d+`)
)

// ReadSnapshot returns no tables when nothing has been drafted yet.
func ReadSnapshot(dir string) (tables []Table, err error) {
	encoded, err := os.ReadFile(filepath.Join(dir, SnapshotFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	err = json.Unmarshal(encoded, &tables)
	return tables, err
}

// DraftMigration writes the next migration for each database, and the new snapshot. It returns the
// migrations' paths, and none when the tables already match the spec.
func DraftMigration(s *schema.Schema, dir, name string) (written []string, err error) {
	if !migrationName.MatchString(name) {
		return nil, fmt.Errorf("%q is not a name for a migration; use snake_case, such as add_task_estimate", name)
	}
	snapshot, err := ReadSnapshot(dir)
	if err != nil {
		return nil, err
	}
	plan, err := PlanMigration(snapshot, s)
	if err != nil || plan.Empty() {
		return nil, err
	}
	number, err := nextNumber(dir)
	if err != nil {
		return nil, err
	}
	for _, dialect := range Dialects {
		text, err := plan.SQL(dialect)
		if err != nil {
			return nil, err
		}
		file := filepath.Join(dir, dialect, fmt.Sprintf("%05d_%s.sql", number, name))
		if err := writeFile(file, text); err != nil {
			return nil, err
		}
		written = append(written, file)
	}
	encoded, err := json.MarshalIndent(Tables(s), "", " ")
	if err != nil {
		return nil, err
	}
	return written, writeFile(filepath.Join(dir, SnapshotFile), append(encoded, '\n'))
}

func nextNumber(dir string) (int, error) {
	files, err := fs.Glob(os.DirFS(dir), "*/*.sql")
	last := 0
	for _, file := range files {
		number, _ := strconv.Atoi(migrationNumber.FindString(filepath.Base(file))) // goose refuses a file without one
		last = max(last, number)
	}
	return last + 1, err
}
