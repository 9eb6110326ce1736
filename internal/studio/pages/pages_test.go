package pages_test

import (
	"strings"
	"testing"

	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/dev/testbed"
)

func TestTheGuidesWorkedExampleRuns(t *testing.T) {
	s := testbed.New(t).Serve()
	guide := s.Tool("describe_page_builder", nil).OK().Get("text").String()
	for _, name := range ops.Schema().Shape("element").Field("type").Enum {
		if _, line, _ := strings.Cut(guide, "- `"+name+"`: "); line == "" || line[0] == '.' {
			t.Errorf("the guide does not describe %s elements", name)
		}
	}
	_, example, _ := strings.Cut(guide, "```json\n")
	example, _, _ = strings.Cut(example, "```")
	s.Tool("save_page", example).OK().Want("slug", "launch-plan").Want("ignored_field_keys", []string{}).
		Want("sections.#.elements.#.type", [][]string{{"text", "callout"}, {"checklist", "table", "link"}})
	s.Tool("api_call", `{"method": "POST", "path": "/api/v1/pages", "body": `+example+`}`).OK().Want("status", 201)
}

func TestAnElementHoldsOnlyWhatItsTypeShows(t *testing.T) {
	s := testbed.New(t).Serve()
	for element, want := range map[string]string{
		`{"items": [{"text": "type left out"}]}`:         "does not show items",
		`{"type": "link", "text": "nowhere"}`:            "needs url",
		`{"type": "link", "url": "javascript:alert(1)"}`: "http or https",
		`{"type": "metric-chart"}`:                       "needs product_id",
		`{"type": "table", "rows": [["a", "b"], ["c"]]}`: "Row 2 has 1 cells",
	} {
		refusal := s.Tool("save_page", `{"title": "P", "sections": [{"elements": [`+element+`]}]}`).Refused("ValidationFailed", want)
		if path := refusal.Get("jsonPath").String(); !strings.HasPrefix(path, "$.sections[0].elements[0].") {
			t.Errorf("%s is refused at %s", element, path)
		}
	}
	s.REST("GET", "/pages", nil).Want("items.#", 0)
}
