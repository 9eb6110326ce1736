// Package transfer imports and exports records as CSV. The columns come from the spec.
package transfer

import (
	"io"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/fault"
	"github.com/project-apps/project-apps/internal/files"
	"github.com/project-apps/project-apps/internal/operation"
	"github.com/project-apps/project-apps/internal/schema"
	"github.com/project-apps/project-apps/internal/table"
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
	table.Options
	// SourceID or SourceSlug names the source of the metric rows that name none.
	SourceID   int64
	SourceSlug string
	// Progress, if set, hears what share of the file has been read.
	Progress func(share float64)
}

// ReadFile reads a file of up to the limit for an import.
func ReadFile(file io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(file, schema.MostUploadBytes+1))
	if len(content) > schema.MostUploadBytes {
		return nil, fault.New(fault.TooLarge, "The file is over the limit of "+fault.Size(schema.MostUploadBytes)+".", "Split it into smaller files, each with the header.")
	}
	return content, err
}

// Import stores a file's rows. Its error names the problems that it found, and must undo the transaction.
func Import(tx *operation.Tx, resource *schema.Resource, content []byte, options Options) (*model.ImportCounts, error) {
	if err := tx.Caller.Require(true, resource.Scopes...); err != nil {
		return nil, err
	}
	if resource.Name == metricKind {
		return importMetrics(tx, resource, content, options)
	}
	return importRecords(tx, resource, content, options)
}

// Register gives the engine the operation that imports metrics.
func Register(engine *operation.Engine) { ops.HandleImports(engine, handlers{}) }

type handlers struct{}

// ImportMetrics imports text, or a stored file.
func (handlers) ImportMetrics(tx *operation.Tx, in ops.ImportMetricsInput) (*model.ImportCounts, error) {
	options := Options{Options: table.Options{DateOrder: in.DateOrder, DecimalMark: in.DecimalMark}, SourceID: in.SourceID, SourceSlug: in.SourceSlug}
	content, path := []byte(in.CSV), "$.csv"
	if (in.CSV == "") == (in.FileID == 0) {
		return nil, fault.Invalid(path, "Exactly one of csv and file_id is needed.", "Send the text as csv, or upload the file and send its id.")
	}
	if in.FileID != 0 {
		_, file, err := files.Content(tx, in.FileID)
		if err == nil {
			content, err = ReadFile(file)
		}
		if err != nil {
			return nil, err
		}
		options.Encoding, path = in.Encoding, "$.file_id" // text in JSON is decoded already
	}
	counts, err := Import(tx, tx.Engine.Schema.Resource(metricKind), content, options)
	if refusal := fault.From(err); err != nil && refusal.JSONPath == "" && (refusal.Code == fault.ValidationFailed || refusal.Code == fault.NotFound) {
		refusal.JSONPath = path
		for i := range refusal.Details {
			refusal.Details[i].JSONPath = path
		}
	}
	return counts, err
}
