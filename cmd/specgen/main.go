// Command specgen generates gen/ from the spec, checks that it is up to date, or drafts a migration.
// Run it from the project's folder, through make.
package main

import (
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/project-apps/project-apps/internal/generator/codegen"
	"github.com/project-apps/project-apps/internal/generator/spec"
)

const (
	specFile         = "spec/project-apps.yaml"
	editorSchemaFile = "spec/spec.schema.json"
	outputDir        = "gen"
	outputPackage    = "github.com/project-apps/project-apps/gen"
)

func main() {
	check := flag.Bool("check", false, "write nothing, and fail if gen/ is stale")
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
		written, err := codegen.DraftMigration(loaded, "migrations", migration)
		if err == nil && len(written) == 0 {
			written = []string{"The tables already match the spec; nothing was drafted."}
		}
		fmt.Println(strings.Join(written, "\n"))
		return err
	}
	out, err := codegen.Generate(codegen.Job{Schema: loaded, Package: outputPackage, Root: "."})
	if err != nil {
		return err
	}
	for folder, reason := range out.Skipped {
		fmt.Printf("Skipped %s/%s: %s\n", outputDir, folder, reason)
	}
	if check {
		return refuseStale(out)
	}
	editorSchema, err := spec.EditorSchema()
	if err != nil {
		return err
	}
	if err := os.WriteFile(editorSchemaFile, editorSchema, 0o644); err != nil {
		return err
	}
	return out.Write(outputDir)
}

func refuseStale(out *codegen.Output) error {
	stale, err := out.Stale(outputDir)
	if err != nil || len(stale) == 0 {
		return err
	}
	return fmt.Errorf("%s/ is stale; run make generate:\n  %s", outputDir, strings.Join(stale, "\n  "))
}
