// Package reports imports files of daily figures: plain sheets, and the reports that stores give.
//
// A format is one transfer.Reader. It maps its columns to a metric's fields, and passes its rows to storeRows.
package reports

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/builtin/transfer"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/sheet"
	"github.com/project-apps/project-apps/internal/studio/files"
)

// Formats are the readers of metric files, and their export. The plain sheet takes any file, so it comes last.
var Formats = transfer.Formats{
	Readers: map[string][]transfer.Reader{kinds.Metric.String(): {playStatistics{}, plainSheet{}}},
	Listers: map[string]transfer.Lister{kinds.Metric.String(): listByStream},
}

// DefaultSource names the source of the rows that name none. The id may be 0, and the slug "".
func DefaultSource(id int64, slug string) record.Values {
	return record.Values{kinds.Metric.SourceID.String(): id, kinds.Metric.SourceSlug.String(): slug}
}

// Register gives the engine the operation that imports metrics.
func Register(engine *operation.Engine) {
	ops.HandleImports(engine, handlers{semaphore.NewWeighted(schema.MostUploadBytes)})
}

type handlers struct {
	// room bounds the bytes of the large stored files that are being imported, since an import's memory grows with
	// its file. Their requests are tiny, so the limit on request bodies does not.
	room *semaphore.Weighted
}

// ImportMetrics imports text, or a stored file.
func (h handlers) ImportMetrics(tx *operation.Tx, in ops.ImportMetricsInput) (*model.ImportCounts, error) {
	options := transfer.Options{
		Options:  sheet.Options{DateOrder: in.DateOrder, DecimalMark: in.DecimalMark},
		MatchIDs: in.MatchIDs, AddUp: in.AddUp, Defaults: DefaultSource(in.SourceID, in.SourceSlug),
	}
	if (in.CSV == "") == (in.FileID == 0) {
		return nil, fault.Invalid("$.csv", "Exactly one of csv and file_id is needed.", "Send the text as csv, or upload the file and send its id.")
	}
	if in.FileID == 0 {
		return importAt(tx, "$.csv", strings.NewReader(in.CSV), options)
	}
	file, content, err := files.Content(tx, in.FileID)
	if err != nil {
		return nil, err
	}
	if file.Size > schema.MostBodyBytes {
		if err := h.waitForRoom(tx.Ctx, file.Size); err != nil {
			return nil, err
		}
		defer h.room.Release(file.Size)
	}
	options.Encoding = in.Encoding // only here: text in JSON is UTF-8 whatever its file was
	return importAt(tx, "$.file_id", content, options)
}

func (h handlers) waitForRoom(ctx context.Context, size int64) error {
	const longestWait = 15 * time.Second
	waiting, stop := context.WithTimeout(ctx, longestWait)
	defer stop()
	if err := h.room.Acquire(waiting, size); err == nil || ctx.Err() != nil {
		return err
	}
	return fault.New(fault.InternalError, "The server is busy with other large imports, so nothing was written.", "Send the request again shortly.").
		WithStatus(http.StatusServiceUnavailable)
}

// importAt places the file's problems at the argument that gave it.
func importAt(tx *operation.Tx, path string, content io.ReadSeeker, options transfer.Options) (*model.ImportCounts, error) {
	counts, err := Formats.Import(tx, tx.Engine.Schema.Resource(kinds.Metric.String()), content, options)
	refusal, ok := errors.AsType[*fault.Error](err)
	if ok && refusal.JSONPath == "" && (refusal.Code == fault.ValidationFailed || refusal.Code == fault.NotFound) {
		refusal.JSONPath = path
		for i := range refusal.Details {
			refusal.Details[i].JSONPath = path
		}
	}
	return counts, err
}
