// Package files keeps uploaded files in the database.
package files

import (
	"bytes"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/sheet"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// Register adds the rules and operations of files to an engine.
func Register(engine *operation.Engine) {
	kinds.File.AddRules(engine, operation.Rules[*model.File]{Check: checkName})
	ops.HandleFiles(engine, handlers{})
}

func checkName(_ *operation.Tx, d operation.Draft[*model.File]) error {
	if problem := unfitName(d.New.Name); problem != nil {
		return problem.At(d.Path(kinds.File.Name))
	}
	return nil
}

func unfitName(name string) *fault.Error {
	const longest = 255
	unfit := func(r rune) bool { return r == '/' || r == '\\' || unicode.IsControl(r) }
	if strings.TrimSpace(name) == "" || utf8.RuneCountInString(name) > longest || strings.ContainsFunc(name, unfit) {
		return fault.New(fault.ValidationFailed, lang.M("A file's name must have 1 to %d characters, and no slash or control character.", longest),
			"Send a plain name such as notes.txt; to file it, use a folder.")
	}
	return nil
}

// Store makes a file, or holds an upload for import. Its media type comes from its content, never from the sender.
func Store(tx *operation.Tx, in ops.UploadFileInput) (*model.File, error) {
	if in.File.Size() > schema.MostUploadBytes {
		return nil, fault.New(fault.TooLarge, lang.M("The file is over the limit of %s.", fault.Sized(schema.MostUploadBytes)), "Upload a smaller file.")
	}
	mediaType, err := mimetype.DetectReader(io.NewSectionReader(in.File, 0, in.File.Size()))
	if err != nil {
		return nil, err
	}
	private, err := sheet.Holds(tx.Engine.DB, in.File, hasBuyersHeader)
	if err != nil {
		return nil, err
	} else if private || in.ForImport {
		return hold(tx, in, mediaType.String(), private)
	}
	values := []operation.Value[*model.File]{
		kinds.File.Name.To(in.Name), kinds.File.Size.To(in.File.Size()),
		kinds.File.MediaType.To(mediaType.String()), kinds.File.Checksum.To(in.File.SHA256()),
	}
	if in.FolderID != 0 {
		values = append(values, kinds.File.FolderID.To(in.FolderID))
	}
	if in.FolderSlug != "" {
		values = append(values, kinds.File.FolderSlug.To(in.FolderSlug))
	}
	file, err := kinds.File.Create(tx, values...)
	if err != nil || tx.DryRun {
		return file, err
	}
	return file, storeParts(tx.SQL(), file, in.File)
}

// Content opens a file for the length of the transaction. The caller needs the scope to read files.
func Content(tx *operation.Tx, id int64) (*model.File, *io.SectionReader, error) {
	file, err := kinds.File.Get(tx, id, "")
	if err != nil {
		return nil, nil, err
	}
	return file, open(file, func(work func(*store.Conn) error) error { return work(tx.SQL().Snapshot()) }), nil
}

type handlers struct{}

func (handlers) UploadFile(tx *operation.Tx, in ops.UploadFileInput) (*model.File, error) {
	return Store(tx, in)
}

// DownloadFile only checks access and finds the record; Serve sends the content.
func (handlers) DownloadFile(tx *operation.Tx, in ops.DownloadFileInput) (*model.File, error) {
	return kinds.File.Get(tx, in.FileID, "")
}

// textPerRead keeps an answer within what MCP clients show whole.
const textPerRead = 15_000

func (handlers) ReadFile(tx *operation.Tx, in ops.ReadFileInput) (*model.FileText, error) {
	file, content, err := Content(tx, in.FileID)
	if err != nil {
		return nil, err
	}
	offset := record.OrZero(in.Offset)
	if _, err := content.Seek(offset, io.SeekStart); err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(content, textPerRead+1))
	if err != nil {
		return nil, err
	}
	if offset > file.Size || offset > 0 && len(text) > 0 && !utf8.RuneStart(text[0]) {
		return nil, fault.Invalid("$.offset", "The offset is past the file's end or inside a character.", "Send 0, or the offset that the last read gave.")
	}
	answer := &model.FileText{ID: file.ID, Name: file.Name, MediaType: file.MediaType, Size: file.Size}
	most := textPerRead
	if bytes.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\n' && r != '\r' && r != '\t' }) {
		most /= 3 // JSON spells such a character with six
	}
	if len(text) > most {
		end := most
		for end > most-utf8.UTFMax && !utf8.RuneStart(text[end]) {
			end--
		}
		text, answer.NextOffset = text[:end], new(offset+int64(end))
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, fault.New(fault.InvalidOperation, lang.M("The file %s is not UTF-8 text; its type is %s.", fault.Quoted(file.Name), file.MediaType),
			"Download it over REST or in the console instead.")
	}
	answer.Text = string(text)
	return answer, nil
}
