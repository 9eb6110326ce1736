package codegen_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/project-apps/project-apps/internal/generator/codegen"
	"github.com/project-apps/project-apps/internal/generator/spec"
)

func TestGeneratingGivesTheCommittedBytes(t *testing.T) {
	source, err := os.ReadFile("../../../spec/project-apps.yaml")
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := spec.Load("project-apps.yaml", source)
	if err != nil {
		t.Fatal(err)
	}
	out, err := codegen.Generate(codegen.Job{Schema: loaded.Schema, Package: "github.com/project-apps/project-apps/gen", Root: "../../.."})
	if err != nil {
		t.Fatal(err)
	}
	if stale, err := out.Stale("../../../gen"); err != nil || len(stale) > 0 {
		t.Errorf("gen/ is stale; run make generate: %v %v", stale, err)
	}
}

func TestWritingRemovesWhatIsNoLongerMade(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "gen")
	first := &codegen.Output{Files: map[string][]byte{"a/old/x": {1}, "a/kept": {1}, "node/sdk": {1}}}
	second := &codegen.Output{Files: map[string][]byte{"a/kept": {2}, "b/new": {2}}, Skipped: map[string]string{"node": "no Node"}}
	if err := first.Write(dir); err != nil {
		t.Fatal(err)
	}
	if stale, err := second.Stale(dir); err != nil || !slices.Equal(stale, []string{"a/kept", "a/old/x", "b/new"}) {
		t.Errorf("stale: %v %v", stale, err)
	}
	if err := second.Write(dir); err != nil {
		t.Fatal(err)
	}
	left, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
	if want := []string{filepath.Join(dir, "a/kept"), filepath.Join(dir, "b/new"), filepath.Join(dir, "node/sdk")}; !slices.Equal(left, want) {
		t.Errorf("left %v, want %v", left, want)
	}
}
