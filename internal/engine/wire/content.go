package wire

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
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

type heldContent struct {
	*bytes.Reader
	checksum string
}

func (c heldContent) SHA256() string { return c.checksum }
