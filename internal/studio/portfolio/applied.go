package portfolio

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
)

// consequence is what a decision means for its product. An empty field may have any value.
type consequence struct{ status, focus string }

// consequences has the types of decision that imply something. A decision about one app implies nothing for its product.
var consequences = map[string]consequence{
	model.DecisionDecisionTypeFreeze: {status: frozen},
	model.DecisionDecisionTypeKill:   {status: archived, focus: model.ProductProductFocusSunset},
	model.DecisionDecisionTypeScale:  {focus: model.ProductProductFocusScale},
}

// unmetBy says which of a product's fields are not as they should be.
func (c consequence) unmetBy(p *product) (unmet []string) {
	if p.status == archived && c.status != archived {
		return nil // archiving has overtaken the decision
	}
	if c.status != "" && p.status != c.status {
		unmet = append(unmet, fmt.Sprintf("%s %s (now %s)", kinds.Product.PortfolioStatus, c.status, p.status))
	}
	if c.focus != "" && p.focus != c.focus {
		unmet = append(unmet, fmt.Sprintf("%s %s (now %s)", kinds.Product.ProductFocus, c.focus, p.focus))
	}
	return unmet
}

// unappliedDecisions holds each product to the latest of its decisions that imply something. Two that contradict each
// other could otherwise never both be cleared.
func unappliedDecisions(s *selection) (findings, error) {
	d, types := kinds.Decision, slices.Sorted(maps.Keys(consequences))
	binding := inForce.And(d.DecisionType.In(types...), d.MobileAppID.IsNull(), d.DecidedAt.AtMost(s.tx.Today()))
	var parts []condition
	for _, decisionType := range types {
		astray := s.linkedTo(decisionLinks, func(p *product) bool { return consequences[decisionType].unmetBy(p) != nil })
		parts = append(parts, d.DecisionType.In(decisionType).And(astray))
	}
	// The subquery calls its own table t, and so reaches the outer one through a name of its own.
	latest := operation.Where(fmt.Sprintf("t.id = (SELECT later.id FROM (SELECT t.* FROM %q t WHERE %s) later WHERE later.%q = %s"+
		" ORDER BY later.%q DESC, later.id DESC LIMIT 1)", d.TableName(), binding, d.ProductID, d.ProductID.Column(), d.DecidedAt), binding.Args...)
	return findRecords(s, decisionTable.inOrder(d.DecidedAt.Column()), latest, parts, func(decision *model.Decision) finding {
		unmet := consequences[decision.DecisionType].unmetBy(s.byID[*decision.ProductID])
		return finding{severity: medium, productID: decision.ProductID, reason: fmt.Sprintf("Decided on %s to %s the product, which means %s.",
			*decision.DecidedAt, decision.DecisionType, strings.Join(unmet, " and "))}
	})
}
