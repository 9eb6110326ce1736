package toolset

import (
	"context"

	"github.com/project-apps/project-apps/internal/engine/access"
)

// View is how one request sees the catalogue.
type View struct {
	*Slice
	// Process is what the request could choose from. It is nil on stdio, where only start-up chooses.
	Process *Slice
	Camel   bool
}

type viewKey struct{}

// With attaches a request's view to its context.
func With(ctx context.Context, view *View) context.Context {
	return context.WithValue(ctx, viewKey{}, view)
}

// From returns the view that With attached, or nil outside an MCP request.
func From(ctx context.Context) *View {
	view, _ := ctx.Value(viewKey{}).(*View)
	return view
}

// ReadOnly reports whether a tool that may write must only read: under a read-only slice or the write switch.
func ReadOnly(ctx context.Context) bool {
	view := From(ctx)
	return view != nil && view.readOnly
}

// Toolset is a slice as the caller would have it.
type Toolset struct {
	Name, Description string
	Cost
	// Unavailable marks a profile that the process was started without.
	Unavailable bool
}

// Current describes the request's own slice.
func (v *View) Current(caller *access.Principal) Toolset {
	current := Toolset{Name: v.Name, Cost: v.Cost(caller, v.Camel)}
	if v.writesOff {
		current.Description = "Writing over MCP is switched off on this server."
	}
	return current
}

// Profiles describes what the person could switch to.
func (v *View) Profiles(caller *access.Principal) []Toolset {
	var sets []Toolset
	for _, profile := range v.catalog.schema.Profiles {
		from, description := v.Process, profile.Doc
		unavailable := from != nil && from.lacks(profile.Families) != ""
		if unavailable {
			from, description = nil, description+" This server was started without it."
		}
		if from == nil {
			from = v.catalog.unsliced(v.writesOff)
		}
		sets = append(sets, Toolset{profile.Name, description, from.keep(choiceOf(profile)).Cost(caller, v.Camel), unavailable})
	}
	return sets
}

// HowToSwitch says what the person has to do, on this transport.
func (v *View) HowToSwitch() string {
	how := "They add ?profile=NAME to the server's URL, or the header X-Mcp-Profile: NAME, and reconnect."
	if v.Process == nil {
		how = "They add --profile NAME to the server's command and restart it."
	}
	return "Only the person can switch, in the connection's settings; you cannot. " + how
}
