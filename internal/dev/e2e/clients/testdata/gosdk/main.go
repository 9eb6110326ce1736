// The official Go SDK as a client: its session must outlive each call that the server refuses.
// It is a module of its own, so that the server does not depend on the SDK. Usage: go run . REVISION
package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

func main() {
	for name, transport := range map[string]mcp.Transport{
		"HTTP": &mcp.StreamableClientTransport{
			Endpoint: os.Getenv("SERVER_URL") + "/mcp", HTTPClient: &http.Client{Transport: bearer(os.Getenv("PROJECT_APPS_TOKEN"))},
		},
		"stdio": &mcp.CommandTransport{Command: exec.Command(os.Getenv("SERVER_BINARY"), "mcp")},
	} {
		if err := outliveRefusals(context.Background(), transport, os.Args[1]); err != nil {
			log.Fatalf("over %s: %v", name, err)
		}
	}
}

func outliveRefusals(ctx context.Context, transport mcp.Transport, revision string) error {
	client := mcp.NewClient(&mcp.Implementation{Name: "go-sdk", Version: "1"}, nil)
	session, err := client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		return err
	}
	defer session.Close()
	if agreed := session.InitializeResult().ProtocolVersion; agreed != revision {
		return fmt.Errorf("the revision is %s", agreed)
	}
	for says, refused := range map[string]*mcp.CallToolParams{
		"4 MiB":        {Name: "project_apps_create_task", Arguments: map[string]string{"title": strings.Repeat("x", 5<<20)}},
		"Did you mean": {Name: "project_apps_create_tsak"},
	} {
		if _, err := session.CallTool(ctx, refused); err == nil || !strings.Contains(err.Error(), says) {
			return fmt.Errorf("want a refusal that says %q, got %v", says, err)
		}
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "project_apps_create_task", Arguments: map[string]string{"title": "After"}})
		if err != nil || result.IsError {
			return fmt.Errorf("after the refusal that says %q: %+v, %v", says, result, err)
		}
	}
	list, err := session.ListTools(ctx, nil)
	if err == nil && list.Tools[0].Annotations.Title == "" {
		return fmt.Errorf("%s has no title", list.Tools[0].Name)
	}
	return err
}
