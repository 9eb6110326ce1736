package screens

import (
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/studio/files"
	"github.com/project-apps/project-apps/internal/surface/console"
)

// preview is a file's picture or the start of its text. Other files have neither.
type preview struct {
	Name, Image, Text string
	Cut               bool
}

func contentPath(fileID int64) string { return "/files/" + console.ID(fileID) + "/content" }

func downloadFrom(db *store.DB) console.Screen {
	return func(r *console.Request) error {
		file, err := console.Ask[*model.File](r.Ops, ops.DownloadFile, console.Arguments(idArgument(r, kinds.File), r.HTTP.PathValue("id")))
		if err == nil {
			files.Serve(r.Writer, r.HTTP, db, file)
		}
		return err
	}
}

func addPreview(r *console.Request, page *console.RecordPage, file *model.File) error {
	actions := []console.Action{{Label: "Download", Icon: "download", URL: contentPath(file.ID)}}
	if strings.HasPrefix(file.MediaType, "text/csv") || strings.HasSuffix(strings.ToLower(file.Name), ".csv") {
		actions = append(importAction(r, console.ID(file.ID)), actions...)
	}
	shown, err := previewOf(r, file)
	page.Heading.Actions = append(actions, page.Heading.Actions...)
	page.AfterTexts = append(page.AfterTexts, console.Part{Template: "preview", Data: shown})
	return err
}

func previewOf(r *console.Request, file *model.File) (preview, error) {
	if strings.HasPrefix(file.MediaType, "image/") && !strings.Contains(file.MediaType, "svg") {
		return preview{Name: file.Name, Image: contentPath(file.ID)}, nil
	}
	read, err := console.Ask[*model.FileText](r.Ops, ops.ReadFile, console.Arguments(idArgument(r, kinds.File), console.ID(file.ID)))
	if fault.Is(err, fault.InvalidOperation) {
		return preview{}, nil
	} else if err != nil {
		return preview{}, err
	}
	return preview{Text: read.Text, Cut: read.NextOffset != nil}, nil
}
