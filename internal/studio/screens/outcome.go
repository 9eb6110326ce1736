package screens

import (
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/studio/figures"
	"github.com/project-apps/project-apps/internal/studio/portfolio"
	"github.com/project-apps/project-apps/internal/surface/console"
)

// outcome is how a decision went.
type outcome struct {
	Summary, Before, After string
	Verdict                console.Value
	Rows                   []comparison
}

func addOutcome(r *console.Request, page *console.RecordPage, decision *model.Decision) error {
	found := decision.Outcome
	if found == nil {
		return nil
	}
	shown := outcome{Summary: found.Summary}
	if found.Verdict != "" {
		shown.Verdict = r.Values.Badge(found.Verdict)
	}
	if found.Figures != nil {
		shown.Before, shown.After = shortPeriod(found.Before), shortPeriod(found.After)
		for _, name := range portfolio.Measures {
			if trend := figures.TrendOf(found.Figures, name); trend != nil {
				shown.Rows = append(shown.Rows, comparisonOf(r, name, trend, found.Currency))
			}
		}
	}
	page.AfterTexts = append(page.AfterTexts, console.Part{Template: "outcome", Data: shown})
	return nil
}

func shortPeriod(p *model.Period) string { return shortDate(p.From) + " to " + shortDate(p.To) }
