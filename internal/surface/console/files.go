package console

import (
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/studio/files"
)

// preview is a file's picture or the start of its text. Other files have neither.
type preview struct {
	Image, Text string
	Cut         bool
}

func contentPath(fileID int64) string { return "/files/" + id(fileID) + "/content" }

func (v *visit) download() error {
	file, err := ask[*model.File](v, "download_file", arguments("file_id", v.r.PathValue("id")))
	if err == nil {
		files.Serve(v.w, v.r, v.Engine.DB, file)
	}
	return err
}

func (v *visit) previewOf(file *model.File) (*preview, error) {
	if strings.HasPrefix(file.MediaType, "image/") && !strings.Contains(file.MediaType, "svg") {
		return &preview{Image: contentPath(file.ID)}, nil
	}
	read, err := ask[*model.FileText](v, "read_file", arguments("file_id", id(file.ID)))
	if fault.Is(err, fault.InvalidOperation) {
		return &preview{}, nil
	} else if err != nil {
		return nil, err
	}
	return &preview{Text: read.Text, Cut: read.NextOffset != nil}, nil
}
