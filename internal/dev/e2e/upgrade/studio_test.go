package upgrade_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// studio is the data of a recording. Its dates are long past, so that no answer depends on the day of the replay.
type studio struct {
	*recorder
	credentials
	// repeatable are writes with idempotency keys.
	repeatable []request
	// undoable are changes, oldest first, each with the route that shows its effect.
	undoable []change
}

type change struct{ id, shownAt string }

// key makes REST requests with a credential.
type key string

func (k key) request(method, path, body string, headers ...string) request {
	return newRequest(method, "/api/v1"+path, body, append([]string{"Authorization", "Bearer " + string(k), "Content-Type", "application/json"}, headers...)...)
}

func (k key) get(path string) request { return k.request(http.MethodGet, path, "") }

func (k key) post(path, body string, headers ...string) request {
	return k.request(http.MethodPost, path, body, headers...)
}

func formRequest(path string, values url.Values, headers ...string) request {
	return newRequest(http.MethodPost, path, values.Encode(), append(headers, "Content-Type", "application/x-www-form-urlencoded")...)
}

func hiddenInputs(page response) url.Values {
	values := url.Values{}
	for _, input := range regexp.MustCompile(`type="hidden" name="([^"]+)" value="([^"]*)"`).FindAllStringSubmatch(string(page.body), -1) {
		values.Set(input[1], input[2])
	}
	return values
}

func fillStudio(r *recorder) *studio {
	s := &studio{recorder: r}
	s.makeKeys()
	s.fillPortfolio()
	s.fillContent()
	s.fillMetrics()
	s.makeOtherCredentials()
	s.makeHistory()
	return s
}

func (s *studio) create(path string, bodies ...string) {
	s.t.Helper()
	for _, body := range bodies {
		s.do(s.owner.post(path, body))
	}
}

func (s *studio) doRepeatable(sent request) {
	s.t.Helper()
	s.do(sent)
	s.repeatable = append(s.repeatable, sent)
}

func (s *studio) fillPortfolio() {
	s.create("/directions", `{"name":"Здоровье","slug":"health","summary":"Спорт и сон"}`, `{"name":"学习","slug":"study","status":"frozen"}`)
	s.create("/products",
		`{"name":"Отжимания","slug":"push-ups","directionSlug":"health","owner":"Мария","isFavorite":true,"monetization":"ads","nextStep":"Ship 2.0"}`,
		`{"name":"Café Ωμέγα ","slug":"cafe","directionSlug":"study","owner":"Мария ","healthStatus":"watch"}`)
	s.create("/apps",
		`{"name":"Push-ups iOS","slug":"ios","platform":"iOS","productSlug":"push-ups","bundleId":"com.example.ios","storeUrl":"https://example.com/ios"}`,
		`{"name":"Push-ups Android","slug":"android","platform":"Android","productSlug":"push-ups","packageId":"com.example.pushups"}`,
		`{"name":"Без продукта","slug":"loose","platform":"Web"}`)
	// Only the first release stores this one.
	s.owner.post("/apps", `{"name":"Twin","slug":"twin","platform":"Android","productSlug":"cafe","packageId":"com.example.pushups"}`).send(s.t, s.url)
	s.create("/folders", `{"name":"Документы","slug":"papers","productSlug":"push-ups"}`, `{"name":"2025","slug":"year","parentSlug":"papers"}`)
	s.create("/sprints", `{"name":"Январь","slug":"january","productSlug":"push-ups","startsAt":"2025-01-01","endsAt":"2025-01-14","folderSlug":"papers"}`)
	s.create("/tags", `{"name":"срочно","color":"#ff0000"}`, `{"name":"Design"}`)
	s.create("/canon-rules", `{"title":"Без тёмных приёмов","body":"Never \"trick\" a user; a \\ is a backslash.\n\tO'Clock"}`)
	s.create("/decisions",
		`{"title":"Растём","decision":"Scale up","productSlug":"push-ups","reviewAt":"2025-03-01","tasks":[{"title":"Нанять дизайнера","description":"Soon"}]}`,
		`{"title":"Ждём","decision":"Hold","mobileAppSlug":"ios","supersedesDecisionId":1}`)
	s.doRepeatable(s.owner.post("/tasks",
		`{"title":"Иконка 💪","mobileAppSlug":"ios","sprintSlug":"january","owner":"мария","dueAt":"2025-01-10","tags":["срочно","Design"]}`,
		"Idempotency-Key", "icon"))
	s.doRepeatable(s.owner.post("/tasks/bulk-create", `{"tasks":[{"title":"Long text"},{"title":"To delete","tags":["Design"]}]}`, "Idempotency-Key", "bulk"))
	s.doRepeatable(newRequest(http.MethodPost, "/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"project_apps_create_task",`+
		`"arguments":{"title":"مرحبا","product_slug":"cafe","idempotency_key":"agent"}}}`, "Authorization", "Bearer "+string(s.owner)))
	s.create("/comments", `{"taskId":2,"body":"Готово?"}`, `{"taskId":4,"body":"Goes with its task"}`, `{"decisionId":1,"body":"Agreed"}`)
	s.do(s.otherWorkspace.post("/directions", `{"name":"ゲーム","slug":"health"}`))
	s.do(s.otherWorkspace.post("/tasks", `{"title":"Чужая иконка","directionSlug":"health"}`))
}

func (s *studio) fillContent() {
	upload := func(name, content string, headers ...string) request {
		body := "--cut\r\nContent-Disposition: form-data; name=\"file\"; filename=\"" + name + "\"\r\n\r\n" + content + "\r\n--cut--\r\n"
		return s.owner.post("/files", body, append(headers, "Content-Type", "multipart/form-data; boundary=cut")...)
	}
	s.doRepeatable(upload("заметки.txt", "Выпуск в пятницу.\n", "Idempotency-Key", "notes"))
	s.do(upload("large.png", "\x89PNG\r\n\x1a\n"+strings.Repeat("\x00\xff\x01 several parts long", 60_000)))
	s.do(upload("deleted.txt", "Only a deleted file has this."))
	s.do(upload("copy.txt", "Выпуск в пятницу.\n"))
	s.create("/pages", `{"title":"Обзор","slug":"review","folderSlug":"papers","sections":[{"heading":"Итоги","elements":[
			{"type":"text","text":"**Жирафы** растут"},{"type":"checklist","items":[{"text":"Раз","done":true},{"text":"Два"}]},
			{"type":"table","rows":[["a","б"],["1",""]]},{"type":"callout","text":"Mind","tone":"warning"}]},
		{"elements":[{"type":"link","url":"https://example.com"},{"type":"image","fileId":2},
			{"type":"metric-chart","productSlug":"push-ups","measure":"revenue"},{"type":"task-list","productSlug":"push-ups"}]}]}`,
		`{"title":"Draft","slug":"draft","sections":[{"elements":[{"type":"text","text":"Goes with its page"}]}]}`)
	s.create("/comments", `{"pageSlug":"review","body":"Nice"}`)
	s.create("/forms", `{"title":"Опрос","slug":"survey","status":"published","fields":[{"label":"Почта","type":"text"},{"label":"Age","type":"number"},
		{"label":"Plan","type":"choice","options":["free","про"]},{"label":"Stars","type":"rating","isRequired":true},{"label":"Again?","type":"yes-no"}]}`)
	address := s.do(s.owner.get("/forms/survey")).get("publicUrl")
	for _, answers := range [][]string{{"one@example.com", "31.5", "про", "5", "yes"}, {"два@example.com", "", "free", "2", "no"}} {
		values := hiddenInputs(s.do(newRequest(http.MethodGet, address, "")))
		for at, answer := range answers {
			values.Set(fmt.Sprint("answer-", at+1), answer)
		}
		s.do(formRequest(address, values))
	}
}

func (s *studio) fillMetrics() {
	s.create("/sources", `{"name":"Магазин","slug":"shop","kind":"app-store"}`, `{"name":"Banners","slug":"banners","kind":"ads"}`)
	s.create("/metrics",
		`{"mobileAppSlug":"ios","sourceSlug":"shop","date":"2025-01-15","installs":420,"activeUsers":90,"revenue":"129.900001","rating":4.7,"crashFree":99.5}`,
		`{"productSlug":"cafe","sourceSlug":"banners","date":"2025-01-15","revenue":"-0.10"}`)
}

const (
	allMetrics = "/metrics?limit=200"
	allTasks   = "/tasks?limit=200"
	// Each period is one day that has figures, so that the sums do not depend on how gaps are treated.
	summary = "/metrics-summary?from=2025-01-16&to=2025-01-16&productSlug=push-ups"
)

func (s *studio) makeHistory() {
	note := func(shownAt string) {
		s.undoable = append(s.undoable, change{s.do(s.owner.get("/changes?limit=1")).get("items.0.changeId"), shownAt})
	}
	write := func(method, path, body, shownAt string) {
		s.t.Helper()
		s.do(s.owner.request(method, path, body))
		note(shownAt)
	}
	text := strings.Repeat("Длинный текст, in two scripts. ", 700)
	for edit := range 5 {
		text = strings.Replace(text, "two", fmt.Sprint("правка ", edit), 1) + "End."
		write(http.MethodPatch, "/tasks/3", `{"description":"`+text+`"}`, "/tasks/3")
	}
	write(http.MethodPatch, "/tasks/2", `{"status":"blocked","dueAt":null,"tags":["Design"]}`, "/tasks/2")
	write(http.MethodPost, "/tasks/bulk-update", `{"taskIds":[1,2],"priority":"high"}`, allTasks)
	write(http.MethodPatch, "/products/push-ups", `{"directionSlug":"study"}`, allTasks)
	write(http.MethodPatch, "/products/cafe", `{"summary":"Кофе"}`, "/products/cafe")
	write(http.MethodPost, "/changes/revert", `{"changeIds":[`+s.undoable[len(s.undoable)-1].id+`]}`, "/products/cafe")
	write(http.MethodPatch, "/elements/1", `{"position":3}`, "/pages/review")
	write(http.MethodDelete, "/tasks/4", "", "/tasks/4")
	write(http.MethodDelete, "/pages/draft", "", "/pages/draft")
	write(http.MethodDelete, "/files/3", "", "/files/3/content")
	write(http.MethodDelete, "/form-responses/2", "", "/form-responses")
	const figures = `date,app,installs,revenue\n2025-01-15,ios,400,\n2025-01-16,ios,500,10.25\n`
	write(http.MethodPost, "/metrics/import", `{"sourceSlug":"shop","csv":"`+figures+`"}`, allMetrics)
	s.do(s.delivery("first", "2025-01-17"))
	note(allMetrics)
	s.run("title,product,owner,tags\nИз файла,push-ups,Пётр,срочно\nFrom a file,cafe,,\n", "import", "tasks", "-", "--workspace", "main")
	note(allTasks)
}

// examine asks all that today's program must answer in the same way.
func (s *studio) examine() {
	s.stage = "stored"
	s.readRecords()
	for _, path := range []string{
		"/changes?limit=200", "/changes?kind=task&recordId=3", summary, "/search?q=жираф", "/search?q=иконки", "/forms/survey/stats",
		"/files/1/content", "/files/2/content", "/files/4/text", "/members", "/integrations", "/invitations",
	} {
		s.keepAnswer(s.owner.get(path))
	}
	s.stage = "second workspace"
	for _, path := range []string{"/directions", allTasks, "/changes", "/search?q=иконки"} {
		s.keepAnswer(s.otherWorkspace.get(path))
	}
	s.stage = "repeated"
	for _, sent := range s.repeatable {
		s.keepAnswer(sent)
	}
	for _, c := range slices.Backward(s.undoable) {
		s.stage = "reverted " + c.id
		s.keepStatus(http.StatusOK, s.owner.post("/changes/revert", `{"changeIds":[`+c.id+`]}`))
		s.keepAnswer(s.owner.get(c.shownAt))
	}
	s.stage = "all reverted"
	s.readRecords()
	s.keepAnswer(s.owner.get("/metrics-summary?from=2025-01-15&to=2025-01-15&productSlug=push-ups"))
	s.stage = "new writes"
	s.keepAnswer(s.owner.post("/tasks", `{"title":"Takes the next id"}`))
	s.keepAnswer(s.owner.request(http.MethodPatch, "/apps/android", `{"name":"Shares its package"}`))
	s.useCredentials()
}

func (s *studio) readRecords() {
	for _, list := range []string{
		"/directions", "/products", "/apps", "/decisions", "/canon-rules", "/pages", "/sprints", "/folders",
		"/forms", "/form-responses", "/files", "/sources", "/metrics", "/tags", "/tasks", "/comments",
	} {
		ids := gjson.GetBytes(s.keepAnswer(s.owner.get(list+"?limit=200")).body, "items.#.id").Array()
		if len(ids) == 0 {
			s.t.Errorf("the studio has no %s", list)
		}
		for _, id := range ids {
			s.keepAnswer(s.owner.get(list + "/" + id.String()))
		}
	}
}
