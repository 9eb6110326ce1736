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
	"github.com/project-apps/project-apps/internal/generator/spec"
)

// SnapshotFile holds the tables as of the last drafted migration. It lies in the migrations folder.
const SnapshotFile = "snapshot.json"

// ErrMigrationName refuses a name that would not do in a file's name.
var ErrMigrationName = errors.New("a migration's name is in snake_case, such as add_estimate")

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

// PendingMigration is what the migrations in a folder lack.
func PendingMigration(s *schema.Schema, dir string) (*Plan, error) {
	snapshot, err := ReadSnapshot(dir)
	if err != nil {
		return nil, err
	}
	plan, planErr := PlanMigration(snapshot, s)
	makers, err := tableMakers(dir)
	problems := []error{planErr, err}
	for _, table := range plan.Create {
		if file := makers[table.Name]; file != "" {
			problems = append(problems, spec.Clash{Name: "the table " + table.Name, Part: partBehind(s, table.Name, ""), File: file})
		}
	}
	return plan, errors.Join(problems...)
}

var tableStatement = regexp.MustCompile(`(CREATE|DROP|ALTER) TABLE "?(\w+)"?( RENAME TO)?`)

// tableMakers names the migration that made each table which still has its first name.
func tableMakers(dir string) (map[string]string, error) {
	makers := map[string]string{}
	files, _ := filepath.Glob(filepath.Join(dir, Dialects[0], "*.sql")) // the pattern is sound
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		for _, statement := range tableStatement.FindAllStringSubmatch(string(text), -1) {
			if verb, table, renamed := statement[1], statement[2], statement[3] != ""; verb == "CREATE" {
				makers[table] = filepath.ToSlash(file)
			} else if verb == "DROP" || renamed {
				delete(makers, table)
			}
		}
	}
	return makers, nil
}

// DraftMigration writes the next migration for each database, and the new snapshot. It returns the
// migrations' paths, and none when the tables already match the spec.
func DraftMigration(s *schema.Schema, dir, name string) (written []string, err error) {
	if !migrationName.MatchString(name) {
		return nil, fmt.Errorf("%q: %w", name, ErrMigrationName)
	}
	plan, err := PendingMigration(s, dir)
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
