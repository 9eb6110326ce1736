package access_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/example"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

var spec = ops.Schema()

// request is one that a test can hold open.
type request struct {
	method, target string
	header         http.Header
	body           string
}

func (r request) with(name, value string) request {
	r.header = r.header.Clone()
	r.header.Set(name, value)
	return r
}

func (r request) as(token string) request { return r.with("Authorization", "Bearer "+token) }

func jsonRequest(method, target string, body any) request {
	encoded, _ := json.Marshal(body)
	return request{method, target, http.Header{"Content-Type": {"application/json"}}, string(encoded)}
}

func rpcRequest(method string, params any) request {
	return jsonRequest("POST", "/mcp", map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
}

func toolRequest(op *schema.Operation) request {
	return rpcRequest("tools/call", map[string]any{"name": op.Tool, "arguments": append(wire.Members{}, example.Arguments(op)...)})
}

func routeRequest(op *schema.Operation) request {
	sample := example.RequestFor(spec, op)
	r := jsonRequest(sample.Method, sample.Target(), append(wire.Members{}, sample.Body...))
	for name := range sample.Header {
		r.header.Set(name, sample.Header.Get(name))
	}
	if op.Route.Transport != "multipart" {
		return r
	}
	fields, file := url.Values{}, ""
	for _, field := range sample.Body {
		if f := op.Input.Field(field.Name); f != nil && f.Type == schema.Bytes {
			file = field.Name
		} else {
			fields.Set(field.Name, fmt.Sprint(field.Value))
		}
	}
	return r.uploading(file, fields)
}

// uploading gives the request a multipart body, which ends with a file.
func (r request) uploading(fileField string, fields url.Values) request {
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	for name := range fields {
		_ = parts.WriteField(name, fields.Get(name))
	}
	file, _ := parts.CreateFormFile(fileField, "held.txt")
	_, _ = io.WriteString(file, "Held")
	_ = parts.Close()
	r.body = body.String()
	return r.with("Content-Type", parts.FormDataContentType())
}

// heldRequest is a request whose body has not been sent.
type heldRequest struct {
	t       *testing.T
	conn    net.Conn
	replies *bufio.Reader
	body    string
}

type reply struct {
	status int
	header http.Header
	body   string
}

func (r reply) String() string { return fmt.Sprintf("%d %.300s", r.status, r.body) }

// hold sends a request's headers. The server asks for the body only after it has let the request in, so that is the
// moment to take access away. The result is nil if the server answers without asking.
func (s studio) hold(t *testing.T, r request) *heldRequest {
	t.Helper()
	host := strings.TrimPrefix(s.URL, "http://")
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", host)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	var head bytes.Buffer
	fmt.Fprintf(&head, "%s %s HTTP/1.1\r\nHost: %s\r\nContent-Length: %d\r\nExpect: 100-continue\r\n", r.method, r.target, host, len(r.body))
	must(t, r.header.Write(&head))
	_, err = io.WriteString(conn, head.String()+"\r\n")
	must(t, err)
	held := &heldRequest{t, conn, bufio.NewReader(conn), r.body}
	if held.reply().status != http.StatusContinue {
		return nil
	}
	return held
}

func (h *heldRequest) sendBody() *heldRequest {
	h.t.Helper()
	_, err := io.WriteString(h.conn, h.body)
	must(h.t, err)
	return h
}

func (h *heldRequest) reply() reply {
	h.t.Helper()
	response, err := http.ReadResponse(h.replies, nil)
	must(h.t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	must(h.t, err)
	return reply{response.StatusCode, response.Header, string(body)}
}

// interrupt takes access away in the middle of a request, and checks that the request then stores nothing.
// A read that does not wait for its body is sent again instead, while the gate still remembers its caller.
func (s studio) interrupt(t *testing.T, r request, takeAway func()) (answer reply) {
	t.Helper()
	held := s.hold(t, r)
	if held == nil && r.method == http.MethodPost {
		t.Fatal("the request was not let in")
	}
	takeAway()
	before := s.newestChange()
	if held != nil {
		answer = held.sendBody().reply()
	} else {
		again := s.As("").In(t).Do(r.method, r.target, nil, "Authorization", r.header.Get("Authorization"))
		answer = reply{again.Status, again.Header, again.Body}
	}
	if after := s.newestChange(); after != before {
		t.Errorf("the request stored %s", after)
	}
	return answer
}

func (s studio) newestChange() string {
	return s.REST("GET", "/changes?limit=1", nil).OK().Get("items.0").Raw
}

func wantChallenge(t *testing.T, answer reply) {
	t.Helper()
	if challenge := answer.header.Get("WWW-Authenticate"); answer.status != http.StatusUnauthorized || !strings.Contains(challenge, "invalid_token") {
		t.Errorf("want 401 with a challenge, got the challenge %q and %s", challenge, answer)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
