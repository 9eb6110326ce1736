package mcp

import (
	"encoding/json"
	"net/http"
	"strconv"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// request is a JSON-RPC message, parsed once.
type request struct {
	jsonrpc string
	// id is a string or a json.Number in a request that can be answered.
	id           any
	method       mcp.MCPMethod
	params, meta wire.Members
	// problem is why the request cannot be served although its envelope could be read.
	problem error
}

func member[T any](object wire.Members, name string) T {
	value, _ := object.Get(name)
	typed, _ := value.(T)
	return typed
}

func parseRequest(message []byte) *request {
	parsed, problem := wire.Parse(message)
	if problem != nil {
		parsed = envelopeOf(message)
	}
	envelope, _ := parsed.(wire.Members)
	r := &request{
		jsonrpc: member[string](envelope, "jsonrpc"), method: mcp.MCPMethod(member[string](envelope, "method")),
		params: member[wire.Members](envelope, "params"), problem: problem,
	}
	r.meta = member[wire.Members](r.params, "_meta")
	switch id, _ := envelope.Get("id"); id.(type) {
	case string, json.Number:
		r.id = id
	}
	return r
}

// envelopeOf reads what surrounds arguments that are refused, such as ones nested too deep, so that the
// refusal reaches the call that it is for. It is nil when the message is no JSON at all.
func envelopeOf(message []byte) any {
	var envelope struct {
		JSONRPC string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Method  string          `json:"method"`
		Params  struct {
			Name string          `json:"name"`
			Meta json.RawMessage `json:"_meta"`
		} `json:"params"`
	}
	if json.Unmarshal(message, &envelope) != nil {
		return nil
	}
	encoded, _ := json.Marshal(envelope) // it was just decoded
	parsed, _ := wire.Parse(encoded)
	return parsed
}

func (r *request) version() string { return member[string](r.meta, mcp.MetaKeyProtocolVersion) }

func (r *request) modern() bool { return mcp.IsModernProtocol(r.version()) }

// isForTools reports whether this is a tools request that the protocol allows. mcp-go has no tools of its
// own, so all it can do with the others is to refuse them.
func (r *request) isForTools() bool {
	if r.method != mcp.MethodToolsCall && r.method != mcp.MethodToolsList || r.jsonrpc != mcp.JSONRPC_VERSION || r.id == nil {
		return false
	}
	return !r.modern() || mcp.IsValidProtocolVersion(r.version()) && member[wire.Members](r.meta, mcp.MetaKeyClientCapabilities) != nil
}

// agreesWith reports whether the HTTP headers say what the protocol's revision wants them to.
func (r *request) agreesWith(header http.Header) bool {
	stated := header.Get(mcp.HeaderProtocolVersion)
	if !r.modern() {
		legacy := func(version string) bool {
			return version == "" || mcp.IsValidProtocolVersion(version) && !mcp.IsModernProtocol(version)
		}
		return legacy(stated) && legacy(r.version())
	}
	name := func() (string, bool) { return member[string](r.params, "name"), true }
	return stated == r.version() && header.Get(mcp.HeaderLastEventID) == "" && mcp.ValidateStandardHeadersFunc(header.Get, stated, r.method, name) == nil
}

func (r *request) appendOpening(out []byte) []byte {
	out = append(out, `{"jsonrpc":"2.0","id":`...)
	switch id := r.id.(type) {
	case string:
		out = appendQuoted(out, []byte(id))
	case json.Number:
		out = append(out, id...)
	default:
		out = append(out, "null"...)
	}
	return append(out, ',')
}

// appendError writes a JSON-RPC error that carries the envelope as its data.
func (r *request) appendError(out []byte, code int, envelope *fault.Error) []byte {
	out = strconv.AppendInt(append(r.appendOpening(out), `"error":{"code":`...), int64(code), 10)
	out = appendQuoted(append(out, `,"message":`...), []byte(sentenceOf(envelope)))
	return append(append(append(out, `,"data":`...), encodeEnvelope(envelope)...), "}}\n"...)
}
