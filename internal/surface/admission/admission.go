// Package admission bounds the memory that HTTP requests take together, whichever surface they are for.
package admission

import (
	"context"
	"io"
	"net/http"

	"golang.org/x/sync/semaphore"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/memory"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

const (
	// smallBody is the size up to which a body is not counted.
	smallBody = 64 << 10
	// mostReceived is how many bytes of larger bodies the server holds. Past that, it refuses at once.
	mostReceived = 10 * schema.MostBodyBytes
	// mostInWork is how many of them it works on, which takes many times their size. The others queue.
	mostInWork = 2 * schema.MostBodyBytes
)

// Guard makes requests wait for memory, and answers 503 to those that it has none for.
//
// A body counts by the bytes that a handler has read, and queues once it is whole. So a client that is refused
// before its body is read takes nothing, and one that sends slowly keeps nobody waiting.
func Guard(next http.Handler) http.Handler {
	received, inWork := semaphore.NewWeighted(mostReceived), semaphore.NewWeighted(mostInWork)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := memory.Wait(r.Context()); err != nil {
			refuse(w, r, r.Body, err)
			return
		}
		if r.ContentLength < 0 || r.ContentLength > smallBody {
			large := &largeRequest{ResponseWriter: w, ReadCloser: r.Body, request: r, received: share{of: received}, inWork: share{of: inWork}}
			defer large.release()
			w, r.Body = large, large
		}
		next.ServeHTTP(w, r)
	})
}

// refuse lets the client finish sending, or it would see a broken connection and never the answer.
func refuse(w http.ResponseWriter, r *http.Request, body io.Reader, refusal error) {
	_, _ = io.CopyN(io.Discard, body, schema.MostUploadBytes+schema.MostBodyBytes) // a longer body is cut off
	fault.Respond(w, r, refusal)
}

// Streamed says that a request's body will not be kept in memory, and need not count. Call it before wrapping r.Body.
func Streamed(r *http.Request) {
	if large, counted := r.Body.(*largeRequest); counted {
		r.Body = large.ReadCloser
	}
}

// share is how much of a semaphore one request holds.
type share struct {
	of   *semaphore.Weighted
	held int64
}

// largeRequest stands in for both the body and the answer of a request whose body may be large.
type largeRequest struct {
	http.ResponseWriter
	io.ReadCloser
	request          *http.Request
	size             int64
	received, inWork share
	// refusal is set once the 503 is sent. Whatever the handler makes of its failed read is then dropped.
	refusal error
}

func (l *largeRequest) Read(into []byte) (int, error) {
	if l.refusal != nil {
		return 0, l.refusal
	}
	n, err := l.ReadCloser.Read(into)
	// A handler reads on past the limit on bodies only to refuse one, and keeps none of the rest.
	if l.size += int64(n); l.size > smallBody && l.size <= schema.MostBodyBytes {
		if l.refusal = l.admit(err == io.EOF); l.refusal != nil {
			l.release()
			refuse(l.ResponseWriter, l.request, l.ReadCloser, l.refusal)
			return 0, l.refusal
		}
	}
	return n, err
}

func (l *largeRequest) admit(whole bool) error {
	if !l.received.of.TryAcquire(l.size - l.received.held) {
		return memory.Busy()
	}
	l.received.held = l.size
	if !whole || l.inWork.held > 0 {
		return nil
	}
	ctx, cancel := context.WithTimeoutCause(l.request.Context(), memory.Patience, memory.Busy())
	defer cancel()
	if l.inWork.of.Acquire(ctx, l.size) != nil {
		return context.Cause(ctx)
	}
	l.inWork.held = l.size
	return nil
}

func (l *largeRequest) release() {
	for _, s := range []*share{&l.received, &l.inWork} {
		s.of.Release(s.held)
		s.held = 0
	}
}

func (l *largeRequest) WriteHeader(status int) {
	if l.refusal == nil {
		l.ResponseWriter.WriteHeader(status)
	}
}

func (l *largeRequest) Write(data []byte) (int, error) {
	if l.refusal != nil {
		return 0, l.refusal
	}
	l.release() // the work is done, and a client that reads slowly must not hold up the queue
	return l.ResponseWriter.Write(data)
}

// Flush is for the libraries that ask for an http.Flusher.
func (l *largeRequest) Flush() { _ = http.NewResponseController(l.ResponseWriter).Flush() } // a client that has gone cannot be told

// Unwrap is for http.ResponseController.
func (l *largeRequest) Unwrap() http.ResponseWriter { return l.ResponseWriter }
