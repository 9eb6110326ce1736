// Package transfer imports and exports records as CSV. The columns come from the spec.
package transfer

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/sheet"
	"github.com/project-apps/project-apps/internal/studio/files"
)

// Kinds are the plural names of the resources that move as CSV.
var Kinds = []string{"products", "apps", "tasks", "metrics"}

const metricKind = "metric"

// ResourceOf finds a kind by its plural or singular name.
func ResourceOf(s *schema.Schema, kind string) (*schema.Resource, error) {
	for _, r := range s.Resources {
		if slices.Contains(Kinds, r.Plural) && (strings.EqualFold(kind, r.Plural) || strings.EqualFold(kind, r.Name)) {
			return r, nil
		}
	}
	return nil, fault.Invalid("$.kind", "There is no kind "+fault.Quote(kind)+".", "Use one of: "+strings.Join(Kinds, ", ")+".").OneOf(Kinds)
}

// Options say how to read a file.
type Options struct {
	sheet.Options
	// SourceID or SourceSlug names the source of the metric rows that name none.
	SourceID   int64
	SourceSlug string
	// Ignored names columns to leave out.
	Ignored []string
	// Progress, if set, hears what share of the file has been read.
	Progress func(share float64)
}

// ReadText reads a file of up to the limit for an import. Its size is 0 when it is not known.
func ReadText(file io.Reader, size int64, options Options) (text string, err error) {
	limited := &io.LimitedReader{R: file, N: schema.MostUploadBytes + 1}
	if size < limited.N {
		if text, err = sheet.Decode(limited, int(size), options.Options); limited.N > 0 {
			return text, err
		}
	}
	return "", fault.New(fault.TooLarge, "The file is over the limit of "+fault.Size(schema.MostUploadBytes)+".", "Split it into smaller files, each with the header.")
}

// Import stores a file's rows. Its error names the problems that it found, and must undo the transaction.
func Import(tx *operation.Tx, resource *schema.Resource, text string, options Options) (*model.ImportCounts, error) {
	if err := tx.Caller.Require(true, resource.Scopes...); err != nil {
		return nil, err
	}
	if resource.Name == metricKind {
		return importMetrics(tx, resource, text, options)
	}
	return importRecords(tx, resource, text, options)
}

// Register gives the engine the operation that imports metrics.
func Register(engine *operation.Engine) { ops.HandleImports(engine, handlers{}) }

type handlers struct{}

// ImportMetrics imports text, or a stored file.
func (handlers) ImportMetrics(tx *operation.Tx, in ops.ImportMetricsInput) (counts *model.ImportCounts, err error) {
	options := Options{Options: sheet.Options{DateOrder: in.DateOrder, DecimalMark: in.DecimalMark}, SourceID: in.SourceID, SourceSlug: in.SourceSlug}
	content, size, path := io.Reader(strings.NewReader(in.CSV)), int64(len(in.CSV)), "$.csv"
	if (in.CSV == "") == (in.FileID == 0) {
		return nil, fault.Invalid(path, "Exactly one of csv and file_id is needed.", "Send the text as csv, or upload the file and send its id.")
	}
	if in.FileID != 0 {
		file, stored, err := files.Content(tx, in.FileID)
		if err != nil {
			return nil, err
		}
		content, size, path = stored, file.Size, "$.file_id"
		options.Encoding = in.Encoding // text in JSON is UTF-8 whatever its file was
	}
	text, err := ReadText(content, size, options)
	if err == nil {
		counts, err = Import(tx, tx.Engine.Schema.Resource(metricKind), text, options)
	}
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.JSONPath == "" && (refusal.Code == fault.ValidationFailed || refusal.Code == fault.NotFound) {
		refusal.JSONPath = path
		for i := range refusal.Details {
			refusal.Details[i].JSONPath = path
		}
	}
	return counts, err
}
