package mcp_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/dev/testbed"
)

// exchange sends one message and gives the response.
type exchange func(message string) gjson.Result

func message(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
}

func toolCall(tool, arguments string) string {
	return message("tools/call", fmt.Sprintf(`{"name":"project_apps_%s","arguments":%s}`, tool, arguments))
}

func overHTTP(c testbed.Client) exchange {
	return func(message string) gjson.Result {
		return gjson.Parse(c.Do(http.MethodPost, "/mcp/project-apps", message).Body)
	}
}

// overStdio starts a process that ends with the test. With an empty key it acts as the local owner.
func overStdio(t *testing.T, i *testbed.Instance, key string, args ...string) exchange {
	t.Helper()
	cmd := i.Command(args...)
	if key != "" {
		cmd.Env = append(cmd.Env, "PROJECT_APPS_TOKEN="+key)
	}
	in, _ := cmd.StdinPipe() // these fail only on a command that is already started
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	lines := bufio.NewReader(out)
	return func(message string) gjson.Result {
		t.Helper()
		_, _ = io.WriteString(in, message+"\n") // a process that has gone shows in the read
		line, err := lines.ReadString('\n')
		if err != nil || !gjson.Valid(line) {
			t.Fatalf("stdio answered %q, %v", line, err)
		}
		return gjson.Parse(line)
	}
}

func bothTransports(t *testing.T, s *testbed.Server) map[string]exchange {
	return map[string]exchange{"HTTP": overHTTP(s.Client), "stdio": overStdio(t, s.Instance, s.Key, "mcp:start", "project-apps")}
}

// envelopeIn reads a tool's error.
func envelopeIn(response gjson.Result) gjson.Result {
	if !response.Get("result.isError").Bool() {
		return gjson.Result{}
	}
	return gjson.Parse(response.Get("result.content.0.text").String())
}

func texts(list gjson.Result) (values []string) {
	for _, item := range list.Array() {
		values = append(values, item.String())
	}
	return values
}

func wantTexts(t *testing.T, list gjson.Result, want ...string) {
	t.Helper()
	if !list.IsArray() || !slices.Equal(texts(list), want) {
		t.Errorf("got %s, want %q", list.Raw, want)
	}
}
