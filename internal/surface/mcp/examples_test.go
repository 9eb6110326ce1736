package mcp_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/naming"
)

// establishedCalls are the calls that existing agents are set up to make. A write's answer must hold every
// value that it sent; want adds paths that must have a value.
var establishedCalls = []struct {
	tool, arguments string
	want            map[string]string
}{
	{"overview", `{}`, map[string]string{`by_direction.#(name=="fitness").name`: "fitness"}},
	{"attention", `{"limit":2}`, map[string]string{"items.#": "2"}},
	{"product_search", `{"direction_slug":"fitness","slug":"push-ups","status":"core",` +
		`"query":"отжимания"}`, map[string]string{"items.#.slug": `["push-ups"]`}},
	{"canon", `{"status":"active","limit":10}`, map[string]string{"items.0.status": "active"}},
	{"canon", `{"status":"active","limit":1}`, map[string]string{"items.#": "1"}},
	{"update_product", `{"product_slug":"push-ups","health_summary":"Актуальный паспорт здоровья после ревью.","portfolio_status":"core",` +
		`"next_step":"Согласовать рост канала."}`,
		map[string]string{"slug": "push-ups", "applied_field_keys": `["health_summary","portfolio_status","next_step"]`}},
	{"create_product", `{"direction_slug":"fitness","name":"Бег","portfolio_status":"next","product_focus":"assess-development",` +
		`"summary":"Кандидат в новый фитнес-продукт.","next_step":"Проверить app map и economics."}`, nil},
	{"update_product", `{"product_slug":"push-ups","portfolio_status":"core","product_focus":"scale",` +
		`"is_revenue_generating":true,"is_favorite":true,"health_summary":"Экономика подтверждена, продукт можно усиливать."}`, nil},
	{"record_decision", `{"product_slug":"push-ups","title":"Масштабировать после подтверждения stores","decision_type":"scale","owner":"Growth",` +
		`"decision":"Не масштабировать без store truth.","review_at":"2026-04-30","tasks":[{"title":"Проверить store truth по Отжиманиям",` +
		`"owner":"Growth","priority":"high"}]}`,
		map[string]string{"direction_slug": "fitness", "tasks.#.priority": `["high"]`, "tasks.0.product_slug": "push-ups"}},
	{"create_app", `{"product_slug":"push-ups","name":"Отжимания Android","platform":"Android","implementation_status":"building",` +
		`"store_url":"https://play.google.com/store/apps/details?id=org.farmchel.pushups.android","bundle_id":"org.farmchel.pushups.android",` +
		`"package_id":"org.farmchel.pushups.android"}`,
		map[string]string{"product_binding_status": "bound"}},
	{"create_app", `{"direction_slug":"fitness","name":"Quit Alcohol Android","platform":"Android","implementation_status":"building",` +
		`"product_binding_status":"product-candidate","product_candidate_name":"Quit Alcohol","package_id":"org.farmchel.quit.alcohol"}`, nil},
	{"create_task", `{"product_slug":"push-ups","title":"Собрать store links по Отжиманиям","owner":"Operations","status":"open","priority":"high",` +
		`"due_at":"2026-04-20"}`, nil},
	{"create_canon_rule", `{"title":"Один продукт может иметь несколько приложений","rule_type":"summary-contract",` +
		`"body":"Продукт не равен одному приложению, если смысл общий и решения принимаются на уровне продукта."}`, nil},
	{"create_product", `{"direction_slug":"fitness","name":"Ходьба","portfolio_status":"next","product_focus":"assess-development",` +
		`"summary":"Создание через params.input."}`, nil},
	{"update_app", `{"mobile_app_slug":"push-ups-ios","store_url":"https://apps.apple.com/app/id000000000","implementation_status":"implemented",` +
		`"bundle_id":"org.farmchel.pushups.ios"}`,
		map[string]string{"slug": "push-ups-ios", "applied_field_keys": `["store_url","implementation_status","bundle_id"]`}},
	{"update_canon_rule", `{"canon_rule_id":3,"body":"Уточнённая формулировка правила после ревью.","status":"active"}`, map[string]string{"id": "3"}},
}

// positions gives the members of params that carry the arguments, in each accepted way.
func positions(arguments string) map[string]string {
	asText, _ := json.Marshal(arguments)
	all := map[string]string{"flat": strings.TrimSuffix(`"arguments":{},`+arguments[1:len(arguments)-1], ",")}
	for form, value := range map[string]string{"an object": arguments, "text": string(asText)} {
		for _, carrier := range []string{"arguments", "input", "payload", "body"} {
			all[carrier+" as "+form] = fmt.Sprintf(`%q:%s`, carrier, value)
		}
		for _, carrier := range []string{"arguments", "input"} {
			all["_meta."+carrier+" as "+form] = fmt.Sprintf(`"_meta":{%q:%s}`, carrier, value)
		}
	}
	return all
}

var jsonKey = regexp.MustCompile(`"[a-z_]+":`)

func TestEstablishedCallsWorkInEveryPositionAndCasing(t *testing.T) {
	calls := 0
	for transport, send := range bothTransports(t, testbed.Demo(t)) {
		for _, c := range establishedCalls {
			for _, spelled := range []string{c.arguments, jsonKey.ReplaceAllStringFunc(c.arguments, naming.Camel)} {
				for position, carried := range positions(spelled) {
					calls++
					own := strings.NewReplacer("org.farmchel.", fmt.Sprintf("org.farmchel%d.", calls)) // no two apps may share a package id
					response := send(message("tools/call", fmt.Sprintf(`{"name":"project_apps_%s",%s}`, c.tool, own.Replace(carried))))
					if problem := mismatch(response.Get("result.structuredContent"), own.Replace(c.arguments), c.want); problem != "" {
						t.Errorf("%s, %s, %s %s: %s in %.600s", transport, position, c.tool, spelled, problem, response.Raw)
					}
				}
			}
		}
	}
}

func mismatch(answer gjson.Result, arguments string, want map[string]string) string {
	if !answer.IsObject() {
		return "no answer"
	}
	for path, value := range want {
		if answer.Get(path).String() != value {
			return path + " is not " + value
		}
	}
	if want != nil && !answer.Get("message").Exists() {
		return ""
	}
	for name, value := range gjson.Parse(arguments).Map() {
		stored := answer.Get(name)
		if !stored.Exists() { // it identifies the record: product_slug is its slug
			stored = answer.Get(name[strings.LastIndexByte(name, '_')+1:])
		}
		if !value.IsArray() && stored.Raw != value.Raw {
			return name + " is not " + value.Raw
		}
	}
	return ""
}

func TestEstablishedResourcesAndPromptWork(t *testing.T) {
	for transport, send := range bothTransports(t, testbed.Demo(t)) {
		for uri, path := range map[string]string{
			"context": `[mcp.local_handle].#(=="project-apps")`, "canon": `items.#(status=="active").body`,
			"portfolio": `items.#(slug=="fitness").children.#(slug=="push-ups")`, "products/push-ups": `apps.#(slug=="push-ups-ios")`,
		} {
			response := send(message("resources/read", `{"uri":"project-apps://`+uri+`"}`))
			if !gjson.Get(response.Get("result.contents.0.text").String(), path).Exists() {
				t.Errorf("%s: %s has no %s: %.600s", transport, uri, path, response.Raw)
			}
		}
		for _, arguments := range []string{`{"direction_slug":"fitness","product_slug":"push-ups"}`,
			`{"directionSlug":"fitness","productSlug":"push-ups","status":""}`} {
			response := send(message("prompts/get", `{"name":"project_apps_director_brief","arguments":`+arguments+`}`))
			if !strings.Contains(response.Get("result.messages.0.content.text").String(), "push-ups") {
				t.Errorf("%s: the brief is %.600s", transport, response.Raw)
			}
		}
		wantTexts(t, send(message("prompts/list", `{}`)).Get("result.prompts.0.arguments.#.name"), "direction_slug", "product_slug", "status")
		if !send(message("tools/list", `{}`)).Get(`result.tools.#(name=="project_apps_overview")`).Exists() {
			t.Errorf("%s: overview is not listed", transport)
		}
	}
}
