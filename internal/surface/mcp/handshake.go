package mcp

import (
	"bytes"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
)

func (r *request) isHandshake() bool {
	return r.method == mcp.MethodInitialize || r.method == mcp.MethodServerDiscover
}

// stateListChanged says outright that the tools never change within a connection. mcp-go leaves out a false.
func stateListChanged(response []byte) []byte {
	return bytes.Replace(response, []byte(`"tools":{}`), []byte(`"tools":{"listChanged":false}`), 1)
}

// handshakeWriter relies on mcp-go writing a response in one piece.
type handshakeWriter struct{ http.ResponseWriter }

func (w handshakeWriter) Write(response []byte) (int, error) {
	_, err := w.ResponseWriter.Write(stateListChanged(response))
	return len(response), err
}
