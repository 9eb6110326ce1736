package wire

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
)

// Content is the value of a bytes argument. It may be too large to hold in memory.
type Content interface {
	io.ReaderAt
	Size() int64
	// SHA256 is in hexadecimal.
	SHA256() string
}

// ContentOf makes Content of bytes that are in memory already.
func ContentOf(content []byte) Content {
	sum := sha256.Sum256(content)
	return heldContent{bytes.NewReader(content), hex.EncodeToString(sum[:])}
}

// contentOf also takes text, as an example gives it.
func contentOf(sent any) Content {
	if content, ok := sent.(Content); ok {
		return content
	}
	return ContentOf(fmt.Appendf(nil, "%s", sent))
}

type heldContent struct {
	*bytes.Reader
	checksum string
}

func (c heldContent) SHA256() string { return c.checksum }
