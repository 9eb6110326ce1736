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

// picker offers the records that a reference, or a list of names, can point to.
type picker struct {
	ops    Operations
	links  *Links
	target *schema.Resource
	byName bool
}

// fill gives a control its options: the chosen ones, and the first page of the others.
func (p picker) fill(c *control) error {
	candidates, more, err := p.candidates("", c.Value)
	if err != nil {
		return err
	}
	c.Options = p.optionsOf(candidates)
	if more && p.byName {
		c.Find = WithQuery(optionsPath(p.target), "by", "name")
	} else if more {
		c.Find = optionsPath(p.target)
	}
	for _, chosen := range strings.FieldsFunc(c.Value, func(r rune) bool { return r == '\n' }) {
		if at := slices.IndexFunc(c.Options, func(o option) bool { return o.Value == chosen }); at >= 0 {
			c.Options[at].Selected = true
			continue
		}
		extra := option{Value: chosen, Label: chosen, Selected: true}
		if id, err := strconv.ParseInt(chosen, 10, 64); err == nil && !p.byName {
			named := p.links.ByID(p.target, id)
			if err := p.links.resolve(); err != nil {
				return err
			}
			extra.Label = named.Title
		}
		c.Options = slices.Insert(c.Options, 0, extra)
	}
	if !p.byName {
		c.Options = slices.Insert(c.Options, 0, option{})
	}
	return nil
}

// candidates finds records to refer to. Ordered children have no list, so they offer the chosen one's siblings.
func (p picker) candidates(query, chosen string) (found []record.Record, more bool, err error) {
	op := p.ops.engine.Schema.OperationOn(p.target, schema.List)
	if op == nil {
		found, err = p.siblings(chosen)
		return found, false, err
	}
	sent := Arguments("limit", ID(mostOptions))
	if op.Input.Field("query") != nil {
		sent = append(sent, Arguments("query", query)...)
	}
	if slices.Contains(op.Input.Field("sort").Enum, p.target.TitleField) {
		sent = append(sent, Arguments("sort", p.target.TitleField)...)
	}
	page, err := p.ops.List(p.target, sent)
	if err != nil {
		return nil, false, err
	}
	return page.Items, page.NextCursor != nil, nil
}

func (p picker) siblings(chosen string) ([]record.Record, error) {
	ref := p.target.Parent
	if ref == nil || chosen == "" {
		return nil, nil
	}
	child, err := p.ops.Get(p.target, chosen)
	if err != nil {
		return nil, unlessMissing(err)
	}
	parent, err := p.ops.Get(ref.Target, ID(record.Int(child, ref.IDField())))
	if err != nil {
		return nil, err
	}
	return record.Children(parent, ref.ChildList), nil
}

// optionsOf tells records with equal titles apart by their ids.
func (p picker) optionsOf(records []record.Record) []option {
	uses := map[string]int{}
	for _, r := range records {
		uses[p.links.To(r).Title]++
	}
	return record.Map(records, func(r record.Record) option {
		o := option{Value: ID(r.RecordMeta().ID), Label: p.links.To(r).Title}
		if p.byName {
			o.Value = record.Text(r, p.target.TitleField)
		} else if uses[o.Label] > 1 {
			o.Label += " (#" + o.Value + ")"
		}
		return o
	})
}

// sendOptions answers a reference's search box. An id, with or without #, finds its record first.
func sendOptions(r *Request, resource *schema.Resource) error {
	p := picker{r.Ops, r.Links, resource, r.HTTP.FormValue("by") == "name"}
	query := strings.TrimSpace(r.HTTP.FormValue("q"))
	found, _, err := p.candidates(query, "")
	if err != nil {
		return err
	}
	if exact, err := r.Ops.Get(resource, strings.TrimPrefix(query, "#")); err == nil {
		found = slices.DeleteFunc(found, func(other record.Record) bool { return other.RecordMeta().ID == exact.RecordMeta().ID })
		found = slices.Insert(found, 0, exact)
	} else if err := unlessMissing(err); err != nil {
		return err
	}
	r.Writer.Header().Set("Content-Type", "application/json")
	r.Writer.Header().Set("Cache-Control", "no-store")
	return json.NewEncoder(r.Writer).Encode(record.NeverNil(p.optionsOf(found)))
}
