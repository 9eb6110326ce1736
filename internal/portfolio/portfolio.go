// Package portfolio holds the rules of products, apps and decisions, and the answers that sum them up:
// overview, attention, the tree and the context.
package portfolio

import "github.com/project-apps/project-apps/internal/operation"

// Register adds the portfolio's rules and operations to an engine.
func Register(engine *operation.Engine) {
	engine.AddRules("app", operation.Rules{Check: deriveBinding})
	engine.AddRules("decision", operation.Rules{After: carryOutDecision, Decorate: decorateDecisions})
}
