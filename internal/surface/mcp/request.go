package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"regexp"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// request is a JSON-RPC message, parsed once, and what went wrong in serving it.
type request struct {
	sent    []byte
	jsonrpc string
	// id is a string or a json.Number in a request that can be answered.
	id           any
	method       mcp.MCPMethod
	params, meta wire.Members
	// batch has the messages of a JSON-RPC batch, and is nil for a single one.
	batch []any
	// added is the object of members that mcp-go adds to a result from revision 2026-07-28 on.
	added []byte

	// problem is why a tool cannot run although its call could be read.
	problem error
	// refusal is the JSON-RPC error to answer with, in place of whatever mcp-go says.
	refusal *refusal
	// failure is the cause of the refusal, or of a tool's failed result.
	failure *fault.Error
	// errorCode is that of the JSON-RPC error that was answered, or 0.
	errorCode int
}

type requestKey struct{}

// attachTo lets the handlers that mcp-go calls find the request.
func (r *request) attachTo(ctx context.Context) context.Context {
	return context.WithValue(ctx, requestKey{}, r)
}

func requestIn(ctx context.Context) *request {
	r, _ := ctx.Value(requestKey{}).(*request)
	return r
}

func member[T any](object wire.Members, name string) T {
	value, _ := object.Get(name)
	typed, _ := value.(T)
	return typed
}

func parseRequest(message []byte) *request {
	parsed, problem := wire.Parse(message)
	if problem != nil {
		r := requestOf(message, envelopeOf(message))
		r.reject(mcp.PARSE_ERROR, fault.From(problem))
		return r
	}
	if batch, isBatch := parsed.([]any); isBatch {
		return &request{batch: batch}
	}
	return requestOf(message, parsed)
}

func requestOf(message []byte, parsed any) *request {
	envelope, isObject := parsed.(wire.Members)
	r := &request{
		sent: message, jsonrpc: member[string](envelope, "jsonrpc"), method: mcp.MCPMethod(member[string](envelope, "method")),
		params: member[wire.Members](envelope, "params"),
	}
	r.meta = member[wire.Members](r.params, "_meta")
	switch id, _ := envelope.Get("id"); id.(type) {
	case string, json.Number:
		r.id = id
	}
	if !isObject {
		r.reject(mcp.INVALID_REQUEST, fault.New(fault.InvalidArgument, "A JSON-RPC message must be an object.", "Send one with jsonrpc, id and method."))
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

// ends is a writer that keeps only the first and the last bytes of a message.
type ends []byte

func (e *ends) Write(part []byte) (int, error) {
	const kept = 256
	if *e = append(*e, part...); len(*e) > 2*kept {
		*e = append((*e)[:kept], (*e)[len(*e)-kept:]...)
	}
	return len(part), nil
}

// outerID matches an id that comes before a message's params or after them.
var outerID = regexp.MustCompile(`^\s*\{[^{\[]*?"id"\s*:\s*(\d+|"[^"\\]*")|"id"\s*:\s*(\d+|"[^"\\]*")[^{}\[\]]*\}\s*$`)

// oversized refuses a message that is too long. It finds the id, so that the sender is not left waiting.
func oversized(message ends) *request {
	r := &request{}
	if match := outerID.FindSubmatch(message); match != nil {
		r.id, _ = wire.Parse(bytes.Join(match[1:], nil)) // without one, the answer's id is null
	}
	r.reject(mcp.INVALID_REQUEST, fault.From(&http.MaxBytesError{Limit: schema.MostBodyBytes}))
	return r
}

func (r *request) name() string { return member[string](r.params, "name") }

func (r *request) version() string { return member[string](r.meta, mcp.MetaKeyProtocolVersion) }

func (r *request) modern() bool { return mcp.IsModernProtocol(r.version()) }

func (r *request) statesCapabilities() bool {
	return member[wire.Members](r.meta, mcp.MetaKeyClientCapabilities) != nil
}

// isForTools reports whether this is a request that lists or calls tools.
func (r *request) isForTools() bool {
	return (r.method == mcp.MethodToolsCall || r.method == mcp.MethodToolsList) && r.id != nil
}

// afterEveryTool is mcp-go's cursor for the name "~". It spares mcp-go copying a list that is written from the catalogue.
const afterEveryTool = "fg=="

// forwarded is the message that mcp-go gets. Of a tools request's params it has only the name and what the
// revision requires: mcp-go would refuse some of the places that arguments may be in, and decode long ones several times.
func (r *request) forwarded(id any) []byte {
	if !r.isForTools() {
		return r.sent
	}
	const usualLength = 128
	out := appendQuoted(append(make([]byte, 0, usualLength), `{"jsonrpc":`...), r.jsonrpc)
	out = appendID(append(out, `,"id":`...), id)
	out = appendQuoted(append(out, `,"method":`...), string(r.method))
	if r.method == mcp.MethodToolsCall {
		out = appendQuoted(append(out, `,"params":{"name":`...), r.name())
	} else {
		out = append(out, `,"params":{"cursor":"`+afterEveryTool+`"`...)
	}
	if r.version() != "" && r.added == nil {
		out = appendQuoted(append(out, `,"_meta":{"`+mcp.MetaKeyProtocolVersion+`":`...), r.version())
		if r.statesCapabilities() {
			out = append(out, `,"`+mcp.MetaKeyClientCapabilities+`":{}`...) // they must be stated, but no tool asks for any
		}
		out = append(out, '}')
	}
	return append(out, "}}"...)
}
