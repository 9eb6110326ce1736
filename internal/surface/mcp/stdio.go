package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"golang.org/x/sync/semaphore"

	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/toolset"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// Lines are read ahead of their turn, within these limits, so that a ping or a cancellation is seen behind them.
const (
	mostWaitingLines = 1000
	mostWaitingBytes = 2 * schema.MostBodyBytes
)

// pingPatience is how long a ping waits for its turn. It keeps a script's answers in order when nothing is slow.
const pingPatience = 50 * time.Millisecond

// stdio is the one connection of a process, and mcp-go's ClientSession. mcp-go's own stdio transport
// is not used because it runs requests in any order and reads a line of any length.
type stdio struct {
	*Server
	identify      Identify
	notifications chan mcp.JSONRPCNotification
	stop          context.CancelCauseFunc

	queue        chan func()
	waitingBytes *semaphore.Weighted
	// revision is the one that initialize agreed on. Only the reader uses it.
	revision string
	// unanswered holds the cancel function of each request by its id.
	unanswered sync.Map

	writing sync.Mutex
	out     io.Writer
}

// ServeStdio answers the messages of in, one a line, until in ends and all of them are answered. Requests
// run in the order sent, so a script may read what its last line wrote.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer, identify Identify) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	c := &stdio{
		Server: s, identify: identify, out: out, stop: stop, notifications: make(chan mcp.JSONRPCNotification, 1),
		queue: make(chan func(), mostWaitingLines), waitingBytes: semaphore.NewWeighted(mostWaitingBytes),
	}
	ctx = s.protocol.WithContext(toolset.With(ctx, &toolset.View{Slice: s.process}), c)
	go func() {
		defer close(c.queue)
		if err := c.receive(ctx, bufio.NewReader(in)); !errors.Is(err, io.EOF) {
			stop(fmt.Errorf("read a message: %w", err))
		}
	}()
	for {
		select {
		case work, open := <-c.queue:
			if !open {
				return whyEnded(ctx)
			}
			work()
		case <-ctx.Done():
			return whyEnded(ctx)
		}
	}
}

// whyEnded is nil for a connection that was simply told to end.
func whyEnded(ctx context.Context) error {
	if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
		return cause
	}
	return nil
}

func (c *stdio) receive(ctx context.Context, in *bufio.Reader) error {
	for {
		line, tooLong, err := readLine(in)
		if tooLong {
			c.send(oversized(line).appendRefusal(nil))
		} else if len(bytes.TrimSpace(line)) > 0 {
			c.enqueue(ctx, line)
		}
		if err != nil {
			return err
		}
	}
}

func (c *stdio) enqueue(ctx context.Context, line []byte) {
	r, size := parseRequest(line), int64(len(line))
	respond := c.prepare(ctx, r)
	if c.waitingBytes.Acquire(ctx, size) != nil {
		return
	}
	work := sync.OnceFunc(func() {
		c.send(respond())
		c.waitingBytes.Release(size)
	})
	if r.method == mcp.MethodPing {
		time.AfterFunc(pingPatience, work)
	}
	select {
	case c.queue <- work:
	case <-ctx.Done():
	}
}

// prepare does what cannot wait for a message's turn, and returns the rest, which gives the response.
func (c *stdio) prepare(ctx context.Context, r *request) func() []byte {
	switch {
	case r.method == mcp.MethodNotificationCancelled:
		c.cancel(r.params)
	case r.method == mcp.MethodInitialize:
		c.revision = mcp.NegotiateLegacyVersion(member[string](r.params, "protocolVersion"))
	case r.batch != nil:
		if messages := r.splitBatch(c.revision); messages != nil {
			return c.prepareBatch(ctx, messages)
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	c.unanswered.Store(r.id, cancel)
	return func() []byte {
		defer cancel()
		defer c.unanswered.Delete(r.id)
		response := c.answerAs(ctx, c.identify, r)
		// Nothing here can be subscribed to, so subscriptions/listen is acknowledged and then ends at once.
		if r.method == mcp.MethodSubscriptionsListen && len(c.notifications) > 0 {
			c.send(lineOf(<-c.notifications))
		}
		if ctx.Err() != nil {
			return nil
		}
		return response
	}
}

func (c *stdio) prepareBatch(ctx context.Context, messages []*request) func() []byte {
	prepared := map[*request]func() []byte{}
	for _, message := range messages {
		prepared[message] = c.prepare(ctx, message)
	}
	return func() []byte {
		var line bytes.Buffer
		writeBatch(&line, messages, func(message *request) []byte { return prepared[message]() })
		return line.Bytes()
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
func readLine(in *bufio.Reader) (line ends, tooLong bool, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = in.ReadSlice('\n')
		if tooLong = tooLong || len(line)+len(bytes.TrimRight(part, "\r\n")) > schema.MostBodyBytes; tooLong {
			_, _ = line.Write(part) // it cannot fail
		} else {
			line = append(line, part...)
		}
	}
	return line, tooLong, err
}

func (c *stdio) Initialize()       {}
func (c *stdio) Initialized() bool { return true }
func (c *stdio) SessionID() string { return "stdio" }

func (c *stdio) NotificationChannel() chan<- mcp.JSONRPCNotification { return c.notifications }
