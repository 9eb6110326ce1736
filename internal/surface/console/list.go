package console

import (
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

const pageSize = 50

type listPage struct {
	Resource *schema.Resource
	Path     string
	// Searches is false for a resource without searchable text.
	Searches    bool
	Query       string
	Main, Other []*control
	// Narrowed means that a filter is set, and OtherUsed that one of those folded away is.
	Narrowed, OtherUsed bool
	// Hides means that a filter's default may be leaving records out.
	Hides  bool
	Table  *table
	Total  int64
	Paging paging
	Create []action
}

type paging struct{ First, Next string }

func (v *visit) paging(next *string) (p paging) {
	if v.r.FormValue("cursor") != "" {
		p.First = v.here("cursor", "")
	}
	if next != nil {
		p.Next = v.here("cursor", *next)
	}
	return p
}

func (v *visit) showList(r *schema.Resource) error {
	input := v.operationOn(r, schema.List).Input
	page := listPage{Resource: r, Path: listPath(r), Searches: input.Field("query") != nil, Query: v.r.FormValue("query")}
	sent := arguments("limit", id(pageSize), "count", true, "cursor", v.r.FormValue("cursor"), "sort", v.r.FormValue("sort"))
	create := newPath(r)
	for _, f := range input.Fields {
		text := typedText(f, f.Name, v.r.Form)
		if text == "" || f.Role != schema.Filter && f.Name != "query" {
			continue
		}
		var filter any = text
		if f.List > 0 {
			filter = v.r.Form[f.Name]
		} else if isReference(f) {
			create = withQuery(create, f.Name, text)
		}
		sent, page.Narrowed = append(sent, wire.Member{Name: f.Name, Value: filter}), true
	}
	if err := v.addFilters(&page, input); err != nil {
		return err
	}
	found, err := v.list(r, sent)
	if err != nil {
		if fault.From(err).Code == fault.InternalError {
			return err
		}
		v.refused(err) // a filter that cannot be used is shown, so that it can be changed
		found = &record.List{Total: new(int64)}
	}
	page.Table, page.Total, page.Paging = v.tableOf(r, found.Items), *found.Total, v.paging(found.NextCursor)
	v.sortable(page.Table, input.Field("sort").Enum)
	if v.may(r, schema.Create) {
		page.Create = []action{{Label: "New " + r.Label(), Icon: "add", Class: "primary", URL: create}}
	}
	top := heading{Title: naming.Sentence(r.Plural), Actions: page.Create}
	if r.Name == "metric" {
		top.Actions = append(v.importing(""), top.Actions...)
	}
	return v.render("list", top, page)
}

// addFilters keeps enums and the first reference beside the search box, and folds the other filters away.
func (v *visit) addFilters(page *listPage, input *schema.Shape) error {
	referenceInSight := false
	for _, f := range input.Fields {
		if f.Name != "sort" && (f.Role != schema.Filter || isSlugTwin(f) || f.Name == schema.Slug) {
			continue
		}
		page.Hides = page.Hides || f.Default != nil
		c, err := v.filter(page.Resource, f)
		switch {
		case err != nil:
			return err
		case f.Role == schema.Filter && (f.Type == schema.Enum || !page.Searches), isReference(f) && !referenceInSight:
			page.Main, referenceInSight = append(page.Main, c), referenceInSight || isReference(f)
		default:
			page.Other, page.OtherUsed = append(page.Other, c), page.OtherUsed || c.Value != "" && f.Name != "sort"
		}
	}
	return nil
}

func (v *visit) filter(r *schema.Resource, f *schema.Field) (*control, error) {
	text := typedText(f, f.Name, v.r.Form)
	if text == "" && f.Default != nil {
		text = spellScalar(recast[any](f.Default))
	}
	shown := *f
	if f.Type == schema.Bool {
		shown.Type, shown.Enum = schema.Enum, []string{"true", "false"}
	} else if target := r.Record.Field(f.Target); target != nil {
		shown.Rank = target.Rank
	}
	shown.Doc = ""
	c, err := v.control(&shown, f.Name, text)
	if err != nil || c.Widget != selectWidget && c.Widget != referenceWidget {
		return c, err
	}
	for i, o := range c.Options {
		switch {
		case f.Name == "sort":
			c.Options[i].Label = orderLabel(o.Value)
		case o.Value == "":
			c.Options[i].Label = "Any"
		case f.Type == schema.Bool:
			c.Options[i].Label = map[string]string{"true": "Yes", "false": "No"}[o.Value]
		}
	}
	if f.Default != nil {
		c.Options = c.Options[1:] // such a filter has a value of its own for "any"
	}
	// A link may ask for several values at once.
	if text != "" && !slices.ContainsFunc(c.Options, func(o option) bool { return o.Selected }) {
		c.Options = append(c.Options, option{text, strings.Join(record.Map(strings.Split(text, ","), valueLabel), ", "), true})
	}
	return c, nil
}

func orderLabel(order string) string {
	if name, descending := strings.CutPrefix(order, "-"); descending {
		return label(name) + ", descending"
	} else if name != "" {
		return label(name) + ", ascending"
	}
	return "Newest first"
}
