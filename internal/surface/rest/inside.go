package rest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// Call is a request made inside the process, for a caller who is already admitted.
type Call struct {
	Caller *access.Principal
	Method string
	// Path is decoded, and Query is not.
	Path, Query string
	Body        []byte
	// Screen sees the operation of the matched route before anything runs, and may refuse it.
	Screen func(*schema.Operation) error
}

// Reply is the answer to a Call.
type Reply struct {
	Status int
	Body   []byte
	// ChangeID is 0 unless the call stored something.
	ChangeID int64
	// Failure is the error that the route's operation was refused with, if it was.
	Failure *fault.Error
}

// insideCall is what the context of a Call carries to its route, and back.
type insideCall struct {
	screen   func(*schema.Operation) error
	screened error
	failure  *fault.Error
}

type insideKey struct{}

func screen(ctx context.Context, op *schema.Operation) error {
	call, inside := ctx.Value(insideKey{}).(*insideCall)
	if !inside {
		return nil
	}
	call.screened = call.screen(op)
	return call.screened
}

// Do serves a call with the routes that HTTP requests get, and no others. Its error is the screen's.
func (a *API) Do(ctx context.Context, call Call) (Reply, error) {
	inside := &insideCall{screen: call.Screen}
	ctx = context.WithValue(access.With(ctx, call.Caller), insideKey{}, inside)
	request := &http.Request{
		Method: call.Method, URL: &url.URL{Path: call.Path, RawQuery: call.Query}, Header: http.Header{},
		Body: io.NopCloser(bytes.NewReader(call.Body)), ContentLength: int64(len(call.Body)),
	}
	answer := &recorder{header: http.Header{}}
	guarded(a.route)(answer, request.WithContext(ctx))
	changeID, _ := strconv.ParseInt(answer.header.Get(ChangeIDHeader), 10, 64) // 0 without the header
	return Reply{answer.status, bytes.TrimSpace(answer.body.Bytes()), changeID, inside.failure}, inside.screened
}

// Match finds the operation behind a method and a path, in which {id} may stand for itself.
func (a *API) Match(ctx context.Context, method, path string) (matched *schema.Operation, err error) {
	reply, _ := a.Do(ctx, Call{Method: method, Path: path, Screen: func(op *schema.Operation) error {
		matched = op
		return context.Canceled
	}})
	if matched != nil {
		return matched, nil
	}
	refusal := &fault.Error{}
	if err := json.Unmarshal(reply.Body, refusal); err != nil {
		return nil, err
	}
	return nil, refusal
}

type recorder struct {
	header http.Header
	status int
	body   bytes.Buffer
}

func (r *recorder) Header() http.Header { return r.header }

func (r *recorder) WriteHeader(status int) { r.status = status }

func (r *recorder) Write(content []byte) (int, error) { return r.body.Write(content) }
