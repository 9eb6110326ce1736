package mcp

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/toolset"
)

// Handler serves stateless Streamable HTTP. It must stand behind a gate that checks the host and the origin
// and puts the caller in the context.
func (s *Server) Handler() http.Handler {
	protocol := server.NewStreamableHTTPServer(s.protocol, server.WithStateLess(true), server.WithDisableStreaming(true),
		server.WithDisableLocalhostProtection(true), server.WithMaxRequestBodyBytes(schema.MostBodyBytes))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := s.serveHTTP(w, r, protocol); err != nil {
			fault.Respond(w, r, err)
		}
	})
}

func (s *Server) serveHTTP(w http.ResponseWriter, r *http.Request, protocol http.Handler) error {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return fault.New(fault.InvalidOperation, "This server keeps no sessions or streams, so MCP takes only POST.",
			"POST one JSON-RPC message.").WithStatus(http.StatusMethodNotAllowed)
	}
	view, err := s.viewFor(r)
	if err != nil {
		return err
	}
	if r.ContentLength > schema.MostBodyBytes {
		return &http.MaxBytesError{Limit: schema.MostBodyBytes}
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, schema.MostBodyBytes))
	if err != nil && !fault.Is(fault.From(err), fault.TooLarge) {
		return fault.New(fault.InvalidArgument, "The request's body broke off.", "Send the request again.").Because(err)
	} else if err != nil {
		return err
	}
	ctx, message := toolset.With(r.Context(), view), parseRequest(body)
	switch {
	case message.isForTools() && message.agreesWith(r.Header):
		buffer, _ := buffers.Get().(*[]byte)
		response, refused := s.answer(ctx, (*buffer)[:0], message)
		respond(w, response, refused && message.modern())
		if cap(response) <= largestKeptBuffer {
			*buffer = response
			buffers.Put(buffer)
		}
	case message.problem != nil:
		respond(w, message.appendError(nil, mcp.PARSE_ERROR, fault.From(message.problem)), true)
	case message.method == mcp.MethodNotificationCancelled:
		// Without sessions, mcp-go would cancel any caller's request that has the same id.
		w.WriteHeader(http.StatusAccepted)
	default:
		forwarded := r.Clone(ctx)
		forwarded.Body = io.NopCloser(bytes.NewReader(body))
		forwarded.Header.Set("Content-Type", "application/json") // curl -d calls it a form
		if message.isHandshake() {
			w = handshakeWriter{w}
		}
		protocol.ServeHTTP(w, forwarded)
	}
	return nil
}

const largestKeptBuffer = 256 << 10

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func respond(w http.ResponseWriter, response []byte, badRequest bool) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(response)))
	if badRequest {
		w.WriteHeader(http.StatusBadRequest)
	}
	_, _ = w.Write(response) // a client that has gone cannot be told
}

// viewFor reads the request's choices. A header wins over the query, since it is set for one run.
func (s *Server) viewFor(r *http.Request) (*toolset.View, error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil { // a dropped ?profile=readonly would widen the slice
		return nil, fault.New(fault.InvalidArgument, "The URL's query cannot be read: "+err.Error()+".", "Write it like ?profile=tasks.")
	}
	chosen := func(header, parameter string) string {
		return cmp.Or(strings.Join(r.Header[header], ","), strings.Join(query[parameter], ","))
	}
	casing := strings.ToLower(chosen("X-Mcp-Case", "case"))
	if casing != "" && casing != "snake" && casing != "camel" {
		return nil, fault.New(fault.InvalidArgument, "There is no casing "+fault.Quote(casing)+".", "Use snake or camel.").OneOf([]string{"snake", "camel"})
	}
	slice, err := s.process.Narrow(chosen("X-Mcp-Tools", "tools"), chosen("X-Mcp-Profile", "profile"))
	return &toolset.View{Slice: slice, Process: s.process, Camel: casing == "camel"}, err
}
