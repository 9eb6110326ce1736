package mcp_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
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
	version := s.Do(http.MethodPost, "/mcp", initialize("2025-11-25")).Get("result.serverInfo.version").Str
	a, err := wiring.Open(b.Context(), wiring.Settings{Store: s.Config, Addr: wiring.DefaultAddr, MCPWriteEnabled: true, Version: version})
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = a.Close() }()
	handler, err := a.Handler()
	if err != nil {
		b.Fatal(err)
	}
	const get = `"name":"project_apps_get_task","arguments":{"task_id":1}`
	for name, c := range map[string]struct {
		sent    string
		headers []string
	}{
		"tools": {sent: listTools}, "list": {sent: toolCall("list_tasks", `{}`)}, "get": {sent: message("tools/call", "{"+get+"}")},
		"modern get": {
			message("tools/call", "{"+get+","+modernMeta+"}"),
			[]string{"Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", "tools/call", "Mcp-Name", "project_apps_get_task"},
		},
	} {
		b.Run(name, func(b *testing.B) {
			want := len(s.Do(http.MethodPost, "/mcp", c.sent, c.headers...).OK().Body)
			request := httptest.NewRequestWithContext(b.Context(), http.MethodPost, s.URL+"/mcp", nil)
			request.Header.Set("Authorization", "Bearer "+s.Key)
			for header := range slices.Chunk(c.headers, 2) {
				request.Header.Set(header[0], header[1])
			}
			b.ReportAllocs()
			for b.Loop() {
				response := &discard{header: http.Header{}}
				request.Body = io.NopCloser(strings.NewReader(c.sent))
				if handler.ServeHTTP(response, request); response.length != want {
					b.Fatalf("the answer has %d bytes, not %d", response.length, want)
				}
			}
		})
	}
}
