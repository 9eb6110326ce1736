package codegen

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/project-apps/project-apps/internal/catalog"
	"github.com/project-apps/project-apps/internal/schema"
)

// Past these limits, MCP clients cut text or drop tools without a word.
const (
	toolTextUnder    = 2048
	toolSchemaUnder  = 5000
	toolsUnder       = 128
	mostProfileTools = 40
)

var (
	toolName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)
	// writeAnswerKeys stand beside a record's fields in the answer to a write.
	writeAnswerKeys = []string{"message", "applied_field_keys", "previous", "ignored_field_keys", "change_id", schema.DryRun}
)

// checkCatalog refuses tools that a client would mishandle. The rules on a schema's keywords need no
// check, because toolSchema has no others.
func checkCatalog(s *schema.Schema, all *catalog.Catalog, tools []*mcpTool) error {
	var problems []error
	refuse := func(format string, args ...any) { problems = append(problems, fmt.Errorf(format, args...)) }
	if length := utf8.RuneCountInString(s.Instructions); length >= toolTextUnder {
		refuse("the instructions have %d characters; keep them under %d", length, toolTextUnder)
	}
	if len(tools) >= toolsUnder {
		refuse("there are %d tools; keep them under %d, with tool: none on some operations", len(tools), toolsUnder)
	}
	taken := map[string]bool{}
	for _, tool := range tools {
		if !toolName.MatchString(tool.Name) {
			refuse("tool %s: its name must match %s; give it another with tool:", tool.Name, toolName)
		} else if taken[tool.Name] {
			refuse("tool %s: two operations have this name", tool.Name)
		}
		taken[tool.Name] = true
		if length := utf8.RuneCountInString(tool.Description); length == 0 || length >= toolTextUnder {
			refuse("tool %s: its description has %d characters; it needs some, and under %d", tool.Name, length, toolTextUnder)
		}
		if input, _ := json.Marshal(tool.InputSchema); len(input) >= toolSchemaUnder { // describeTool has encoded it once
			refuse("tool %s: its input schema has %d bytes; keep it under %d, with unlisted or listed", tool.Name, len(input), toolSchemaUnder)
		}
		for _, f := range tool.Op.Output.Fields {
			if tool.Op.Write && slices.Contains(writeAnswerKeys, f.Name) {
				refuse("tool %s: the field %s of its answer has a name that every write's answer uses", tool.Name, f.Name)
			}
		}
	}
	for _, profile := range s.Profiles {
		// A profile answers only for what it can change: not for the tools in passing, nor for the size of its one family.
		own := slices.DeleteFunc(all.Profile(profile).Tools(nil), func(tool *catalog.Tool) bool { return slices.Contains(s.InPassing, tool.Op.ID) })
		if len(profile.Families) > 1 && len(own) > mostProfileTools {
			refuse("profile %s has %d tools beside those in passing; give it fewer families, for at most %d", profile.Name, len(own), mostProfileTools)
		}
	}
	return errors.Join(problems...)
}
