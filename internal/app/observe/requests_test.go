package observe_test

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/app/observe"
)

func TestAPanicIsLoggedAndNeverPassesForAnAnswer(t *testing.T) {
	var log strings.Builder
	logger, err := observe.NewLogger(&log, "", "")
	if err != nil {
		t.Fatal(err)
	}
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(logger)
	server := httptest.NewServer(observe.Requests(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/late" {
			_, _ = io.WriteString(w, "half an answer")
			w.(http.Flusher).Flush()
		}
		panic("inner detail")
	}), nil, func(*http.Request) string { return "" }))
	get := func(path string) (id, body string, err error) {
		response, err := server.Client().Get(server.URL + path)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = response.Body.Close() }()
		content, err := io.ReadAll(response.Body)
		return response.Header.Get("X-Request-Id"), string(content), err
	}

	early, body, err := get("/early")
	if err != nil || !strings.Contains(body, `"code":"InternalError"`) || strings.Contains(body, "inner detail") {
		t.Errorf("the answer is %s, %v", body, err)
	}
	late, body, err := get("/late")
	if err == nil {
		t.Errorf("%q ended as a whole answer does", body)
	}
	server.Close()
	text := log.String()
	if strings.Count(text, "panic: inner detail") != 2 || !strings.Contains(text, "request_id="+early) || !strings.Contains(text, "request_id="+late) {
		t.Errorf("the log is:\n%s", text)
	}
}
