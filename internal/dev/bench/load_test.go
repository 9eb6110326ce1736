package bench

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestOnlyTheRightAnswerCounts(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		right  bool
	}{
		{200, `[{"title":"a"},{"title":"b"}]`, true},
		{200, `{"text":"{\"title\":\"x\"}","items":[{"title":"a"},{"title":"b"}]}`, true},
		{500, `[{"title":"a"},{"title":"b"}]`, false},
		{200, `[{"title":"b"},{"title":"a"}]`, false},
		{200, `[{"title":"a"}]`, false},
		{200, `[{"title":"a"},{"title":"b"},{"title":"c"}]`, false},
		{200, `{"isError":true}`, false},
	} {
		mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}))
		s := &server{addr: strings.TrimPrefix(mock.URL, "http://"), cmd: &exec.Cmd{Process: &os.Process{Pid: os.Getpid()}}}
		_, err := load(t.Context(), s, []request{s.request(http.MethodGet, "/", nil, exactly("title", "a", "b"))}, time.Millisecond, 1)
		if mock.Close(); (err == nil) != c.right {
			t.Errorf("%d %s gives %v", c.status, c.body, err)
		}
	}
}

func TestAMissIsMarked(t *testing.T) {
	runs := [][]outcome{{{perSecond: 190}, {perSecond: 400}, {perSecond: 100}}, {{perSecond: 100}, {perSecond: 100}, {perSecond: 100}}}
	if row := strings.Join(workloads[0].row(1000, runs), "|"); !strings.HasSuffix(row, "|1.90x (1.00–4.00)|2x, **missed**") {
		t.Errorf("the row is %s", row)
	}
}
