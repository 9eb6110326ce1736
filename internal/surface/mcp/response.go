package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"strconv"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/toolset"
)

// refusal is a JSON-RPC error. Its data is the envelope of the request's failure.
type refusal struct {
	code int
	// uri is the resource that could not be read, which the protocol wants in the data.
	uri string
}

// reject refuses a request before it is dispatched. A tool call still goes on, to fail as a result, which the model sees.
func (r *request) reject(code int, cause *fault.Error) {
	r.problem, r.failure, r.refusal = cause, cause, &refusal{code: code}
	if r.method == mcp.MethodToolsCall && r.id != nil {
		r.refusal = nil
	}
}

// refuse is how a handler fails. The request keeps the error, since mcp-go lets only some handlers choose a code and data.
func refuse(ctx context.Context, err error) error {
	r := requestIn(ctx)
	r.failure, r.refusal = fault.Report(ctx, err), &refusal{code: mcp.INVALID_PARAMS}
	if r.failure.Code == fault.InternalError {
		r.refusal.code = mcp.INTERNAL_ERROR
	}
	return r.failure
}

// appendResponse writes what mcp-go answered as one line.
func (r *request) appendResponse(ctx context.Context, out []byte, response mcp.JSONRPCMessage) []byte {
	if r.refusal != nil {
		return r.appendRefusal(out)
	}
	switch response := response.(type) {
	case nil:
		return out
	case mcp.JSONRPCError:
		if r.errorCode = response.Error.Code; r.isForTools() {
			response.ID = mcp.NewRequestId(r.id)
		}
		return append(out, lineOf(response)...)
	case mcp.JSONRPCResponse:
		switch result := response.Result.(type) {
		case *mcp.CallToolResult:
			return r.closeResult(appendToolResult(r.appendOpening(out), result), result.ResultType, &result.Result)
		case mcp.ListToolsResult:
			return r.closeResult(appendToolList(ctx, r.appendOpening(out)), result.ResultType, &result.PaginatedResult)
		}
	}
	return append(out, r.stateListChanged(lineOf(response))...)
}

func lineOf(message any) []byte {
	line, _ := json.Marshal(message) // mcp-go's own types, with no data but strings
	return append(line, '\n')
}

func appendToolResult(out []byte, result *mcp.CallToolResult) []byte {
	out = appendAsText(append(out, `"result":{"content":[{"type":"text","text":`...), result.RawStructuredContent)
	if result.IsError {
		return append(out, `}],"isError":true`...)
	}
	return append(append(out, `}],"structuredContent":`...), result.RawStructuredContent...)
}

// appendToolList writes the caller's tools as the generator encoded them, in the catalogue's order.
func appendToolList(ctx context.Context, out []byte) []byte {
	view := toolset.From(ctx)
	out = append(out, `"result":{"tools":[`...)
	for i, tool := range view.Tools(access.From(ctx)) {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, view.Form(tool, view.Camel).JSON...)
	}
	return append(out, ']')
}

// closeResult ends a result with the members that mcp-go has added to it, or to an earlier one like it.
func (r *request) closeResult(out []byte, resultType mcp.ResultType, added any) []byte {
	if resultType != "" {
		r.added, _ = json.Marshal(added) // only strings and numbers
	}
	if r.added == nil {
		return append(out, "}}\n"...)
	}
	return append(append(append(out, ','), r.added[1:]...), "}\n"...)
}

// stateListChanged has a handshake say outright that the tools never change within a connection. mcp-go leaves out a false.
func (r *request) stateListChanged(response []byte) []byte {
	if r.method != mcp.MethodInitialize && r.method != mcp.MethodServerDiscover {
		return response
	}
	return bytes.Replace(response, []byte(`"tools":{}`), []byte(`"tools":{"listChanged":false}`), 1)
}

func (r *request) appendRefusal(out []byte) []byte {
	r.errorCode = r.refusal.code
	data := encodeEnvelope(r.failure)
	if r.refusal.uri != "" {
		data = append(appendQuoted(append(data[:len(data)-1], `,"uri":`...), r.refusal.uri), '}')
	}
	out = strconv.AppendInt(append(r.appendOpening(out), `"error":{"code":`...), int64(r.refusal.code), 10)
	out = appendQuoted(append(out, `,"message":`...), sentenceOf(r.failure))
	return append(append(append(out, `,"data":`...), data...), "}}\n"...)
}

func (r *request) appendOpening(out []byte) []byte {
	return append(appendID(append(out, `{"jsonrpc":"2.0","id":`...), r.id), ',')
}

func appendID(out []byte, id any) []byte {
	switch id := id.(type) {
	case string:
		return appendQuoted(out, id)
	case json.Number:
		return append(out, id...)
	}
	return append(out, "null"...)
}
