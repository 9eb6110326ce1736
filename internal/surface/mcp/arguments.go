package mcp

import (
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

const bodyCarrier = "body"

var (
	// carriers are the keys of params that may hold the arguments, strongest first. _meta has the first two.
	carriers = []string{"arguments", "input", "payload", bodyCarrier}
	// protocolKeys are the keys of params that MCP itself defines, beside the tool's name.
	protocolKeys = []string{"_meta", "task", "inputResponses", "requestState"}
)

// argumentsOf finds a call's arguments: in the first carrier that is not empty, or else among params' own keys.
func argumentsOf(params wire.Members) (wire.Members, error) {
	bodyIsArgument := false
	for _, name := range carriers {
		arguments, err := carriedBy(params, name)
		if err != nil && name == bodyCarrier {
			bodyIsArgument = true // a comment's body, say
		} else if err != nil || len(arguments) > 0 {
			return arguments, err
		}
	}
	meta := member[wire.Members](params, "_meta")
	for _, name := range carriers[:2] {
		if arguments, err := carriedBy(meta, name); err != nil || len(arguments) > 0 {
			return arguments, err
		}
	}
	var flat wire.Members
	named := false
	for _, m := range params {
		if m.Name == "name" && !named {
			named = true // a second name is the record's, and must not be lost
		} else if m.Name == bodyCarrier && bodyIsArgument || !slices.Contains(carriers, m.Name) && !slices.Contains(protocolKeys, m.Name) {
			flat = append(flat, m)
		}
	}
	return flat, nil
}

// carriedBy reads a carrier as an object or as the JSON text of one. A carrier given twice carries both
// objects, so that the check sees everything that was sent.
func carriedBy(object wire.Members, name string) (arguments wire.Members, err error) {
	for _, m := range object {
		if m.Name != name {
			continue
		}
		value := m.Value
		if text, isText := value.(string); isText && strings.TrimSpace(text) == "" {
			continue
		} else if isText {
			if value, err = wire.Parse([]byte(text)); err != nil {
				return nil, err
			}
		}
		members, isObject := value.(wire.Members)
		items, isList := value.([]any)
		// PHP encodes an empty object as [].
		if empty := value == nil || isList && len(items) == 0; !isObject && (!empty || name == bodyCarrier && m.Value != nil) {
			return nil, fault.New(fault.InvalidArgument, name+" must be an object, or the JSON text of one.", `Send the arguments as {"name": value}.`).At("$")
		}
		if arguments == nil {
			arguments = members
		} else {
			arguments = slices.Concat(arguments, members)
		}
	}
	return arguments, nil
}
