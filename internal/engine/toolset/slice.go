package toolset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// Slice is a part of the catalogue. It never changes, so requests can share it.
type Slice struct {
	// Name is what it was chosen by: a profile, or a list of families or tools.
	Name string

	catalog   *Catalog
	has       []bool // by a tool's index
	families  []string
	readOnly  bool
	writesOff bool
}

// Cost is what a list of tools takes of a model's context.
type Cost struct{ Tools, Tokens int }

// MissingError is the refusal of a tool that the slice does not have.
type MissingError struct{ Envelope *fault.Error }

func (e *MissingError) Error() string { return e.Envelope.Message }

func (e *MissingError) Unwrap() error { return e.Envelope }

// Tools lists what the caller may use. A nil caller stands for one who may do everything.
func (s *Slice) Tools(caller *access.Principal) []*Tool {
	tools := make([]*Tool, 0, len(s.has))
	for _, tool := range s.catalog.tools {
		if inSlice, refusal := s.decide(tool, caller); inSlice && refusal == nil {
			tools = append(tools, tool)
		}
	}
	return tools
}

// Admit finds the tool for a call. Its error is a *MissingError, or the refusal of the caller's role or scopes.
func (s *Slice) Admit(name string, caller *access.Principal) (*Tool, error) {
	tool := s.catalog.byName[name]
	if tool == nil {
		return nil, &MissingError{s.unknownTool(name, "Call tools/list for the tools that there are.")}
	}
	inSlice, refusal := s.decide(tool, caller)
	if !inSlice {
		return nil, &MissingError{s.outside(tool)}
	}
	return tool, refusal
}

// decide is the one judgement behind both the list and the call.
func (s *Slice) decide(tool *Tool, caller *access.Principal) (inSlice bool, refusal error) {
	if !s.has[tool.index] || caller == nil {
		return s.has[tool.index], nil
	}
	return true, caller.Permit(tool.Op)
}

// Form is how the slice lists a tool.
func (s *Slice) Form(tool *Tool, camel bool) Form {
	definition := tool.definition
	if s.readOnly && definition.ReadOnly != nil {
		definition = definition.ReadOnly
	}
	if camel {
		return definition.Camel
	}
	return definition.Snake
}

// Cost adds up the tools that the caller is shown.
func (s *Slice) Cost(caller *access.Principal, camel bool) (cost Cost) {
	for _, tool := range s.Tools(caller) {
		cost.Tools++
		cost.Tokens += s.Form(tool, camel).Tokens
	}
	return cost
}

func (s *Slice) unknownTool(name, hint string) *fault.Error {
	known, prefix := names(s.Tools(nil)), s.catalog.schema.ToolPrefix
	// The prefix would make every name resemble every other.
	short := make([]string, len(known))
	for i, full := range known {
		short[i] = strings.TrimPrefix(full, prefix)
	}
	// A tool may be named otherwise than its operation, whose name is the one that an agent would guess.
	for _, tool := range s.Tools(nil) {
		known, short = append(known, tool.Name), append(short, tool.Op.ID)
	}
	if nearest := naming.Nearest(strings.TrimPrefix(name, prefix), short, 1); len(nearest) > 0 {
		hint = "Did you mean " + known[slices.Index(short, nearest[0])] + "? " + hint
	}
	return fault.New(fault.InvalidArgument, "There is no tool "+fault.Quote(name)+".", hint)
}

// outside names the cheapest profile that has the tool.
func (s *Slice) outside(tool *Tool) *fault.Error {
	if s.writesOff && tool.Op.Write {
		return fault.New(fault.InvalidOperation, tool.Name+" writes, and this server has writing over MCP switched off.",
			"Write over REST, or ask the operator to set --mcp-write-enabled.")
	}
	var best *schema.Profile
	var least int
	for _, profile := range s.catalog.schema.Profiles {
		candidate := s.catalog.Profile(profile)
		if tokens := candidate.Cost(nil, false).Tokens; candidate.has[tool.index] && (best == nil || tokens < least) {
			best, least = profile, tokens
		}
	}
	home := "The family " + tool.Op.Family
	if best != nil {
		home = "The profile " + best.Name
	}
	return fault.New(fault.InvalidOperation, fmt.Sprintf("%s is not in the tool set %s. %s has it.", tool.Name, fault.Quote(s.Name), home),
		"Only the person can switch sets, in the connection's settings.")
}
