package operate_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"golang.org/x/oauth2"

	"github.com/project-apps/project-apps/internal/dev/testbed"
)

// restoreOver forces a restore. It returns the backup of the replaced data, and all that the operator was told.
func restoreOver(t *testing.T, i *testbed.Instance, path string) (saved, told string) {
	t.Helper()
	_, told, err := i.Try("", "restore", path, "--force")
	match := regexp.MustCompile(`(?m)\S+replaced-\S+$`).FindString(told)
	if err != nil || match == "" || !strings.Contains(told, "key create") {
		t.Fatalf("want the name of a backup and the way in, got %v: %s", err, told)
	}
	return match, told
}

func wantTold(t *testing.T, told string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(told, text) {
			t.Errorf("the operator is not told %q:\n%s", text, told)
		}
	}
}

func TestForcedRestoreUnderARunningServer(t *testing.T) {
	s := testbed.Demo(t)
	views := func() (all string) {
		for _, path := range []string{"/tasks?limit=200", "/overview", "/attention", "/products", "/search?q=later", "/metrics-summary"} {
			all += s.REST(http.MethodGet, path, nil).OK().Body
		}
		return all
	}
	addLater := func() testbed.Answer {
		return s.REST(http.MethodPost, "/tasks", `{"title":"Later","productSlug":"push-ups","dueAt":"2020-01-01"}`, "Idempotency-Key", "later").OK()
	}
	before, path := views(), saveBackup(t, s.Instance)
	later := addLater().ID()
	s.REST(http.MethodPatch, "/metrics/"+s.REST(http.MethodGet, "/metrics?sort=-date&limit=1", nil).OK().Get("items.0.id").String(), `{"installs":98765}`).OK()
	replaced := views()
	if replaced == before {
		t.Fatal("the write changed nothing")
	}

	wantFailure(t, s.Instance, "--save-to", "restore", path, "--force", "--save-to", filepath.Join(t.TempDir(), "missing"))
	if views() != replaced {
		t.Error("data that could not be saved was replaced")
	}
	saved, _ := restoreOver(t, s.Instance, path)
	if after := views(); after != before {
		t.Errorf("the server answers\n%.2000s\nin place of\n%.2000s", after, before)
	}
	if again := addLater(); again.ID() <= later || again.Header.Get("Idempotent-Replayed") != "" {
		t.Errorf("a retry of a write that the restore undid gives %s", again.Body)
	}
	restoreOver(t, s.Instance, saved)
	s.REST(http.MethodGet, fmt.Sprint("/tasks/", later), nil).OK().Want("title", "Later")
}

func TestRestoreNamesTheErasuresThatItUndoes(t *testing.T) {
	s := testbed.Demo(t)
	s.Run("erase", "task", "1")
	path := saveBackup(t, s.Instance)
	s.Run("erase", "tag", "2")
	_, told := restoreOver(t, s.Instance, path)
	wantTold(t, told, "erase them again:\n  tag 2 in main\nKeys")
}

func TestRestoreNeverReusesAVersion(t *testing.T) {
	s := testbed.New(t).Serve()
	s.REST(http.MethodPost, "/directions", `{"name":"Untouched"}`).OK()
	s.REST(http.MethodPost, "/products", `{"name":"P","directionId":1}`).OK()
	s.REST(http.MethodPost, "/sources", `{"name":"S"}`).OK()
	s.REST(http.MethodPost, "/tasks/bulk-create", `{"tasks":[{"title":"Edited"},{"title":"Deleted later"},{"title":"Deleted before"}]}`).OK()
	revert := func(a testbed.Answer) testbed.Answer {
		return s.REST(http.MethodPost, "/changes/revert", `{"changeIds":[`+a.Header.Get("X-Change-Id")+`]}`).OK()
	}
	deletion := s.REST(http.MethodDelete, "/tasks/3", nil).OK()
	importUndone := revert(s.REST(http.MethodPost, "/metrics/import", `{"sourceSlug":"s","csv":"date,product,installs\n2025-01-15,p,1\n"}`).OK())
	path := saveBackup(t, s.Instance)

	edits := map[string]string{"/tasks/1": `{"title":"%d"}`, "/tasks/2": `{"title":"%d"}`, "/tasks/3": `{"title":"%d"}`, "/metrics/1": `{"installs":%d}`}
	given := map[string][]string{}
	editAll := func() {
		t.Helper()
		for record, body := range edits {
			for _, stale := range given[record] {
				s.REST(http.MethodPatch, record, fmt.Sprintf(body, 0), "If-Match", stale).Refused("Conflict")
			}
			version := s.REST(http.MethodGet, record, nil).OK().Header.Get("ETag")
			for range 3 {
				given[record] = append(given[record], version)
				version = s.REST(http.MethodPatch, record, fmt.Sprintf(body, 10+len(given[record])), "If-Match", version).OK().Header.Get("ETag")
			}
			given[record] = append(given[record], version)
		}
	}
	var saved string
	for range 3 {
		revert(deletion)
		revert(importUndone)
		editAll()
		s.REST(http.MethodDelete, "/tasks/2", nil).OK()
		saved, _ = restoreOver(t, s.Instance, path)
	}
	restoreOver(t, s.Instance, saved)
	delete(edits, "/tasks/2")
	editAll()
	s.REST(http.MethodGet, "/directions/1", nil).OK().Want("version", 1)
}

const restorePassword = "a password of the backup"

func addUser(t *testing.T, i *testbed.Instance, email, role string) {
	t.Helper()
	if _, stderr, err := i.Try(restorePassword, "user", "add", email, "--role", role, "--password-stdin"); err != nil {
		t.Fatal(stderr)
	}
}

func keyWorks(s *testbed.Server, key string) func() bool {
	return func() bool { return !s.As(key).REST(http.MethodGet, "/me", nil).Failed }
}

func passwordWorks(s *testbed.Server, email string) func() bool {
	return func() bool {
		return !s.As("").REST(http.MethodPost, "/auth/login", map[string]string{"email": email, "password": restorePassword}).Failed
	}
}

func webhookWorks(t *testing.T, s *testbed.Server, source string) func() bool {
	made := s.REST(http.MethodPost, "/sources/"+source+"/webhook-secret", nil).OK()
	signer, err := webhooks.NewWebhook(made.Get("secret").String())
	must(t, err)
	address, err := url.Parse(made.Get("url").String())
	must(t, err)
	return func() bool {
		now := time.Now()
		signature, err := signer.Sign("id", now, []byte("{}"))
		must(t, err)
		answer := s.As("").Do(http.MethodPost, address.Path, "{}", "Webhook-Id", "id", "Webhook-Timestamp", fmt.Sprint(now.Unix()), "Webhook-Signature", signature)
		return answer.Status != http.StatusUnauthorized
	}
}

// browse sends a form, or with no values a GET, and follows no redirect.
func browse(t *testing.T, address, cookie string, values url.Values) *http.Response {
	t.Helper()
	method := http.MethodPost
	if values == nil {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(values.Encode()))
	must(t, err)
	request.Header = http.Header{"Cookie": {cookie}, "Content-Type": {"application/x-www-form-urlencoded"}}
	response, err := http.DefaultTransport.RoundTrip(request)
	must(t, err)
	must(t, response.Body.Close())
	return response
}

//nolint:bodyclose // browse closes it
func TestRestoreLeavesEndedAccessEnded(t *testing.T) {
	s := testbed.New(t).Serve()
	for _, name := range []string{"kept", "removed", "demoted", "changed"} {
		addUser(t, s.Instance, name+"@example.com", "admin")
	}
	newKey := func(flags ...string) string {
		return s.Run(append([]string{"key", "create", "--name", "K"}, flags...)...)
	}
	post := func(path, body string) testbed.Answer { return s.REST(http.MethodPost, path, body).OK() }
	form := func(path string, values url.Values, headers ...string) testbed.Answer {
		return s.As("").Do(http.MethodPost, path, values.Encode(), append(headers, "Content-Type", "application/x-www-form-urlencoded")...)
	}
	linkWorks := func(link string) func() bool {
		address, err := url.Parse(link)
		must(t, err)
		return func() bool {
			return strings.Contains(s.As("").Do(http.MethodGet, address.RequestURI(), nil).Body, `type="password"`)
		}
	}
	signIn := func(email string) (cookie string, works func() bool) {
		cookie, _, _ = strings.Cut(browse(t, s.URL+"/login", "", url.Values{"email": {email}, "password": {restorePassword}}).Header.Get("Set-Cookie"), ";")
		return cookie, func() bool { return browse(t, s.URL+"/tasks", cookie, nil).StatusCode == http.StatusOK }
	}
	cookie, keptSession := signIn("kept@example.com")
	_, endedSession := signIn("changed@example.com")
	const callback, verifier = "https://client.example.com/back", "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
	client := s.As("").Do(http.MethodPost, "/oauth/register", `{"client_name":"C","redirect_uris":["`+callback+`"]}`).OK().Get("client_id").String()
	grant := func() (access, refresh string) {
		config := oauth2.Config{ClientID: client, RedirectURL: callback, Endpoint: oauth2.Endpoint{AuthURL: "/oauth/authorize"}}
		consent := config.AuthCodeURL("state", oauth2.S256ChallengeOption(verifier))
		decision := url.Values{"decision": {"allow"}, "access": {"read"}, "workspace": {"main"}}
		page := s.As("").Do(http.MethodGet, consent, nil, "Cookie", cookie).Body
		for _, input := range regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`).FindAllStringSubmatch(page, -1) {
			decision.Set(input[1], input[2])
		}
		back, err := browse(t, s.URL+consent, cookie, decision).Location()
		must(t, err)
		tokens := form("/oauth/token", url.Values{
			"grant_type": {"authorization_code"}, "client_id": {client}, "code": {back.Query().Get("code")}, "code_verifier": {verifier}, "redirect_uri": {callback},
		}).OK()
		return tokens.Get("access_token").String(), tokens.Get("refresh_token").String()
	}
	keptToken, _ := grant()
	revokedToken, _ := grant()
	tokenOfEndedGrant, refreshOfEndedGrant := grant()
	post("/sources", `{"name":"kept"}`)
	post("/sources", `{"name":"replaced"}`)
	revoked, regenerated, demoted := newKey(), newKey(), newKey("--user", "demoted@example.com")
	cancelled := post("/invitations", `{"email":"cancelled@example.com","role":"admin"}`)
	used := post("/invitations", `{"email":"used@example.com","role":"admin"}`).Get("url").String()

	kept := map[string]func() bool{
		"key": keyWorks(s, s.Key), "password": passwordWorks(s, "kept@example.com"), "session": keptSession, "token": keyWorks(s, keptToken),
		"webhook secret": webhookWorks(t, s, "kept"),
		"invitation":     linkWorks(post("/invitations", `{"email":"pending@example.com","role":"viewer"}`).Get("url").String()),
	}
	ended := map[string]func() bool{
		"revoked key": keyWorks(s, revoked), "regenerated key": keyWorks(s, regenerated),
		"removed member's key": keyWorks(s, newKey("--user", "removed@example.com")), "removed member": passwordWorks(s, "removed@example.com"),
		"admin's role": func() bool {
			return s.As(demoted).REST(http.MethodGet, "/me", nil).OK().Get("role").String() == "admin"
		},
		"changed password": passwordWorks(s, "changed@example.com"), "session": endedSession,
		"revoked token": keyWorks(s, revokedToken), "ended grant": keyWorks(s, tokenOfEndedGrant),
		"cancelled invitation": linkWorks(cancelled.Get("url").String()), "used invitation": linkWorks(used),
		"webhook secret": webhookWorks(t, s, "replaced"),
	}
	want := func(stage string, ways map[string]func() bool, working bool) {
		t.Helper()
		for name, works := range ways {
			if works() != working {
				t.Errorf("%s: whether the %s works should be %v", stage, name, working)
			}
		}
	}
	want("at first", ended, true)
	path := saveBackup(t, s.Instance)

	s.Run("key", "revoke", revoked)
	s.Run("key", "regenerate", regenerated)
	s.Run("user", "remove", "removed@example.com")
	s.Run("user", "set-role", "demoted@example.com", "viewer")
	_, _, err := s.Try("another long password", "user", "set-password", "changed@example.com")
	must(t, err)
	for _, token := range []string{revokedToken, refreshOfEndedGrant} {
		form("/oauth/revoke", url.Values{"client_id": {client}, "token": {token}}).OK()
	}
	s.REST(http.MethodDelete, "/invitations/"+cancelled.Get("id").String(), nil).OK()
	link, err := url.Parse(used)
	must(t, err)
	form(link.RequestURI(), url.Values{"token": link.Query()["token"], "password": {restorePassword}}).OK()
	post("/sources/replaced/webhook-secret", "")
	ended["later key"], ended["later member"] = keyWorks(s, newKey()), passwordWorks(s, "used@example.com")

	saved, told := restoreOver(t, s.Instance, path)
	wantTold(t, told, "3 of its keys", "1 of its members", "1 of its OAuth grants", "user set-password changed@example.com")
	for _, next := range []string{path, saved, path} {
		want("after a restore", kept, true)
		want("after a restore", ended, false)
		restoreOver(t, s.Instance, next)
	}
}

func TestRestoreLeavesEveryWorkspaceAnOwner(t *testing.T) {
	s := testbed.New(t).Serve()
	path := saveBackup(t, s.Instance)
	addUser(t, s.Instance, "heir@example.com", "owner")
	s.Run("user", "remove", "owner@localhost")
	s.Run("workspace", "create", "later")
	wantOwner := func(workspace string) {
		t.Helper()
		key := s.Run("key", "create", "--name", "Way in", "--workspace", workspace)
		s.As(key).REST(http.MethodGet, "/members", nil).OK().Want("items.#.email", []string{"heir@example.com"}).Want("items.0.role", "owner")
	}

	saved, told := restoreOver(t, s.Instance, path)
	wantTold(t, told, "heir@example.com owns it", "user set-password heir@example.com")
	wantOwner("main")
	restoreOver(t, s.Instance, saved)
	wantOwner("main")
	wantOwner("later")
}

func TestRestoreOverAnotherInstallationOrAStandby(t *testing.T) {
	first, standby := testbed.New(t).Serve(), testbed.New(t).Serve()
	revoked := first.Run("key", "create", "--name", "Revoked")
	_, told := restoreOver(t, standby.Instance, saveBackup(t, first.Instance))
	wantTold(t, told, "another installation")
	standby.REST(http.MethodGet, "/me", nil).Refused("Unauthorized")
	standby.As(revoked).REST(http.MethodGet, "/me", nil).OK()

	// The standby has nothing that a newer backup lacks, so that backup's access holds as it is.
	first.Run("key", "revoke", revoked)
	newer := first.Run("key", "create", "--name", "Newer")
	restoreOver(t, standby.Instance, saveBackup(t, first.Instance))
	standby.As(newer).REST(http.MethodGet, "/me", nil).OK()
	standby.As(revoked).REST(http.MethodGet, "/me", nil).Refused("Unauthorized")
}

func TestOnlyFourCommandsMakeADatabase(t *testing.T) {
	i := testbed.New(t)
	wantFailure(t, i, "no such file", "restore", "missing.gz")
	for _, command := range []string{
		"key create --name K", "key list", "key revoke cak_x", "user add a@example.com --role viewer", "user list", "user set-password a@example.com",
		"workspace create w", "workspace list", "import tasks -", "export tasks", "backup file.gz",
	} {
		wantFailure(t, i, "There is no database", strings.Fields(command)...)
	}
	if left, _ := os.ReadDir(i.Config.DataDir); len(left) > 0 {
		t.Errorf("the data folder holds %v", left)
	}
	for _, command := range []string{"migrate", "mcp", "mcp:start"} {
		made := testbed.New(t)
		made.Run(command)
		made.Run("key", "create", "--name", "K")
	}
}
