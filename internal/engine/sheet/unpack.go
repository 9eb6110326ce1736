package sheet

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/store"
)

const (
	// MostUnpackedBytes is what one file may unpack to, with all that it holds.
	MostUnpackedBytes = 256 << 20
	mostPackedFiles   = 5000
	// mostListingBytes bounds an archive's list of files, which is held in memory.
	mostListingBytes = 4 << 20
	mostNesting      = 3
)

// Content is a file's bytes.
type Content interface {
	io.ReaderAt
	Size() int64
}

// Part is a file that is packed no further: text, or a workbook.
type Part struct {
	// Name has no folder, and no .gz at its end. It may be empty.
	Name string
	// Archive is the name of the zip that held the part, or "".
	Archive string
	// Content is valid until the next part is read.
	Content Content
	// Workbook is nil for text.
	Workbook *Workbook
	// Start and Share place the part within the whole, from 0 to 1.
	Start, Share float64
}

// Unpacker opens one file as it was downloaded. What it unpacks goes to disk, a part at a time.
type Unpacker struct {
	DB *store.DB
	// Visit is called for each part, in the order of their names.
	Visit func(Part) error

	unpacked int64
	files    int
}

// Unpack goes by a file's first bytes, whatever its name says.
func (u *Unpacker) Unpack(name string, content Content) error {
	return u.open(Part{Name: baseName(name), Content: content, Share: 1}, 0)
}

func baseName(name string) string { return name[strings.LastIndexAny(name, `/\`)+1:] }

func (u *Unpacker) open(part Part, depth int) error {
	head := make([]byte, min(tarBlock, part.Content.Size()))
	if _, err := io.ReadFull(Reader(part.Content), head); err != nil {
		return err
	}
	switch {
	case bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0")):
		return fault.New(fault.ValidationFailed, "The file is an old Excel workbook (.xls), or one with a password.",
			"Save it as .xlsx without a password, or as CSV.")
	case (isGzip(head) || isZip(head)) && depth > mostNesting:
		return fault.New(fault.TooLarge, lang.M("The file has archives within archives, over the limit of %d levels.", mostNesting),
			"Unpack it, and import the files inside.")
	case isGzip(head):
		text, err := gzip.NewReader(Reader(part.Content))
		if err != nil {
			return damaged(err)
		}
		part.Name = strings.TrimSuffix(part.Name, ".gz")
		return u.openPacked(part, text, depth)
	case isZip(head):
		return u.openZip(part, depth)
	case isTar(head):
		return fault.New(fault.ValidationFailed, "The file is a tar archive.", "Unpack it, and import the files inside.")
	}
	return u.Visit(part)
}

func isGzip(head []byte) bool { return bytes.HasPrefix(head, []byte("\x1f\x8b")) }

func isZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

const tarBlock = 512

// isTar knows POSIX's mark and GNU's. Text has neither, since both hold a zero byte.
func isTar(head []byte) bool {
	const markAt = 257
	return len(head) == tarBlock && (bytes.HasPrefix(head[markAt:], []byte("ustar\x00")) || bytes.HasPrefix(head[markAt:], []byte("ustar  \x00")))
}

func isWorkbook(files []*zip.File) bool {
	return slices.ContainsFunc(files, func(f *zip.File) bool { return f.Name == workbookPart })
}

// Reader reads content from its start.
func Reader(content Content) *io.SectionReader {
	return io.NewSectionReader(content, 0, content.Size())
}

func (u *Unpacker) openPacked(part Part, packed io.Reader, depth int) error {
	spool, err := u.spoolCopy(packed)
	if err != nil {
		return err
	}
	defer func() { _ = spool.Close() }() // it is only a copy
	part.Content = spool
	return u.open(part, depth+1)
}

func (u *Unpacker) spoolCopy(packed io.Reader) (*store.Spool, error) {
	return u.spool(func(out io.Writer) error {
		_, err := io.Copy(out, packed)
		return err
	})
}

// spool stops as soon as the file as a whole is past the limit.
func (u *Unpacker) spool(write func(io.Writer) error) (*store.Spool, error) {
	spool, err := u.DB.SpoolFrom(func(out io.Writer) error { return write(meteredWriter{out, &u.unpacked}) })
	if err != nil {
		return nil, damaged(err)
	}
	return spool, nil
}

type meteredWriter struct {
	io.Writer
	written *int64
}

func (m meteredWriter) Write(data []byte) (int, error) {
	if *m.written += int64(len(data)); *m.written > MostUnpackedBytes {
		return 0, unpacksTooFar()
	}
	return m.Writer.Write(data)
}

func (u *Unpacker) openZip(archive Part, depth int) error {
	files, err := u.list(archive.Content)
	if err != nil {
		return err
	}
	if isWorkbook(files) {
		if archive.Workbook, err = openWorkbook(u, files, io.Discard); err != nil {
			return err
		}
		return u.Visit(archive)
	}
	if slices.ContainsFunc(files, func(f *zip.File) bool { return slices.Contains(otherOfficeParts, f.Name) }) {
		return fault.New(fault.ValidationFailed, "The file is a document in a format that cannot be imported.", "Save it as .xlsx or as CSV.")
	}
	if files = slices.DeleteFunc(files, isClutter); len(files) == 0 {
		return fault.New(fault.ValidationFailed, "The archive holds no file.", "Download it again.")
	}
	slices.SortStableFunc(files, func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
	share := archive.Share / float64(len(files))
	for i, file := range files {
		packed, err := openEntry(file)
		if err == nil {
			err = u.openPacked(Part{Name: baseName(file.Name), Archive: archive.Name, Start: archive.Start + float64(i)*share, Share: share}, packed, depth)
		}
		if err != nil {
			return InFile(file.Name, err)
		}
	}
	return nil
}

// otherOfficeParts mark the zips that are OpenDocument, Numbers and other Office files.
var otherOfficeParts = []string{"META-INF/manifest.xml", "Index/Document.iwa", "[Content_Types].xml"}

func filesIn(content Content) ([]*zip.File, error) {
	listing := &meteredContent{content, mostListingBytes}
	archive, err := zip.NewReader(listing, content.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // names never become paths here
		return nil, damaged(err)
	}
	listing.left = 1 << 62
	return archive.File, nil
}

// list refuses an archive by the sizes that it states, before anything is unpacked. Package zip holds each file to its size.
func (u *Unpacker) list(content Content) ([]*zip.File, error) {
	files, err := filesIn(content)
	if err != nil {
		return nil, err
	}
	if u.files += len(files); u.files > mostPackedFiles {
		return nil, tooManyFiles()
	}
	left := uint64(MostUnpackedBytes - u.unpacked)
	for _, file := range files {
		if file.UncompressedSize64 > left {
			return nil, unpacksTooFar()
		}
		left -= file.UncompressedSize64
	}
	return files, nil
}

// meteredContent fails once too much of it has been read.
type meteredContent struct {
	Content
	left int64
}

func (m *meteredContent) ReadAt(into []byte, offset int64) (int, error) {
	if m.left -= int64(len(into)); m.left < 0 {
		return 0, tooManyFiles()
	}
	return m.Content.ReadAt(into, offset)
}

func openEntry(file *zip.File) (io.Reader, error) {
	const encrypted = 1
	if file.Flags&encrypted != 0 {
		return nil, fault.New(fault.ValidationFailed, "The archive has a password.", "Unpack it, and import the files inside.")
	}
	packed, err := file.Open()
	if err != nil {
		return nil, damaged(err)
	}
	return packed, nil
}

// isClutter tells folders, and the files that macOS and Windows add to them.
func isClutter(file *zip.File) bool {
	name := strings.ToLower(baseName(file.Name))
	return name == "" || name[0] == '.' || strings.HasPrefix(path.Clean(file.Name), "__MACOSX/") || name == "thumbs.db" || name == "desktop.ini"
}

func unpacksTooFar() error {
	return fault.New(fault.TooLarge, lang.M("The file unpacks to more than the limit of %s.", fault.Sized(MostUnpackedBytes)), "Split it into smaller files.")
}

func tooManyFiles() error {
	return fault.New(fault.TooLarge, lang.M("The archive holds more than the limit of %d files.", mostPackedFiles), "Split it into smaller archives.")
}

// damaged blames the file for any error that is not already a fault, as those of the disk and the database are.
func damaged(cause error) error {
	if _, known := errors.AsType[*fault.Error](cause); known || fault.From(cause).Code == fault.Canceled {
		return cause
	}
	return fault.New(fault.ValidationFailed, lang.M("The file is damaged or cut short (%v).", cause), "Download or save it again.")
}

// InFile starts each message of a refusal with the name of the file or sheet that it is about.
func InFile(name string, err error) error {
	refusal, ok := errors.AsType[*fault.Error](err)
	if !ok || name == "" || refusal.Code == fault.InternalError {
		return err
	}
	return refusal.Placing(lang.Join("", fault.Quoted(name)))
}
