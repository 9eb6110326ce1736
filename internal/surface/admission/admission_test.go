package admission_test

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/surface/admission"
)

var largest = make([]byte, schema.MostBodyBytes)

// server reads each body, and then works until finish is closed. At /streamed it does not keep the body.
type server struct {
	handler http.Handler
	working atomic.Int64
	finish  chan struct{}
	answers chan *httptest.ResponseRecorder
}

func newServer() *server {
	s := &server{finish: make(chan struct{}), answers: make(chan *httptest.ResponseRecorder, 100)}
	s.handler = admission.Guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/streamed" {
			admission.Streamed(r)
		}
		if _, err := io.Copy(io.Discard, r.Body); err != nil {
			http.Error(w, "unreadable", http.StatusBadRequest)
			return
		}
		s.working.Add(1)
		<-s.finish
	}))
	return s
}

func (s *server) send(times int, path string, body func() io.Reader) {
	for range times {
		go func() {
			answer := httptest.NewRecorder()
			s.handler.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, path, body()))
			s.answers <- answer
		}()
		synctest.Wait()
	}
}

func (s *server) want(t *testing.T, working int64, statuses map[int]int) {
	t.Helper()
	synctest.Wait()
	got := map[int]int{}
	for len(s.answers) > 0 {
		answer := <-s.answers
		got[answer.Code]++
		if answer.Code == http.StatusServiceUnavailable && (answer.Header().Get("Retry-After") == "" || bytes.Contains(answer.Body.Bytes(), []byte("unreadable"))) {
			t.Errorf("refused with %v %s", answer.Header(), answer.Body)
		}
	}
	if s.working.Load() != working || !maps.Equal(got, statuses) {
		t.Errorf("%d requests were worked on and the statuses are %v, want %d and %v", s.working.Load(), got, working, statuses)
	}
}

func whole() io.Reader { return bytes.NewReader(largest) }

func TestLargeBodiesQueueAndThoseTooManyAreRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newServer()
		s.send(12, "/", whole)
		s.want(t, 2, map[int]int{503: 2})
		s.send(1, "/", func() io.Reader { return bytes.NewReader(largest[:1000]) })
		s.send(1, "/streamed", whole)
		s.want(t, 4, nil)
		close(s.finish)
		s.want(t, 12, map[int]int{200: 12})
	})
}

func TestABodyThatQueuesTooLongIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newServer()
		s.send(3, "/", func() io.Reader { return io.MultiReader(whole()) }) // of unknown length
		time.Sleep(15 * time.Second)
		s.want(t, 2, map[int]int{503: 1})
		close(s.finish)
	})
}

func TestSlowSendersKeepNobodyWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newServer()
		rest, sender := io.Pipe()
		s.send(50, "/", func() io.Reader { return io.MultiReader(bytes.NewReader(largest[:100_000]), rest) })
		s.send(2, "/", whole)
		s.want(t, 2, nil)
		close(s.finish)
		_ = sender.Close()
	})
}
