package main

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const routes = `{"openapi":"3.1.0","info":{"title":"Notes","version":"1"},"paths":{"/notes":{"post":{"operationId":"addNote",
	"parameters":[{"name":"dryRun","in":"query","schema":{"type":"boolean","default":false}}],
	"requestBody":{"content":{"application/json":{"schema":{"type":"object","required":["title"],"properties":{
		"title":{"type":"string","maxLength":100},"tone":{"type":"string","enum":["calm","loud"],"default":"calm"}}}}}},
	"responses":{"201":{"description":"","headers":{"ETag":{"schema":{"type":"string"}}},
		"content":{"application/json":{"schema":{"type":"object","required":["id"],"properties":{
		"id":{"type":"integer"},"state":{"type":"string","enum":["new"]},"words":{"type":"number"}}}}}}}}}}}`

const tools = `{"full":[{"name":"add","inputSchema":{"type":"object","required":["title"],"properties":{
		"title":{"type":"string"},"limit":{"type":"integer","maximum":200},"tone":{"type":"string","enum":["calm","loud"]}}}},
		{"name":"find","inputSchema":{"type":"object"}}],
	"small":[{"inputSchema":{"type":"object"},"name":"find"}]}`

// edit replaces a piece of a document. An empty want means that nothing breaks.
type edit struct{ name, old, new, want string }

func tryEdits(t *testing.T, source string, document func(string) []byte, edits []edit) {
	for _, e := range edits {
		t.Run(e.name, func(t *testing.T) {
			if !strings.Contains(source, e.old) {
				t.Fatalf("the document has no %s", e.old)
			}
			breaks, err := findBreaks(document(source), document(strings.Replace(source, e.old, e.new, 1)))
			if err != nil {
				t.Fatal(err)
			}
			if got := strings.Join(breaks, "\n"); (got == "") != (e.want == "") || !strings.Contains(got, e.want) {
				t.Errorf("the breaks are %q, want %q", got, e.want)
			}
		})
	}
}

func TestBreaksOfRoutes(t *testing.T) {
	tryEdits(t, routes, func(text string) []byte { return []byte(text) }, []edit{
		{"route renamed", `"/notes"`, `"/memos"`, "POST /notes"},
		{"method changed", `"post"`, `"put"`, "POST /notes"},
		{"operation renamed", `addNote`, `createNote`, "addNote"},
		{"parameter renamed", `"dryRun"`, `"preview"`, "dryRun"},
		{"parameter required", `"in":"query"`, `"in":"query","required":true`, "dryRun"},
		{"field renamed", `"tone":`, `"mood":`, "tone"},
		{"field required", `["title"]`, `["title","tone"]`, "tone"},
		{"value removed", `"calm","loud"`, `"calm"`, "loud"},
		{"limit lowered", `100`, `50`, "title"},
		{"status changed", `"201"`, `"200"`, "201"},
		{"answer's field optional", `["id"]`, `[]`, "id"},
		{"answer's field retyped", `"integer"`, `"string"`, "id"},
		{"answer's optional field removed", `,"words":{"type":"number"}`, ``, "words"},
		{"answer's header renamed", `"ETag"`, `"Version"`, "ETag"},
		{"parameter's default changed", `"default":false`, `"default":true`, "dryRun"},
		{"parameter's default removed", `,"default":false`, ``, "dryRun"},
		{"field's default changed", `"default":"calm"`, `"default":"loud"`, "tone"},
		{"field's default removed", `,"default":"calm"`, ``, "tone"},
		{"field added", `"tone":`, `"mood":{"type":"string"},"tone":`, ""},
		{"answer's value added", `["new"]`, `["new","old"]`, ""},
	})
}

func TestBreaksOfTools(t *testing.T) {
	document := func(text string) []byte {
		profiles := catalogue{}
		for name, list := range gjson.Parse(text).Map() {
			profiles[name] = list.Array()
		}
		encoded, err := profiles.asOpenAPI()
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	tryEdits(t, tools, document, []edit{
		{"tool renamed", `"add"`, `"create"`, "/tools/add"},
		{"argument renamed", `"tone":`, `"mood":`, "tone"},
		{"argument required", `["title"]`, `["title","tone"]`, "tone"},
		{"argument retyped", `"title":{"type":"string"}`, `"title":{"type":"integer"}`, "title"},
		{"value removed", `"calm","loud"`, `"calm"`, "loud"},
		{"limit lowered", `200`, `100`, "limit"},
		{"tool out of a profile", `{"inputSchema":{"type":"object"},"name":"find"}`, ``, "/profiles/small/find"},
		{"tool narrowed in a profile", `{"inputSchema":{"type":"object"}`, `{"inputSchema":{"type":"object","maxProperties":0}`, "/profiles/small/find"},
		{"profile renamed", `"small"`, `"tiny"`, "/profiles/small/find"},
		{"argument added", `"tone":`, `"mood":{"type":"string"},"tone":`, ""},
		{"value added", `"loud"`, `"loud","dry"`, ""},
	})
}

func TestOnlyListedBreaksWithStepsPass(t *testing.T) {
	const changelog = "# Changelog\n\n## Unreleased\n\n- **Notes are memos.** Call /memos.\n- **No step.**\n\n## v1\n\n- **Released.** Do this.\n"
	gone := []string{"POST /notes: removed"}
	for name, c := range map[string]struct {
		found          []string
		intended, want string
	}{
		"nothing":          {},
		"intended":         {gone, "# Notes are memos\nPOST /notes: removed\n", ""},
		"not listed":       {gone, "", "break programs"},
		"no longer occurs": {nil, "# Notes are memos\nPOST /notes: removed\n", "no longer occur"},
		"no title":         {gone, "POST /notes: removed\n", "CHANGELOG.md"},
		"title alone":      {gone, "# No step\nPOST /notes: removed\n", "CHANGELOG.md"},
		"an older step":    {gone, "# Released\nPOST /notes: removed\n", "CHANGELOG.md"},
	} {
		if err := judge(c.found, c.intended, changelog); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
