package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/toolset"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// Identify says who the caller is now. It runs for every request, so that a revoked key stops at once.
type Identify func(context.Context) (*access.Principal, error)

// stdio is the one connection of a process. It is also mcp-go's ClientSession.
type stdio struct {
	*Server
	identify      Identify
	notifications chan mcp.JSONRPCNotification
	stop          context.CancelCauseFunc

	writing sync.Mutex
	out     io.Writer
	// unanswered holds the cancel function of each request by its id.
	unanswered sync.Map
}

// ServeStdio answers the messages of in, one a line, until in ends and all of them are answered. Requests
// run in the order sent, so a script may read what its last line wrote.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer, identify Identify) error {
	const readAhead = 16 // far enough to see a cancellation
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	c := &stdio{Server: s, identify: identify, out: out, stop: stop, notifications: make(chan mcp.JSONRPCNotification, readAhead)}
	ctx = s.protocol.WithContext(toolset.With(ctx, &toolset.View{Slice: s.process}), c)
	queue := make(chan func(), readAhead)
	go func() {
		defer close(queue)
		if err := c.receive(ctx, bufio.NewReader(in), queue); !errors.Is(err, io.EOF) {
			stop(fmt.Errorf("read a message: %w", err))
		}
	}()
	for {
		select {
		case work, open := <-queue:
			if !open {
				return failure(ctx)
			}
			work()
		case <-ctx.Done():
			return failure(ctx)
		}
	}
}

// failure is why the connection ended, unless it was simply told to.
func failure(ctx context.Context) error {
	if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
		return cause
	}
	return nil
}

func (c *stdio) receive(ctx context.Context, in *bufio.Reader, queue chan<- func()) error {
	for {
		line, tooLong, err := readLine(in)
		if tooLong {
			c.send(oversized(line).appendError(nil, mcp.INVALID_REQUEST, fault.From(&http.MaxBytesError{Limit: schema.MostBodyBytes})))
		} else if len(bytes.TrimSpace(line)) > 0 {
			c.accept(ctx, line, queue)
		}
		if err != nil {
			return err
		}
	}
}

func (c *stdio) accept(ctx context.Context, line []byte, queue chan<- func()) {
	r := parseRequest(line)
	if r.method == mcp.MethodNotificationCancelled {
		c.cancel(r.params)
		return
	}
	running, cancel := context.WithCancel(ctx)
	c.unanswered.Store(r.id, cancel)
	work := func() {
		if response := c.respond(running, r, line); running.Err() == nil {
			c.send(response)
		}
		c.unanswered.Delete(r.id)
		cancel()
	}
	select {
	case queue <- work:
	case <-ctx.Done():
	}
}

func (c *stdio) cancel(params wire.Members) {
	switch id, _ := params.Get("requestId"); id.(type) {
	case string, json.Number:
		stored, _ := c.unanswered.Load(id)
		if cancel, ok := stored.(context.CancelFunc); ok {
			cancel()
		}
	}
}

func (c *stdio) respond(ctx context.Context, r *request, line []byte) []byte {
	code := mcp.PARSE_ERROR
	if r.id != nil && r.problem == nil {
		var caller *access.Principal
		caller, r.problem = c.identify(ctx)
		ctx, code = access.With(ctx, caller), mcp.INVALID_REQUEST
	}
	switch {
	case r.isForTools() && (r.problem == nil || r.method == mcp.MethodToolsCall):
		response, _ := c.answer(ctx, nil, r)
		return response
	case r.problem != nil:
		return r.appendError(nil, code, fault.Report(ctx, r.problem))
	}
	response := c.protocol.HandleMessage(ctx, line)
	// Nothing here can be subscribed to, so subscriptions/listen is acknowledged and then ends at once.
	for len(c.notifications) > 0 {
		c.send(c.lineOf(<-c.notifications))
	}
	switch {
	case response == nil:
		return nil
	case r.isHandshake():
		return stateListChanged(c.lineOf(response))
	default:
		return c.lineOf(response)
	}
}

func (c *stdio) lineOf(message any) []byte {
	line, err := json.Marshal(message)
	if err != nil {
		c.stop(fmt.Errorf("encode a message: %w", err))
		return nil
	}
	return append(line, '\n')
}

func (c *stdio) send(line []byte) {
	if len(line) == 0 {
		return
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	if _, err := c.out.Write(line); err != nil {
		c.stop(fmt.Errorf("write a message: %w", err))
	}
}

// readLine keeps only the two ends of a line that is over the limit.
func readLine(in *bufio.Reader) (line []byte, tooLong bool, err error) {
	const keptEnd = 256
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = in.ReadSlice('\n')
		line = append(line, part...)
		if tooLong = tooLong || len(bytes.TrimRight(line, "\r\n")) > schema.MostBodyBytes; tooLong {
			line = append(line[:keptEnd], line[len(line)-keptEnd:]...)
		}
	}
	return line, tooLong, err
}

// outerID matches an id that comes before a message's params or is its last member, as clients write it.
var outerID = regexp.MustCompile(`^\s*\{[^{\[]*?"id"\s*:\s*(\d+|"[^"\\]*")|"id"\s*:\s*(\d+|"[^"\\]*")\s*\}\s*$`)

// oversized finds whose message was too long, so that its sender is not left waiting.
func oversized(ends []byte) *request {
	r := &request{}
	if match := outerID.FindSubmatch(ends); match != nil {
		r.id, _ = wire.Parse(bytes.Join(match[1:], nil)) // without one, the answer's id is null
	}
	return r
}

func (c *stdio) Initialize()       {}
func (c *stdio) Initialized() bool { return true }
func (c *stdio) SessionID() string { return "stdio" }

func (c *stdio) NotificationChannel() chan<- mcp.JSONRPCNotification { return c.notifications }
