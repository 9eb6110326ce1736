package mcp

import (
	"net/http"
	"strconv"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/project-apps/project-apps/internal/engine/fault"
)

// finish sends a response, unless its failure is one that the client can mend by signing in or asking for a scope.
func (x *exchange) finish(response []byte) {
	if failure := x.message.failure; failure != nil {
		if challenged, err := x.gate.Challenge(x.w, x.r, x.caller, nil, failure); challenged {
			x.refuse(err)
			return
		}
	}
	status := http.StatusOK
	if code := x.message.errorCode; code != 0 && code != mcp.INTERNAL_ERROR && x.message.modern() {
		status = http.StatusBadRequest
	}
	x.respond(response, status)
}

// refuse answers with an error's HTTP status and envelope. Where the connection can go on, the body is also a
// JSON-RPC error: a client that gets anything else may end its session.
func (x *exchange) refuse(err error) {
	if x.message == nil || fault.Is(err, fault.Unauthorized) {
		fault.Respond(x.w, x.r, err)
		return
	}
	message := x.message
	message.failure, message.refusal = fault.Report(x.r.Context(), err), &refusal{code: mcp.INVALID_REQUEST}
	message.failure.SetRetryAfter(x.w.Header())
	envelope := encodeEnvelope(message.failure)
	x.respond(append(append(envelope[:len(envelope)-1], ','), message.appendRefusal(nil)[1:]...), message.failure.Status())
}

func (x *exchange) respond(response []byte, status int) {
	header := x.w.Header()
	header["Content-Type"], header["Content-Length"] = []string{"application/json"}, []string{strconv.Itoa(len(response))}
	x.w.WriteHeader(status)
	_, _ = x.w.Write(response) // a client that has gone cannot be told
}

// transportWriter passes on what mcp-go's transport writes, unless a handler has refused the request.
// It relies on a response being written in one piece.
type transportWriter struct {
	http.ResponseWriter
	message *request
}

func (w transportWriter) WriteHeader(status int) {
	if w.message.refusal == nil {
		w.ResponseWriter.WriteHeader(status)
	}
}

func (w transportWriter) Write(response []byte) (_ int, err error) {
	if w.message.refusal == nil {
		_, err = w.ResponseWriter.Write(w.message.stateListChanged(response))
	}
	return len(response), err
}

func (w transportWriter) CanStream() bool { return w.message.method == mcp.MethodSubscriptionsListen }

func (w transportWriter) Flush() {
	_ = http.NewResponseController(w.ResponseWriter).Flush() // the answer's end flushes it too
}
