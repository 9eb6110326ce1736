package rest

import (
	"encoding/json"
	"io"
	"strconv"

	"github.com/gin-gonic/gin"
	"github.com/oapi-codegen/runtime"
)

// Both settings are the libraries' globals, which may be set only before any goroutine starts.
func init() {
	gin.SetMode(gin.ReleaseMode) // otherwise it prints to stdout, which MCP over stdio owns
	runtime.SetJSONCodec(plainText{})
}

// plainText is encoding/json without its escaping of <, > and &.
type plainText struct{ runtime.StdJSONCodec }

func (plainText) MarshalWrite(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func (plainText) UnmarshalRead(r io.Reader, value any) error { return json.NewDecoder(r).Decode(value) }

// sizedWriter states the length of a body that comes in one piece, which spares a long one the chunked encoding.
type sizedWriter struct{ gin.ResponseWriter }

func (w sizedWriter) Write(body []byte) (int, error) {
	w.Header()["Content-Length"] = []string{strconv.Itoa(len(body))}
	return w.ResponseWriter.Write(body)
}
