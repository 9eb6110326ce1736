package codegen

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/toolset"
	"github.com/project-apps/project-apps/internal/generator/spec"
)

// Past these limits, MCP clients cut text or drop tools without a word.
const (
	toolSchemaUnder  = 5000
	mostProfileTools = 40
)

// checkCatalog refuses tools that a client would mishandle. The loader has checked names, texts and enums,
// and the rules on a schema's keywords need no check, because toolSchema has no others.
func checkCatalog(s *schema.Schema, all *toolset.Catalog, tools []*mcpTool) error {
	var problems []error
	refuse := func(part any, format string, args ...any) {
		problems = append(problems, spec.Blame(part, fmt.Errorf(format, args...)))
	}
	for _, tool := range tools {
		if input, _ := json.Marshal(tool.InputSchema); len(input) >= toolSchemaUnder { // describeTool has encoded it once
			refuse(tool.Op, "the input schema of %s has %d bytes, and clients take under %d; hide fields with unlisted or listed",
				tool.Name, len(input), toolSchemaUnder)
		}
		for _, f := range tool.Op.Output.Fields {
			if tool.Op.Write && slices.Contains(schema.AnswerKeys, f.Name) {
				refuse(f, "%s answers with the field %q, a name that every write's answer uses; rename it", tool.Name, f.Name)
			}
		}
	}
	for _, profile := range s.Profiles {
		problems = append(problems, spec.Blame(profile, checkProfile(s, profile, all.Profile(profile))))
	}
	return errors.Join(problems...)
}

// checkProfile gives one error at most, since fewer tools also cost fewer tokens.
func checkProfile(s *schema.Schema, profile *schema.Profile, slice *toolset.Slice) error {
	// A profile answers only for what it can change: not for the tools in passing, nor for the size of its one family.
	own := slices.DeleteFunc(slice.Tools(nil), func(tool *toolset.Tool) bool { return slices.Contains(s.InPassing, tool.Op.ID) })
	if len(profile.Families) > 1 && len(own) > mostProfileTools {
		return fmt.Errorf("the profile %q has %d tools beside those in passing, and some clients load only %d; "+
			"move a resource out of %s to a new family, or take a family out of the profile",
			profile.Name, len(own), mostProfileTools, strings.Join(profile.Families, " or "))
	}
	if tokens := slice.Cost(nil, false).Tokens; profile.Ceiling > 0 && tokens > profile.Ceiling {
		return fmt.Errorf("the profile %q costs %d tokens, over its ceiling of %d; shorten its docs, move a resource to a new family, or raise the ceiling",
			profile.Name, tokens, profile.Ceiling)
	}
	return nil
}
