// Package toolset decides which MCP tools a request has: the slices, how one is chosen, and what each costs.
package toolset

import (
	"slices"

	"github.com/project-apps/project-apps/internal/engine/schema"
)

// Form is a tool's entry in tools/list, as the generator encoded it.
type Form struct {
	JSON string
	// Tokens is the cl100k_base count of the description and the compact input schema.
	Tokens int
}

// Definition is what the generator knows of one tool.
type Definition struct {
	Operation    string
	Snake, Camel Form
	// ReadOnly is how a tool that may write is listed where it is held to reading.
	ReadOnly *Definition
}

// Tool is an operation that agents can call.
type Tool struct {
	Name string
	Op   *schema.Operation

	definition *Definition
	index      int
}

// Catalog holds every tool of a schema, in the order of tools/list.
type Catalog struct {
	schema *schema.Schema
	tools  []*Tool
	byName map[string]*Tool
}

// New joins a schema and the definitions generated from it.
func New(s *schema.Schema, definitions []Definition) *Catalog {
	c := &Catalog{schema: s, byName: make(map[string]*Tool, len(definitions))}
	for i := range definitions {
		op := s.Operation(definitions[i].Operation)
		tool := &Tool{Name: op.Tool, Op: op, definition: &definitions[i], index: i}
		c.tools, c.byName[tool.Name] = append(c.tools, tool), tool
	}
	return c
}

// Profile is the slice of a process that is started with one of the schema's profiles.
func (c *Catalog) Profile(profile *schema.Profile) *Slice {
	return c.whole().keep(choiceOf(profile))
}

func (c *Catalog) whole() *Slice {
	s := &Slice{Name: "full", catalog: c, has: slices.Repeat([]bool{true}, len(c.tools))}
	for _, family := range c.schema.Families {
		s.families = append(s.families, family.Name)
	}
	if at := slices.IndexFunc(c.schema.Profiles, func(p *schema.Profile) bool { return p.All && !p.ReadOnly }); at >= 0 {
		s.Name = c.schema.Profiles[at].Name
	}
	return s
}

func names(tools []*Tool) []string {
	list := make([]string, len(tools))
	for i, tool := range tools {
		list[i] = tool.Name
	}
	return list
}
