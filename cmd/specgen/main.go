// Command specgen makes all that follows from the spec, checks that it is up to date, or drafts a migration.
// Run it from the project's folder, through make.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/generator/codegen"
	"github.com/project-apps/project-apps/internal/generator/spec"
)

const (
	specFile         = "spec/project-apps.yaml"
	editorSchemaFile = "spec/spec.schema.json"
	keysPage         = "docs/spec-keys.md"
	slicesPage       = "docs/slices.md"
	migrationsDir    = "migrations"
	outputDir        = "gen"
	outputPackage    = "github.com/project-apps/project-apps/gen"
)

func main() {
	check := flag.Bool("check", false, "write nothing, and fail if a generated file is stale")
	migration := flag.String("migration", "", "draft a migration with this `name` instead")
	flag.Parse()
	if err := run(*check, *migration); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(check bool, migration string) error {
	source, err := os.ReadFile(specFile)
	if err != nil {
		return err
	}
	loaded, err := spec.Load(specFile, source)
	if err != nil {
		return err
	}
	if migration != "" {
		return draft(loaded, migration)
	}
	out, err := codegen.Generate(codegen.Job{Schema: loaded.Schema, Package: outputPackage, Root: "."})
	pending, pendingErr := codegen.PendingMigration(loaded.Schema, migrationsDir)
	if err := errors.Join(err, pendingErr); err != nil {
		return loaded.Explain(err)
	}
	for folder, reason := range out.Skipped {
		fmt.Printf("Skipped %s/%s: %s\n", outputDir, folder, reason)
	}
	changed, err := changedOutside(loaded)
	if err != nil {
		return err
	}
	if check {
		return refuseStale(out, changed)
	}
	lastGenerated, _ := os.ReadFile(outputDir + "/" + codegen.SchemaFile) // the first run has none
	if statements := codegen.StrandedValues(loaded.Schema, lastGenerated); len(statements) > 0 {
		fmt.Printf("Stored rows keep the enum values that the spec has lost. Give them new ones in a migration for each database:\n  %s\n",
			strings.Join(statements, "\n  "))
	}
	problems := []error{out.Write(outputDir)}
	for file, content := range changed {
		problems = append(problems, os.WriteFile(file, content, 0o644))
	}
	if !pending.Empty() {
		fmt.Println("The tables have changed. One step is left: make migration NAME=what_changed")
	}
	return errors.Join(problems...)
}

func draft(loaded *spec.Spec, name string) error {
	written, err := codegen.DraftMigration(loaded.Schema, migrationsDir, name)
	switch {
	case errors.Is(err, codegen.ErrMigrationName):
		return err
	case err != nil:
		return loaded.Explain(err)
	case len(written) == 0:
		fmt.Println("The tables already match the spec; nothing was drafted.")
	default:
		fmt.Println(strings.Join(written, "\n"))
	}
	return nil
}

// changedOutside gives the new content of the generated files outside gen/ that are stale.
func changedOutside(loaded *spec.Spec) (map[string][]byte, error) {
	editorSchema, schemaErr := spec.EditorSchema()
	page, readErr := os.ReadFile(slicesPage)
	if err := errors.Join(schemaErr, readErr); err != nil {
		return nil, err
	}
	page, err := codegen.UpdateProfileCosts(loaded.Schema, page)
	if err != nil {
		return nil, fmt.Errorf("%s:1:1: %w", slicesPage, err)
	}
	files := map[string][]byte{editorSchemaFile: editorSchema, keysPage: spec.KeyReference(), slicesPage: page}
	maps.DeleteFunc(files, func(file string, content []byte) bool {
		existing, _ := os.ReadFile(file) // a missing file is stale
		return bytes.Equal(existing, content)
	})
	return files, nil
}

func refuseStale(out *codegen.Output, changedOutside map[string][]byte) error {
	inside, err := out.Stale(outputDir)
	stale := slices.Sorted(maps.Keys(changedOutside))
	for _, file := range inside {
		stale = append(stale, outputDir+"/"+file)
	}
	if err != nil || len(stale) == 0 {
		return err
	}
	return fmt.Errorf("these files are stale; run make generate:\n  %s", strings.Join(stale, "\n  "))
}
