package rest_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
)

// BenchmarkRoutes serves the sample studio without a socket, which makes profiles show the server's own work.
func BenchmarkRoutes(b *testing.B) {
	must := func(err error) {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
	}
	a, err := wiring.Open(b.Context(), wiring.Settings{Store: storetest.Config(b), Addr: wiring.DefaultAddr})
	must(err)
	b.Cleanup(func() { must(a.Close()) })
	handler, err := a.Handler()
	must(err)
	must(a.FillDemo(b.Context()))
	owner, err := a.Accounts.LocalOwner(b.Context(), "")
	must(err)
	var key account.Integration
	must(a.Accounts.Write(b.Context(), owner, func(tx *operation.Tx) (err error) {
		key, err = account.CreateIntegration(tx, "Benchmark", owner.User, nil)
		return err
	}))
	for _, route := range []struct{ name, method, path, body string }{
		{"create", http.MethodPost, "/tasks", `{"title": "Collect store links", "productSlug": "push-ups"}`},
		{"get", http.MethodGet, "/tasks/1", ""},
		{"list", http.MethodGet, "/tasks?status=open", ""},
		{"search", http.MethodGet, "/search?q=push", ""},
	} {
		b.Run(route.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				request, _ := http.NewRequestWithContext(b.Context(), route.method, "/api/v1"+route.path, strings.NewReader(route.body))
				request.Header.Set("Authorization", "Bearer "+key.Key)
				answer := httptest.NewRecorder()
				if handler.ServeHTTP(answer, request); answer.Code >= http.StatusBadRequest {
					b.Fatal(answer.Body)
				}
			}
		})
	}
}
