package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

const (
	relatedRows  = 8
	historyShown = 5
)

type recordPage struct {
	top    heading
	record record.Record

	// Texts are the long fields, and Facts the others.
	Texts, Facts []fact
	Outlines     []*outline
	Related      []*panel
	// Additions make the first record of each kind that could refer to this one.
	Additions  []action
	Thread     *thread
	History    []*change
	HistoryURL string

	// What only some resources have.
	Charts    []*chart
	Document  *document
	Responses *responses
	Answers   []fact
	Preview   *preview
}

// panel shows some of the records that refer to another.
type panel struct {
	Title, AllURL string
	Table         *table
	Actions       []action
}

// outline is a list of ordered children.
type outline struct {
	Title string
	Items []outlineItem
	Add   []action
}

type outlineItem struct {
	Anchor   string
	Link     *link
	Facts    []fact
	Tools    []action
	Outlines []*outline
}

// thread is a record's comments, oldest first.
type thread struct {
	Remarks    []remark
	EarlierURL string
	// Action takes a new comment; it is empty for a member who cannot write.
	Action string
}

type remark struct {
	Anchor, Author, Body string
	When                 value
	Tools                []action
}

func (v *visit) showRecord(r *schema.Resource) error {
	found, err := v.get(r, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	at, err := v.placeOf(found)
	if err != nil {
		return err
	}
	page := &recordPage{record: found, top: heading{Title: v.linkTo(found).Title, Trail: at.trail, Actions: v.tools(found)}}
	page.Outlines = v.outlinesOf(found)
	v.addFields(page, r)
	for _, add := range []func(*recordPage, *schema.Resource) error{v.addRelated, v.addHistory, v.addSpecial} {
		if err := add(page, r); err != nil {
			return err
		}
	}
	return v.render("record", page.top, page)
}

func (v *visit) addFields(page *recordPage, r *schema.Resource) {
	for _, f := range slices.Concat(r.Record.Fields[1:], r.Record.Fields[:1]) { // the id goes last
		if !isShown(f) {
			continue
		}
		switch shown := v.showField(page.record, f); {
		case f.Name == r.TitleField && f.Type == schema.String:
			page.top.Title = cmp.Or(strings.TrimSpace(shown.Text), page.top.Title)
		case shown.Kind == "text":
			page.Texts = append(page.Texts, fact{labelOf(f), shown})
		case shown.Kind != "" || !f.ReadOnly && widgetOf(f) != areaWidget && widgetOf(f) != rowsWidget:
			page.Facts = append(page.Facts, fact{labelOf(f), shown})
			if strings.HasSuffix(f.Name, "status") && shown.Kind == "badge" && !slices.Contains(derived[r.Name], f.Name) {
				page.top.Badges = append(page.top.Badges, shown)
			}
		}
	}
}

func (v *visit) addSpecial(page *recordPage, _ *schema.Resource) (err error) {
	switch found := page.record.(type) {
	case *model.Product:
		page.Charts, err = v.productCharts(found.ID)
	case *model.Page:
		page.Outlines = nil
		page.Document, err = v.documentOf(found)
	case *model.Form:
		page.Responses, err = v.responsesTo(found)
		if found.PublicURL != "" {
			page.top.Actions = slices.Insert(page.top.Actions, 0, action{Label: "Open form", Icon: "outside", URL: found.PublicURL})
		}
	case *model.FormResponse:
		page.Texts = nil
		page.Answers, err = v.answersOf(found)
	case *model.File:
		page.top.Actions = slices.Insert(page.top.Actions, 0, action{Label: "Download", Icon: "source", URL: contentPath(found.ID)})
		if strings.HasPrefix(found.MediaType, "text/csv") || strings.HasSuffix(strings.ToLower(found.Name), ".csv") {
			page.top.Actions = append(v.importing(id(found.ID)), page.top.Actions...)
		}
		page.Preview, err = v.previewOf(found)
	}
	return err
}

func (v *visit) outlinesOf(parent record.Record) (outlines []*outline) {
	for _, ref := range v.resourceOf(parent).Children {
		children := record.Children(parent, ref.ChildList)
		o := &outline{Title: naming.Sentence(ref.ChildList), Add: v.adding(ref, parent)}
		for _, child := range children {
			item := outlineItem{Anchor: anchorOf(child), Link: v.linkTo(child), Tools: v.childTools(child, len(children)), Outlines: v.outlinesOf(child)}
			for _, f := range ref.Source.Record.Fields {
				placed := slices.Contains([]string{ref.IDField(), schema.Position, ref.Source.TitleField}, f.Name)
				if isShown(f) && !f.ReadOnly && !placed && spell(f, record.Get(child, f.Name)) != "" {
					item.Facts = append(item.Facts, fact{labelOf(f), v.showField(child, f)})
				}
			}
			o.Items = append(o.Items, item)
		}
		outlines = append(outlines, o)
	}
	return outlines
}

// addRelated follows every reference to the record that a list can filter by.
func (v *visit) addRelated(page *recordPage, r *schema.Resource) error {
	// Tasks are the most looked at, and the spec lists them late.
	rank := func(ref *schema.Ref) int { return map[string]int{"task": -1}[ref.Source.Name] }
	for _, ref := range slices.SortedStableFunc(slices.Values(r.Referrers), func(a, b *schema.Ref) int { return rank(a) - rank(b) }) {
		name, text := ref.IDField(), id(page.record.Base().ID)
		var filter any = text
		if ref.JoinTable != "" {
			name, text = ref.Name, record.Text(page.record, r.TitleField)
			filter = []string{text}
		}
		op := v.operationOn(ref.Source, schema.List)
		if op == nil || op.Input.Field(name) == nil || ref.Source.Name == "form_response" {
			continue
		}
		sent, all := wire.Members{{Name: name, Value: filter}}, withQuery(listPath(ref.Source), name, text)
		var err error
		if ref.Source.Name == "comment" {
			page.Thread, err = v.threadOf(ref.Source, sent, all, v.adding(ref, page.record))
		} else {
			err = v.addPanel(page, ref, sent, all)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (v *visit) addPanel(page *recordPage, ref *schema.Ref, sent wire.Members, all string) error {
	p := &panel{Title: naming.Sentence(ref.Source.Plural), AllURL: all, Actions: v.adding(ref, page.record)}
	without := []string{ref.IDField(), "direction_id"}
	if product, ok := page.record.(*model.Product); ok && ref.Source.Name == "task" && len(product.OpenTasks) > 0 {
		p.Title, p.Table = openTasksTitle, v.openTasksOf(product)
	} else {
		found, err := v.list(ref.Source, append(sent, arguments("limit", id(relatedRows))...))
		if err != nil {
			return err
		}
		p.Table = v.tableOf(ref.Source, found.Items, without...)
	}
	if len(p.Table.Rows) == 0 {
		page.Additions = append(page.Additions, p.Actions...)
	} else {
		page.Related = append(page.Related, p)
	}
	return nil
}

func (v *visit) threadOf(comments *schema.Resource, sent wire.Members, all string, add []action) (*thread, error) {
	found, err := v.list(comments, append(sent, arguments("limit", id(pageSize))...))
	if err != nil {
		return nil, err
	}
	t := &thread{}
	if len(add) > 0 {
		t.Action = add[0].URL
	}
	if found.NextCursor != nil {
		t.EarlierURL = withQuery(all, "cursor", *found.NextCursor)
	}
	for _, comment := range slices.Backward(record.As[*model.Comment](found.Items)) {
		t.Remarks = append(t.Remarks, remark{anchorOf(comment), comment.Author, comment.Body, v.moment(comment.CreatedAt), v.tools(comment)})
	}
	return t, nil
}

func (v *visit) addHistory(page *recordPage, r *schema.Resource) (err error) {
	number := id(page.record.Base().ID)
	page.HistoryURL = withQuery("/activity", "kind", r.Name, "record_id", number)
	page.History, _, err = v.changes(arguments("kind", r.Name, "record_id", number), "", historyShown)
	for _, c := range page.History {
		// The page is about this record, so its title would say less than the fields that changed.
		if e := &c.Entries[0]; e.Whole {
			e.Title = ""
		} else {
			e.Title = strings.Join(record.Map(e.Differences, func(d difference) string { return d.Label }), ", ")
		}
	}
	return err
}
