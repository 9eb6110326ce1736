// Package pages holds the rules of a page's elements, and the guide that teaches them.
package pages

import (
	"fmt"
	"slices"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
)

// elementType says which of an element's fields one type uses.
type elementType struct {
	shows string
	// needs has groups of fields; one of each must be set.
	needs [][]string
	takes []string
}

var elementTypes = map[string]elementType{
	"text":         {"Markdown; raw HTML is not rendered", [][]string{{"text"}}, nil},
	"checklist":    {"items that are done or not", [][]string{{"items"}}, []string{"text"}},
	"table":        {"rows of equal length, the first being the header", [][]string{{"rows"}}, []string{"text"}},
	"callout":      {"Markdown in a coloured box", [][]string{{"text"}}, []string{"tone"}},
	"link":         {"a link", [][]string{{"url"}}, []string{"text"}},
	"image":        {"an uploaded file, or the image at an address", [][]string{{"file_id", "url"}}, []string{"text"}},
	"metric-chart": {"a product's live trend, of installs by default", [][]string{{"product_id"}}, []string{"measure", "text"}},
	"task-list":    {"a product's open tasks, live", [][]string{{"product_id"}}, []string{"text"}},
}

// contentFields hold what a reader would miss if the element's type did not show it.
var contentFields = []string{"items", "rows", "url", "file_id", "product_id"}

// FieldsOf names the fields that an element of a type shows.
func FieldsOf(elementType string) []string {
	kind := elementTypes[elementType]
	return append(slices.Concat(kind.needs...), kind.takes...)
}

// Register adds the rules and operations of pages to an engine.
func Register(engine *operation.Engine) {
	engine.AddRules("element", operation.Rules{Check: checkElement})
	ops.HandlePages(engine, handlers{})
}

func checkElement(_ *operation.Tx, d operation.Draft) error {
	element, _ := d.New.(*model.Element)
	kind := elementTypes[element.Type]
	isSet := func(name string) bool { value := record.Get(element, name); return value != nil && value != "" }
	var problems fault.List
	for _, name := range contentFields {
		if isSet(name) && !slices.Contains(FieldsOf(element.Type), name) {
			problems.Add(fault.Invalid(d.Args.Path(name), fmt.Sprintf("An element of type %s does not show %s.", element.Type, d.Args.Key(name)),
				"Change its type, or clear that field. describe_page_builder lists what each type takes."))
		}
	}
	for _, group := range kind.needs {
		if !slices.ContainsFunc(group, isSet) {
			problems.Add(fault.Invalid(d.Args.Path(group[0]), fmt.Sprintf("An element of type %s needs %s.", element.Type, either(record.Map(group, d.Args.Key))),
				"Send it; describe_page_builder shows each type."))
		}
	}
	for i, row := range element.Rows {
		if len(row) != len(element.Rows[0]) || len(row) == 0 {
			problems.Add(fault.Invalid(fmt.Sprintf("%s[%d]", d.Args.Path("rows"), i), fmt.Sprintf("Row %d has %d cells, and the header has %d.", i+1, len(row), len(element.Rows[0])),
				`Give every row as many cells as the header, with "" for an empty one.`))
		}
	}
	return problems.Err()
}
