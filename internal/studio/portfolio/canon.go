package portfolio

import (
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
)

var startingCanon = []struct{ ruleType, title, body string }{
	{model.CanonRuleRuleTypeProductDefinition, "A product is one promise to its users",
		"A product solves one problem for one audience, and is judged, funded and stopped as a whole. " +
			"Builds of the same idea for other platforms are its apps, not new products. " +
			"An app that fits no product stays a candidate until a decision gives it one."},
	{model.CanonRuleRuleTypeFreeze, "A freeze stops the work and keeps the product",
		"A frozen product stays in the stores and gets no new features, campaigns or budget. " +
			"Its open tasks are finished or canceled. " +
			"A freeze is recorded as a decision with a review date, and only a later decision lifts it."},
	{model.CanonRuleRuleTypeStructure, "Direction, then product, then app",
		"Every product belongs to one direction, and every app to at most one product. " +
			"Link a decision or task to the narrowest of the three that it concerns; the wider links follow from that one."},
}

// SeedCanon writes the rules that a new workspace starts with.
func SeedCanon(tx *operation.Tx) error {
	canon := kinds.CanonRule
	for _, rule := range startingCanon {
		if _, err := canon.Create(tx, canon.Title.To(rule.title), canon.Body.To(rule.body), canon.RuleType.To(rule.ruleType)); err != nil {
			return err
		}
	}
	return nil
}

// HasOwnCanon reports whether anyone has added to the starting rules or edited one.
func HasOwnCanon(tx *operation.Tx) (has bool, err error) {
	rules, err := kinds.CanonRule.Select(tx, condition{}, len(startingCanon)+1)
	return len(rules) > len(startingCanon) || slices.ContainsFunc(rules, func(rule *model.CanonRule) bool { return rule.Version > 1 }), err
}
