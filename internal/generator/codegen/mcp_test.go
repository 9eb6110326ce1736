package codegen

import (
	"fmt"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/generator/spec"
)

func TestToolsThatClientsWouldMishandleAreRefused(t *testing.T) {
	const head = "name: shop\ntitle: Shop\ndoc: A shop.\nbase_path: /api\nfamilies: {stock: {doc: Stock.}, sales: {doc: Sales.}}\n"
	numbered := func(count int, format string) (text string) {
		for i := range count {
			text += fmt.Sprintf(format, i)
		}
		return text
	}
	resources := func(count int, fields string) string {
		return "resources:\n" + numbered(count, "  item%d: {family: stock, doc: a thing, fields: {"+fields+"}}\n")
	}
	const custom = "operations:\n  count: {family: stock, handler: stock, output: part, example: {}, "
	long := strings.Repeat("x", 2048)
	for says, source := range map[string]string{
		"":                                resources(8, "name: string") + "profiles: {both: {doc: Both., families: [stock, sales]}}",
		"profile both has 45 tools":       resources(9, "name: string") + "profiles: {both: {doc: Both., families: [stock, sales]}}",
		"more than 127 tools":             resources(26, "name: string"),
		"instructions are over 2047":      resources(1, "name: string") + "instructions: " + long,
		"create_item0: its input schema":  resources(1, numbered(200, "field%d: string, ")+"name: string"),
		"doc of at most 2047":             resources(1, "name: string") + "types: {part: {name: string}}\n" + custom + "doc: " + long + "}",
		"holds the type part inside":      resources(1, "name: string") + "types: {part: {parts: 'part[]'}}\n" + custom + "doc: Count., input: {part: part}}",
		"the field message of its answer": resources(1, "name: string") + "types: {part: {message: string}}\n" + custom + "doc: Count., write: true}",
	} {
		loaded, err := spec.Load("shop.yaml", []byte(head+source))
		if err == nil {
			err = generateMCP(Job{Schema: loaded, Package: "example.com/shop/gen"}, &Output{Files: map[string][]byte{}})
		}
		if (err == nil) != (says == "") || !strings.Contains(fmt.Sprint(err), says) {
			t.Errorf("want a refusal that says %q, got %v", says, err)
		}
	}
}
