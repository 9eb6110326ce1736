package codegen_test

import (
	"bytes"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/generator/codegen"
	"github.com/project-apps/project-apps/internal/generator/spec"
)

func TestWithoutNodeTheGoSDKIsMadeAndTheOtherIsSkipped(t *testing.T) {
	goProgram, err := exec.LookPath("go")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", t.TempDir())
	source, err := os.ReadFile(kitchenFolder + "/spec.yaml")
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := spec.Load("spec.yaml", source)
	if err != nil {
		t.Fatal(err)
	}
	out, err := codegen.Generate(codegen.Job{Schema: loaded.Schema, Package: "example.com/kitchen/gen", Root: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	if reason := out.Skipped["sdk/typescript"]; !strings.Contains(reason, "Node") || out.Files["sdk/typescript/package.json"] != nil {
		t.Errorf("skipped: %v", out.Skipped)
	}
	for file, content := range out.Files {
		if !bytes.Contains(content, []byte(codegen.Marker)) && path.Ext(file) != ".sum" {
			t.Errorf("%s is not marked as generated", file)
		}
	}
	dir := t.TempDir()
	if err := out.Write(dir); err != nil {
		t.Fatal(err)
	}
	build := exec.CommandContext(t.Context(), goProgram, "build", ".")
	build.Dir, build.Env = filepath.Join(dir, "sdk", "go"), append(os.Environ(), "GOWORK=off", "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Errorf("the Go SDK does not build: %v\n%s", err, output)
	}
}
