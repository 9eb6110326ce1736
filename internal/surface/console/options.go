package console

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// mostOptions is how many records a reference offers at once. The rest are found by typing.
const mostOptions = 50

type option struct {
	Value    string `json:"value"`
	Label    string `json:"label"`
	Selected bool   `json:"-"`
}

// offer gives a reference or a list of names its options: the chosen ones, and the first page of the others.
func (v *visit) offer(c *control, target *schema.Resource) error {
	byName := c.Widget == namesWidget
	candidates, more, err := v.candidates(target, "", c.Value)
	if err != nil {
		return err
	}
	c.Options = v.optionsOf(candidates, byName)
	if more {
		c.Find = withQuery(optionsPath(target), "by", map[bool]string{true: "name"}[byName])
	}
	for _, chosen := range strings.FieldsFunc(c.Value, func(r rune) bool { return r == '\n' }) {
		if at := slices.IndexFunc(c.Options, func(o option) bool { return o.Value == chosen }); at >= 0 {
			c.Options[at].Selected = true
			continue
		}
		extra := option{Value: chosen, Label: chosen, Selected: true}
		if number, err := strconv.ParseInt(chosen, 10, 64); err == nil && !byName {
			named := v.linkByID(target, number)
			if err := v.resolveLinks(); err != nil {
				return err
			}
			extra.Label = named.Title
		}
		c.Options = slices.Insert(c.Options, 0, extra)
	}
	if !byName {
		c.Options = slices.Insert(c.Options, 0, option{})
	}
	return nil
}

// candidates finds records to refer to. Ordered children have no list, so they offer the chosen one's siblings.
func (v *visit) candidates(target *schema.Resource, query, chosen string) (found []record.Record, more bool, err error) {
	op := v.operationOn(target, schema.List)
	if op == nil {
		found, err = v.siblings(target, chosen)
		return found, false, err
	}
	sent := arguments("limit", id(mostOptions))
	if op.Input.Field("query") != nil {
		sent = append(sent, arguments("query", query)...)
	}
	if slices.Contains(op.Input.Field("sort").Enum, target.TitleField) {
		sent = append(sent, arguments("sort", target.TitleField)...)
	}
	page, err := v.list(target, sent)
	if err != nil {
		return nil, false, err
	}
	return page.Items, page.NextCursor != nil, nil
}

func (v *visit) siblings(r *schema.Resource, chosen string) ([]record.Record, error) {
	if r.Parent == nil || chosen == "" {
		return nil, nil
	}
	child, err := v.get(r, chosen)
	if err != nil {
		return nil, unlessMissing(err)
	}
	parent, err := v.get(r.Parent.Target, id(record.Int(child, r.Parent.IDField())))
	if err != nil {
		return nil, err
	}
	return record.Children(parent, r.Parent.ChildList), nil
}

// optionsOf tells records with equal titles apart by their ids.
func (v *visit) optionsOf(records []record.Record, byName bool) []option {
	uses := map[string]int{}
	for _, r := range records {
		uses[v.linkTo(r).Title]++
	}
	return record.Map(records, func(r record.Record) option {
		o := option{Value: id(r.Base().ID), Label: v.linkTo(r).Title}
		if byName {
			o.Value = record.Text(r, v.resourceOf(r).TitleField)
		} else if uses[o.Label] > 1 {
			o.Label += " (#" + o.Value + ")"
		}
		return o
	})
}

// sendOptions answers a reference's search box. An id, with or without #, finds its record first.
func (v *visit) sendOptions(r *schema.Resource) error {
	query := strings.TrimSpace(v.r.FormValue("q"))
	found, _, err := v.candidates(r, query, "")
	if err != nil {
		return err
	}
	if exact, err := v.get(r, strings.TrimPrefix(query, "#")); err == nil {
		found = slices.DeleteFunc(found, func(other record.Record) bool { return other.Base().ID == exact.Base().ID })
		found = slices.Insert(found, 0, exact)
	} else if err := unlessMissing(err); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "application/json")
	v.w.Header().Set("Cache-Control", "no-store")
	return json.NewEncoder(v.w).Encode(record.NeverNil(v.optionsOf(found, v.r.FormValue("by") == "name")))
}
