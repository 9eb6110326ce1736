package testbed

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// Client calls a server with one credential.
type Client struct {
	URL string
	Key string

	t testing.TB
}

// As is the same client with another credential, or with none.
func (c Client) As(key string) Client { c.Key = key; return c }

// In is the same client reporting to a subtest.
func (c Client) In(t testing.TB) Client { c.t = t; return c }

// Answer is what came back.
type Answer struct {
	Status int
	Header http.Header
	// Body is the HTTP body or, from Tool, the text of the tool's result.
	Body string
	// Failed is true for an HTTP status from 400 up, and for a tool's isError.
	Failed bool

	t testing.TB
}

// Do sends a request to a path of the server. A string or []byte body goes as it is, and anything else
// but nil as JSON. Headers are names and values in turn.
func (c Client) Do(method, path string, body any, headers ...string) Answer {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.URL+path, bytes.NewReader(c.encode(body)))
	if err != nil {
		c.t.Fatal(err)
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if c.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	for header := range slices.Chunk(headers, 2) {
		request.Header.Set(header[0], header[1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		c.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		c.t.Fatal(err)
	}
	return Answer{response.StatusCode, response.Header, string(content), response.StatusCode >= http.StatusBadRequest, c.t}
}

func (c Client) encode(body any) []byte {
	c.t.Helper()
	switch body := body.(type) {
	case nil:
		return nil
	case string:
		return []byte(body)
	case []byte:
		return body
	}
	encoded, err := json.Marshal(body)
	if err != nil {
		c.t.Fatal(err)
	}
	return encoded
}

// REST is Do for a path under /api/v1.
func (c Client) REST(method, path string, body any, headers ...string) Answer {
	c.t.Helper()
	return c.Do(method, "/api/v1"+path, body, headers...)
}

// RPC sends one JSON-RPC request to /mcp. The params are given as Do takes a body.
func (c Client) RPC(method string, params any, headers ...string) Answer {
	c.t.Helper()
	if params == nil {
		params = "{}"
	}
	return c.Do(http.MethodPost, "/mcp", fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, c.encode(params)), headers...)
}

// Tool calls a tool, named without its prefix, and fails the test on a protocol error.
func (c Client) Tool(name string, arguments any, headers ...string) Answer {
	c.t.Helper()
	if arguments == nil {
		arguments = "{}"
	}
	if !slices.Contains([]string{"list_endpoints", "describe_endpoint", "api_call", "describe_page_builder"}, name) {
		name = "project_apps_" + strings.TrimPrefix(name, "project_apps_")
	}
	answer := c.RPC("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, c.encode(arguments)), headers...)
	if !answer.Get("result").Exists() {
		c.t.Fatalf("%s: no result: %d %s", name, answer.Status, answer.Body)
	}
	answer.Body, answer.Failed = answer.Get("result.content.0.text").String(), answer.Get("result.isError").Bool()
	return answer
}

// Get reads the body at a gjson path, such as items.0.id or items.#.slug.
func (a Answer) Get(path string) gjson.Result { return gjson.Get(a.Body, path) }

// ID is the id of the record in the body.
func (a Answer) ID() int64 { return a.Get("id").Int() }

// OK ends the test unless the call succeeded.
func (a Answer) OK() Answer {
	a.t.Helper()
	if a.Failed {
		a.t.Fatalf("the call failed: %d %s", a.Status, a.Body)
	}
	return a
}

// Refused ends the test unless the call failed with the code, and with each text somewhere in its message or hint.
func (a Answer) Refused(code string, texts ...string) Answer {
	a.t.Helper()
	if !a.Failed || a.Get("code").String() != code || a.Get("hint").String() == "" {
		a.t.Fatalf("want the error %s with a hint, got %d %s", code, a.Status, a.Body)
	}
	for _, text := range texts {
		if !strings.Contains(a.Get("message").String()+" "+a.Get("hint").String(), text) {
			a.t.Errorf("the error does not say %q: %s", text, a.Body)
		}
	}
	return a
}

// Want compares the body at a path with a value, as compact JSON. A path that is not there counts as nil.
func (a Answer) Want(path string, want any) Answer {
	a.t.Helper()
	got, _ := json.Marshal(a.Get(path).Value())
	encoded, _ := json.Marshal(want)
	if wanted, _ := json.Marshal(gjson.ParseBytes(encoded).Value()); !bytes.Equal(got, wanted) {
		a.t.Errorf("%s is %s, want %s, in %.1500s", path, got, wanted, a.Body)
	}
	return a
}
