package screens

import (
	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/surface/console"
)

const attentionPath = "/attention"

type attentionPage struct {
	Items          []attentionItem
	Total, LeftOut int64
}

type attentionItem struct {
	Severity, Kind, Reason string
	Link, Product          *console.Link
}

func showAttention(r *console.Request) error {
	found, err := console.Ask[*model.Attention](r.Ops, ops.Attention, console.Arguments("limit", "100"))
	if err != nil {
		return err
	}
	return r.Render("attention", console.Heading{Title: "Attention", About: "What needs action now, most urgent first."}, attentionOf(r, found))
}

func attentionOf(r *console.Request, a *model.Attention) attentionPage {
	return attentionPage{Total: a.Total, LeftOut: a.LeftOut, Items: record.Map(a.Items, func(item *model.AttentionItem) attentionItem {
		shown := attentionItem{Severity: item.Severity, Kind: item.Kind, Reason: item.Reason, Link: r.Links.Of(item.Record)}
		if item.Record.Kind != kinds.Product.String() && item.ProductSlug != "" {
			shown.Product = r.Links.BySlug(r.Resource(kinds.Product), item.ProductSlug)
		}
		return shown
	})}
}
