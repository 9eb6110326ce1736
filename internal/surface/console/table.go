package console

import (
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

type table struct {
	Columns []column
	Rows    [][]fact
}

type column struct {
	Label string
	// SortURL sorts by the column, and Sorted says how it is sorted now, as aria-sort does.
	SortURL, Sorted string
	Numeric         bool

	field string
	cell  func(record.Record) value
}

// tableOf lays records out by their compact rows, without the named fields and the columns that are empty.
func (v *visit) tableOf(r *schema.Resource, records []record.Record, without ...string) *table {
	columns := []column{{Label: naming.Sentence(r.Name), field: r.TitleField, cell: func(item record.Record) value { return linked(v.linkTo(item)) }}}
	without = slices.Concat(without, noColumn[r.Name], []string{"id", schema.Version, schema.Slug, r.TitleField})
	for _, f := range r.Row.Fields {
		if isShown(f) && !slices.Contains(without, f.Name) && f.Type != schema.JSON {
			columns = append(columns, column{Label: labelOf(f), field: f.Name, cell: func(item record.Record) value { return v.showField(item, f) }})
		}
	}
	t := &table{Rows: make([][]fact, len(records))}
	for _, c := range append(columns, v.extraColumns(r)...) {
		cells := record.Map(records, c.cell)
		filled := slices.IndexFunc(cells, func(cell value) bool { return cell.Kind != "" })
		if filled < 0 {
			continue
		}
		c.Numeric = cells[filled].Kind == "number"
		t.Columns = append(t.Columns, c)
		for i, cell := range cells {
			t.Rows[i] = append(t.Rows[i], fact{c.Label, cell})
		}
	}
	return t
}

func (v *visit) extraColumns(r *schema.Resource) []column {
	switch r.Name {
	case "product":
		return []column{{Label: "Installs, 28 days", cell: installsOf}}
	case "form_response":
		return []column{{Label: "Answers", cell: summaryOfAnswers}}
	}
	return nil
}

// sortable makes links of the headings that the list can be sorted by.
func (v *visit) sortable(t *table, orders []string) {
	now := v.r.FormValue("sort")
	for i := range t.Columns {
		c, next := &t.Columns[i], t.Columns[i].field
		if !slices.Contains(orders, c.field) {
			continue
		}
		if now == c.field {
			c.Sorted, next = "ascending", "-"+c.field
		} else if strings.TrimPrefix(now, "-") == c.field {
			c.Sorted = "descending"
		}
		c.SortURL = v.here("sort", next, "cursor", "")
	}
}
