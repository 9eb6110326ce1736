package docs_test

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	genmcp "github.com/project-apps/project-apps/gen/mcp"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/toolset"
	"github.com/project-apps/project-apps/internal/surface/docs"
)

func buildFrom(files map[string]string) (fs.FS, error) {
	project := fstest.MapFS{"README.md": {}, "gen/openapi.yaml": {}}
	for name, content := range files {
		project[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return docs.Build(docs.Source{Schema: ops.Schema(), Catalog: toolset.New(ops.Schema(), genmcp.Tools), Project: project})
}

func TestNewPagesAndImagesAppearInTheSite(t *testing.T) {
	site, err := buildFrom(map[string]string{
		"README.md": "# Kitchen\n\nSee [ovens](docs/ovens.md#gas--coal), ![a pan](docs/images/pan.png) and [the code](cmd/main.go).\n\n" +
			"[Zest](docs/zest.md) [Ovens](docs/ovens.md)\n",
		"docs/ovens.md":        "# Ovens\n\n## Gas & coal\n\n## Gas & coal\n\n[Home](../README.md), [errors](" + docs.ServedAt + "reference/errors.html)",
		"docs/zest.md":         "# Zest\n\nSour.\n",
		"docs/deep/apples.md":  "# Apples\n\nGo with [zest](../zest.md).\n",
		"docs/images/pan.png":  "not really a picture",
		"docs/.editor.md.swap": "left by an editor",
	})
	if err != nil {
		t.Fatal(err)
	}
	for file, texts := range map[string][]string{
		"index.html":         {`<a href="ovens.html#gas--coal">ovens</a>`, `<img src="images/pan.png"`, "and the code."},
		"ovens.html":         {`id="gas--coal"`, `id="gas--coal-1"`, `<a href="index.html">Home</a>`, `<a href="reference/errors.html">errors</a>`},
		"deep/apples.html":   {`<a href="../zest.html">zest</a>`, `href="../site.css"`},
		"images/pan.png":     {"not really a picture"},
		"llms.txt":           {"- [Zest](zest.md): Sour."},
		"search.js":          {`"ovens.html#gas--coal-1"`, "project_apps_save_page"},
		"reference/tasks.md": {"`PATCH /api/v1/tasks/{id}`", "`due_at`, `dueAt`"},
	} {
		content, err := fs.ReadFile(site, file)
		for _, text := range texts {
			if !strings.Contains(string(content), text) {
				t.Errorf("%s lacks %s (%v)", file, text, err)
			}
		}
	}
	index, _ := fs.ReadFile(site, "llms.txt")
	order := regexp.MustCompile(`\w+\.md`).FindAllString(string(index), 4)
	if want := []string{"index.md", "zest.md", "ovens.md", "apples.md"}; !slices.Equal(order, want) {
		t.Errorf("the guides come as %v, want %v", order, want)
	}
}

func TestAGuideCannotReplaceAPageOfTheReference(t *testing.T) {
	_, err := buildFrom(map[string]string{"docs/reference/errors.md": "# Mine\n"})
	if err == nil || !strings.Contains(err.Error(), "two files named reference/errors.html") {
		t.Errorf("got %v", err)
	}
}

func TestTheReferenceExplainsEveryKeyThatAWriteAdds(t *testing.T) {
	page, err := fs.ReadFile(builtSite(t), "reference/index.md")
	_, answers, _ := strings.Cut(string(page), "## Answers")
	for _, key := range schema.AnswerKeys {
		if !strings.Contains(answers, "| `"+key+"` |") {
			t.Errorf("the table of answers lacks %s (%v)", key, err)
		}
	}
}
