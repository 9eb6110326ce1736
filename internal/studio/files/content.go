package files

import (
	"io"
	"mime"
	"net/http"
	"slices"

	"gorm.io/gorm/clause"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// partSize is part of the stored format: it says which part holds an offset.
const partSize = 256 << 10

// filePart is a piece of content. Files of one workspace that have the same content share its parts.
type filePart struct {
	WorkspaceID int64
	Checksum    string
	Part        int64
	Content     []byte
}

// storeParts copies a file's content into the database, holding one part in memory at a time.
func storeParts(c *store.Conn, file *model.File, content io.ReaderAt) error {
	buffer := make([]byte, min(partSize, file.Size))
	for offset := int64(0); offset < file.Size; offset += partSize {
		part := filePart{file.WorkspaceID, file.Checksum, offset / partSize, buffer[:min(partSize, file.Size-offset)]}
		if read, err := content.ReadAt(part.Content, offset); read < len(part.Content) {
			return err
		}
		if err := c.ORM().Clauses(clause.OnConflict{DoNothing: true}).Create(&part).Error; err != nil {
			return err
		}
	}
	return nil
}

// partReader reads a file's content, one stored part at a time.
type partReader struct {
	file *model.File
	// connect lends a connection for one query.
	connect func(func(*store.Conn) error) error
	held    filePart
}

func open(file *model.File, connect func(func(*store.Conn) error) error) io.ReadSeeker {
	return io.NewSectionReader(&partReader{file: file, connect: connect}, 0, file.Size)
}

func (p *partReader) ReadAt(into []byte, offset int64) (read int, err error) {
	for read < len(into) {
		if number := offset / partSize; p.held.Content == nil || number != p.held.Part {
			err := p.connect(func(c *store.Conn) error {
				return c.ORM().Take(&p.held, "workspace_id = ? AND checksum = ? AND part = ?", p.file.WorkspaceID, p.file.Checksum, number).Error
			})
			if err != nil {
				return read, err
			}
		}
		copied := copy(into[read:], p.held.Content[min(int(offset%partSize), len(p.held.Content)):])
		if copied == 0 {
			return read, io.ErrUnexpectedEOF
		}
		read, offset = read+copied, offset+int64(copied)
	}
	return read, nil
}

// inertTypes are those that no browser runs. Any other file goes as plain bytes.
var inertTypes = []string{"text/plain", "text/csv", "image/png", "image/jpeg", "image/gif", "image/webp", "image/avif", "application/zip"}

// Serve sends a file that download_file has cleared, in such a way that a browser never runs it as a page.
// Content never changes, so a slow client holds no transaction open.
func Serve(w http.ResponseWriter, r *http.Request, db *store.DB, file *model.File) {
	contentType := "application/octet-stream"
	if bare, _, err := mime.ParseMediaType(file.MediaType); err == nil && slices.Contains(inertTypes, bare) {
		contentType = file.MediaType
	}
	header := w.Header()
	header.Set("Content-Type", contentType)
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "private, no-cache")
	header.Set("ETag", `"`+file.Checksum+`"`)
	http.ServeContent(w, r, "", file.CreatedAt.Instant(), open(file, func(work func(*store.Conn) error) error { return db.ReadOnce(r.Context(), work) }))
}
