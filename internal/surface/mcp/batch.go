package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/project-apps/project-apps/internal/engine/fault"
)

const (
	// batchRevision is the one revision that has batches. The protocol assumes it of a client that names none.
	batchRevision = mcp.ProtocolVersion20250326
	mostInBatch   = 100
)

// splitBatch gives a batch's messages. If it cannot be served on the connection's revision, it rejects it and gives none.
func (r *request) splitBatch(revision string) []*request {
	rejected := func(code fault.Code, message string) []*request {
		r.reject(mcp.INVALID_REQUEST, fault.New(code, message+" Nothing in it was run.", "Send each message by itself."))
		return nil
	}
	if len(r.batch) == 0 {
		return rejected(fault.InvalidArgument, "The batch is empty.")
	} else if len(r.batch) > mostInBatch {
		return rejected(fault.TooLarge, fmt.Sprintf("The batch has more messages than the limit of %d.", mostInBatch))
	}
	var messages []*request
	for _, parsed := range r.batch {
		text, _ := json.Marshal(parsed) // it was just parsed
		message := requestOf(text, parsed)
		for _, stated := range []string{revision, message.version()} {
			if cmp.Or(stated, batchRevision) != batchRevision {
				return rejected(fault.InvalidArgument, "Only revision "+batchRevision+" of MCP has JSON-RPC batches, and this one is for "+fault.Quote(stated)+".")
			}
		}
		if message.method == mcp.MethodInitialize {
			return rejected(fault.InvalidArgument, "A batch cannot hold initialize.")
		}
		messages = append(messages, message)
	}
	return messages
}

// writeBatch answers the messages in order, as one line. A batch of notifications gets nothing at all.
func writeBatch(w io.Writer, messages []*request, answer func(*request) []byte) (answered bool) {
	separator := "["
	for _, message := range messages {
		if response := answer(message); len(response) > 0 {
			_, _ = fmt.Fprintf(w, "%s%s", separator, bytes.TrimSpace(response)) // a client that has gone cannot be told
			separator, answered = ",", true
		}
	}
	if answered {
		_, _ = io.WriteString(w, "]\n")
	}
	return answered
}
