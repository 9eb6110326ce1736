package codegen_test

import (
	"bytes"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/generator/codegen"
	"github.com/project-apps/project-apps/internal/generator/spec"
)

// generateKitchenProject generates everything for the second spec, in a project that has these files and no Node tools.
func generateKitchenProject(t *testing.T, files map[string]string) (*codegen.Output, error) {
	t.Helper()
	source, err := os.ReadFile(kitchenFolder + "/spec.yaml")
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := spec.Load("spec.yaml", source)
	if err != nil {
		t.Fatal(err)
	}
	root, project := t.TempDir(), &codegen.Output{Files: map[string][]byte{}}
	for name, content := range files {
		project.Files[name] = []byte(content)
	}
	if err := project.Write(root); err != nil {
		t.Fatal(err)
	}
	return codegen.Generate(codegen.Job{Schema: loaded, Package: "example.com/kitchen/gen", Root: root})
}

func TestNewPagesAndImagesAppearInTheSite(t *testing.T) {
	out, err := generateKitchenProject(t, map[string]string{
		"README.md":            "# Kitchen\n\nSee [ovens](docs/ovens.md#gas--coal), ![a pan](docs/images/pan.png) and [the code](cmd/main.go).\n\n[Zest](docs/zest.md) [Ovens](docs/ovens.md)\n",
		"docs/ovens.md":        "# Ovens\n\nHot.\n\n## Gas & coal\n\n## Gas & coal\n\nBack [home](../README.md), or to [recipes](../gen/reference/recipes.md).\n",
		"docs/zest.md":         "# Zest\n\nSour.\n",
		"docs/deep/apples.md":  "# Apples\n\nGo with [zest](../zest.md).\n",
		"docs/images/pan.png":  "not really a picture",
		"docs/.editor.md.swap": "left by an editor",
	})
	if err != nil {
		t.Fatal(err)
	}
	for file, texts := range map[string][]string{
		"site/index.html":       {`<a href="ovens.html#gas--coal">ovens</a>`, `<img src="images/pan.png"`, "and the code."},
		"site/ovens.html":       {`id="gas--coal"`, `id="gas--coal-1"`, `<a href="index.html">home</a>`, `<a href="reference/recipes.html">recipes</a>`},
		"site/deep/apples.html": {`<a href="../zest.html">zest</a>`, `href="../site.css"`},
		"site/images/pan.png":   {"not really a picture"},
		"site/llms.txt":         {"- [Zest](zest.md): Sour."},
		"site/search.js":        {`"ovens.html#gas--coal-1"`, "kitchen_save_recipe"},
		"reference/recipes.md":  {"`PUT /v2/recipes/{id}`", "`cost_per_plate`, `costPerPlate`"},
	} {
		for _, text := range texts {
			if !bytes.Contains(out.Files[file], []byte(text)) {
				t.Errorf("%s lacks %s", file, text)
			}
		}
	}
	order := regexp.MustCompile(`\w+\.md`).FindAllString(string(out.Files["site/llms.txt"]), 4)
	if want := []string{"index.md", "zest.md", "ovens.md", "apples.md"}; !slices.Equal(order, want) {
		t.Errorf("the guides come as %v, want %v", order, want)
	}
	for file, content := range out.Files {
		if !bytes.Contains(content, []byte(codegen.Marker)) && !slices.Contains([]string{".png", ".sum"}, path.Ext(file)) {
			t.Errorf("%s is not marked as generated", file)
		}
	}
}

func TestAGuideCannotReplaceAPageOfTheReference(t *testing.T) {
	_, err := generateKitchenProject(t, map[string]string{"docs/reference/recipes.md": "# Mine\n"})
	if err == nil || !strings.Contains(err.Error(), "two files named reference/recipes.html") {
		t.Errorf("got %v", err)
	}
}

func TestWithoutNodeTheGoSDKIsMadeAndTheOtherIsSkipped(t *testing.T) {
	goProgram, err := exec.LookPath("go")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", t.TempDir())
	out, err := generateKitchenProject(t, nil)
	if err != nil {
		t.Fatal(err)
	}
	if reason := out.Skipped["sdk/typescript"]; !strings.Contains(reason, "Node") || out.Files["sdk/typescript/package.json"] != nil {
		t.Errorf("skipped: %v", out.Skipped)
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
