// Package portfolio holds the rules of products, apps and decisions, and the answers that sum them up:
// overview, attention, the tree and the context.
package portfolio

import (
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/operation"
)

// Addresses say where the server is reached. Neither ends in a slash, and Public is empty unless it is set.
type Addresses struct{ Local, Public string }

type handlers struct{ addresses Addresses }

// Register adds the portfolio's rules and operations to an engine.
func Register(engine *operation.Engine, addresses Addresses) {
	engine.AddRules("product", operation.Rules{Decorate: decorateProducts})
	engine.AddRules("app", operation.Rules{Check: deriveBinding})
	engine.AddRules("decision", operation.Rules{Check: refuseSecondSuccessor, After: carryOutDecision, Decorate: decorateDecisions})
	ops.HandlePortfolio(engine, handlers{addresses})
}

// withheld lists the kinds that the caller's scopes hide.
func withheld(tx *operation.Tx, kinds ...string) (hidden []string) {
	for _, kind := range kinds {
		if !visible(tx, kind) {
			hidden = append(hidden, kind)
		}
	}
	return hidden
}

// visible goes by scopes alone, since agents may see summaries of raw rows.
func visible(tx *operation.Tx, kind string) bool {
	return tx.Caller.CanRead(tx.Engine.Schema.Resource(kind).Family)
}

// ifAny leaves a count of zero out of an answer.
func ifAny(count int64) *int64 {
	if count == 0 {
		return nil
	}
	return &count
}
