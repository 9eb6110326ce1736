package console

import (
	"cmp"
	"html/template"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/studio/pages"
)

// document is a page as its readers see it.
type document struct {
	Sections []section
	Add      []action
	// ImagesURL shows the images from other sites. They wait for a click, because fetching one tells
	// its site who is reading, and whatever an agent was tricked into putting in the address.
	ImagesURL string

	charts map[int64][]*chart
	tasks  map[int64]*panel
}

type section struct {
	*model.Section
	Anchor     string
	Blocks     []block
	Tools, Add []action
}

type block struct {
	*model.Element
	Anchor, Caption, Address, Colour string
	Tools                            []action
	HTML                             template.HTML
	// Image is empty while an image from another site is withheld.
	Image   string
	Product *link
	Chart   *chart
	Tasks   *panel
}

func (v *visit) documentOf(page *model.Page) (*document, error) {
	v.remoteImages = v.r.FormValue("images") == "shown"
	sections, elements := v.schema.Resource("section"), v.schema.Resource("element")
	d := &document{Add: v.adding(sections.Parent, page), charts: map[int64][]*chart{}, tasks: map[int64]*panel{}}
	for _, stored := range page.Sections {
		s := section{Section: stored, Anchor: anchorOf(stored), Tools: v.childTools(stored, len(page.Sections)), Add: v.adding(elements.Parent, stored)}
		for _, element := range stored.Elements {
			b, err := v.blockOf(d, element)
			if err != nil {
				return nil, err
			}
			b.Tools = v.childTools(element, len(stored.Elements))
			s.Blocks = append(s.Blocks, b)
		}
		d.Sections = append(d.Sections, s)
	}
	return d, nil
}

func (v *visit) blockOf(d *document, e *model.Element) (b block, err error) {
	b = block{Element: e, Anchor: anchorOf(e), Caption: record.Text(e, "text"), Address: record.Text(e, "url"), Colour: cmp.Or(record.Text(e, "tone"), "info")}
	product, withheld := record.Int(e, "product_id"), false
	if product != 0 {
		b.Product = v.linkByID(v.schema.Resource("product"), product)
	}
	switch e.Type {
	case "text", "callout":
		b.HTML, withheld, err = renderMarkdown(b.Caption, v.remoteImages)
	case "image":
		if e.FileID != nil {
			b.Image = contentPath(*e.FileID)
		} else if withheld = !v.remoteImages; !withheld {
			b.Image = b.Address
		}
	case "metric-chart":
		if _, known := d.charts[product]; !known {
			d.charts[product], err = v.productCharts(product)
		}
		measure := cmp.Or(record.Text(e, "measure"), "installs")
		if at := slices.IndexFunc(d.charts[product], func(c *chart) bool { return c.Measure == measure }); at >= 0 {
			b.Chart = d.charts[product][at]
		}
	case "task-list":
		if d.tasks[product] == nil {
			d.tasks[product], err = v.taskList(product)
		}
		b.Tasks = d.tasks[product]
	}
	if withheld {
		d.ImagesURL = v.here("images", "shown")
	}
	return b, err
}

func (v *visit) taskList(productID int64) (*panel, error) {
	found, err := v.get(v.schema.Resource("product"), id(productID))
	if err != nil {
		return nil, err
	}
	product, _ := found.(*model.Product)
	return &panel{Table: v.openTasksOf(product), AllURL: withQuery("/tasks", "product_id", id(productID), "status", strings.Join(openStatuses, ","))}, nil
}

// typesUsing lists the values of a record's type under which a field means something, or none when it always does.
func typesUsing(r *schema.Resource, f *schema.Field) string {
	switch {
	case r == nil:
		return ""
	case r.Name == "form_field" && f.Name == "options":
		return "choice"
	case r.Name == "element":
		return strings.Join(slices.DeleteFunc(slices.Clone(r.Record.Field("type").Enum), func(kind string) bool {
			return !slices.Contains(pages.FieldsOf(kind), f.Name)
		}), " ")
	}
	return ""
}
