package spec_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/project-apps/project-apps/internal/generator/spec"
)

func read(t testing.TB, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// cases holds broken specs, whose errors are tested beside them.
const cases = "../codegen/testdata/cases/"

func TestAliasesCannotExhaustTheLoader(t *testing.T) {
	_, err := spec.Load("spec.yaml", []byte("name: x\noperations: {a: {example: &loop [*loop, *loop]}}"))
	if err == nil || !strings.Contains(err.Error(), "too large or too deep") {
		t.Errorf("got %v", err)
	}
}

func TestTheEditorSchemaIsCurrentAndAgreesWithTheLoader(t *testing.T) {
	generated, err := spec.EditorSchema()
	if err != nil || !bytes.Equal(generated, read(t, "../../../spec/spec.schema.json")) {
		t.Fatalf("spec/spec.schema.json is stale; run make generate (%v)", err)
	}
	compiled, err := jsonschema.NewCompiler().Compile("../../../spec/spec.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	for path, valid := range map[string]bool{"../../../spec/project-apps.yaml": true, cases + "grammar/spec.yaml": false} {
		var parsed, plain any
		// The duplicate key would stop the YAML library before the schema had its say.
		if err := yaml.Unmarshal(bytes.Replace(read(t, path), []byte("name: text"), []byte("other: text"), 1), &parsed); err != nil {
			t.Fatal(err)
		}
		encoded, _ := json.Marshal(parsed)
		if err := json.Unmarshal(encoded, &plain); err != nil {
			t.Fatal(err)
		}
		if err := compiled.Validate(plain); (err == nil) != valid {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestTheReferenceHasEveryKeyOfTheEditorSchema(t *testing.T) {
	editorSchema, err := spec.EditorSchema()
	if err != nil {
		t.Fatal(err)
	}
	page := read(t, "../../../docs/spec-keys.md")
	descriptions := regexp.MustCompile(`"description": (".*")`).FindAllSubmatch(editorSchema, -1)
	if len(descriptions) < 100 {
		t.Fatalf("found only %d keys", len(descriptions))
	}
	for _, match := range descriptions {
		var doc string
		if err := json.Unmarshal(match[1], &doc); err != nil || doc == "" || !bytes.Contains(page, []byte("| "+doc)) {
			t.Errorf("docs/spec-keys.md lacks the key described as %s; run make generate", match[1])
		}
	}
}

func FuzzSpec(f *testing.F) {
	seeds, _ := filepath.Glob(cases + "*/spec.yaml")
	for _, seed := range seeds {
		f.Add(read(f, seed))
	}
	f.Add([]byte(`{name: a, families: {f: x}, resources: {
		book: {family: f, doc: d, slug: true, natural_keys: [[name]], fields: {name: string!, parts: {children: part}, up: {ref: book}}},
		part: {family: f, doc: d, verbs: [update, bulk_update], fields: {size: {enum: [s, m], rank: [m, s], sort: true, filter: true}}}}}`))
	f.Fuzz(func(t *testing.T, source []byte) {
		if loaded, err := spec.Load("spec.yaml", source); (loaded == nil) == (err == nil) {
			t.Errorf("got %v and %v", loaded, err)
		}
	})
}
