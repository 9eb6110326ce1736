package portfolio

import (
	_ "embed"
	"fmt"
	"strings"
	"text/template"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/search"
)

const productsInBrief = 10

//go:embed brief.tmpl
var briefText string

var brief = template.Must(template.New("brief").Funcs(template.FuncMap{
	"join": strings.Join,
	// quote keeps what people wrote on one line and apart from the brief's own words.
	"quote":   func(text string) string { return fmt.Sprintf("%q", search.Shorten(text)) },
	"number":  func(value float64) string { return fmt.Sprintf("%.0f", value) },
	"percent": func(value float64) string { return fmt.Sprintf("%+.1f%%", value) },
	"some":    func(count int64) bool { return count > 0 },
}).Parse(briefText))

// DirectorBrief asks a model for a brief, and gives it the facts to write one from.
func (handlers) DirectorBrief(tx *operation.Tx, in ops.DirectorBriefInput) (*model.Prose, error) {
	s, err := selectProducts(tx, ops.OverviewInput(in))
	if err != nil {
		return nil, err
	}
	facts := struct {
		*model.Overview
		Filter       ops.DirectorBriefInput
		Products     []*model.Product
		MoreProducts int64
	}{Filter: in}
	if facts.Overview, err = s.overview(); err != nil {
		return nil, err
	}
	if visible(tx, "product") {
		const coreFirst = "t.portfolio_status <> 'core', t.portfolio_status IN ('frozen', 'archived'), t.is_favorite DESC, t.id"
		facts.Products, facts.MoreProducts, err = first[*model.Product](tx, "product", among(tx, "t.id", s.ids(everyProduct)), coreFirst, productsInBrief)
		if err != nil {
			return nil, err
		}
		if err := tx.Show(operation.Listed, record.Map(facts.Products, func(p *model.Product) record.Record { return p })...); err != nil {
			return nil, err
		}
	}
	var text strings.Builder
	err = brief.Execute(&text, facts)
	return &model.Prose{Text: text.String()}, err
}
