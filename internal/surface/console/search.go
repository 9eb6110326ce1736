package console

import (
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

type searchPage struct {
	Query string
	Hits  []hit
	// Full means that there may be more matches than are shown.
	Full bool
}

type hit struct {
	Kind, Snippet string
	Link          *link
}

func (v *visit) showSearch() error {
	kind := v.r.FormValue("kind")
	page, top := searchPage{Query: strings.TrimSpace(v.r.FormValue("q"))}, heading{Title: "Search"}
	if page.Query == "" {
		return v.render("search", top, page)
	}
	found, err := ask[*model.SearchHits](v, "search", arguments("query", page.Query, "kind", kind, "limit", id(pageSize)))
	if err != nil {
		return err
	}
	for _, item := range found.Items {
		if item.Snippet == item.Title {
			item.Snippet = ""
		}
		page.Hits = append(page.Hits, hit{item.Kind, item.Snippet, v.linkOf(&model.RecordLink{Kind: item.Kind, ID: item.ID, Slug: item.Slug, Title: item.Title})})
	}
	page.Full = len(page.Hits) == pageSize
	top.Tabs = []action{{Label: "Everything", URL: v.here("kind", ""), Current: kind == ""}}
	for _, r := range v.schema.Resources {
		hasHits := slices.ContainsFunc(page.Hits, func(h hit) bool { return h.Kind == r.Name })
		if op := v.operationOn(r, schema.List); hasHits || page.Full && kind == "" && op != nil && op.Input.Field("query") != nil {
			top.Tabs = append(top.Tabs, action{Label: naming.Sentence(r.Plural), URL: v.here("kind", r.Name), Current: kind == r.Name})
		}
	}
	return v.render("search", top, page)
}
