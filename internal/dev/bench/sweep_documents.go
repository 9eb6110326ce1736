package bench

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/surface/rest"
)

// documents reads what is no operation: MCP's lists, resources and prompts, the docs, and what a program looks up about the server.
func (s *sweep) documents() error {
	for _, method := range []string{"tools/list", "resources/list", "resources/templates/list", "prompts/list"} {
		s.timeMessage(method, rpc(method, fields{}))
	}
	for _, resource := range ops.Schema().MCPResources {
		uri := strings.ReplaceAll(resource.URI, "{product_slug}", "push-ups")
		s.timeMessage("resources/read "+resource.Name, rpc("resources/read", fields{"uri": uri}))
	}
	for _, prompt := range ops.Schema().Prompts {
		s.timeMessage("prompts/get "+prompt.Name, rpc("prompts/get", fields{"name": prompt.Name}))
	}
	for _, path := range []string{rest.DocumentPath, "/docs/", "/docs/rest.html", "/readyz", "/.well-known/oauth-authorization-server"} {
		s.time("browser", path, sweepSamples, func() (string, error) {
			_, err := s.call(http.MethodGet, path, nil)
			return "", err
		})
	}
	return nil
}

// timeMessage sends an MCP request over HTTP and over stdio.
func (s *sweep) timeMessage(call string, message fields) {
	answered := func(answer []byte, err error) (string, error) {
		if err == nil && !gjson.GetBytes(answer, "result").Exists() {
			err = fmt.Errorf("no result: %.300s", answer)
		}
		return "", err
	}
	s.time("MCP", call, sweepSamples, func() (string, error) { return answered(s.call(http.MethodPost, "/mcp", message)) })
	s.time("stdio", call, sweepSamples, func() (string, error) { return answered(s.session.exchange(message)) })
}
