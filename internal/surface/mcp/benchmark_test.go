package mcp_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/dev/testbed"
)

// discard is a response that keeps only its length.
type discard struct {
	header http.Header
	length int
}

func (d *discard) Header() http.Header { return d.header }
func (d *discard) WriteHeader(int)     {}
func (d *discard) Write(body []byte) (int, error) {
	d.length = len(body)
	return len(body), nil
}

// BenchmarkRequest is a whole request without the network: the key, the slice, the database and the answer.
func BenchmarkRequest(b *testing.B) {
	s := testbed.Demo(b)
	a, err := wiring.Open(b.Context(), wiring.Settings{Store: s.Config, Addr: wiring.DefaultAddr, MCPWriteEnabled: true})
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = a.Close() }()
	handler, err := a.Handler()
	if err != nil {
		b.Fatal(err)
	}
	for name, sent := range map[string]string{"tools": listTools, "get": toolCall("get_task", `{"task_id":1}`), "list": toolCall("list_tasks", `{}`)} {
		b.Run(name, func(b *testing.B) {
			want := len(overHTTP(s.Client)(sent).Raw)
			request := httptest.NewRequestWithContext(b.Context(), http.MethodPost, s.URL+"/mcp", nil)
			request.Header.Set("Authorization", "Bearer "+s.Key)
			b.ReportAllocs()
			for b.Loop() {
				response := &discard{header: http.Header{}}
				request.Body = io.NopCloser(strings.NewReader(sent))
				if handler.ServeHTTP(response, request); response.length != want {
					b.Fatalf("the answer has %d bytes, not %d", response.length, want)
				}
			}
		})
	}
}
