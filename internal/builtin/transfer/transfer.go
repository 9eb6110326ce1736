// Package transfer imports and exports records as CSV. The spec gives the kinds and their columns, and
// readers add the formats that need more than a column for each field.
package transfer

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/sheet"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// Reader imports one format of file.
type Reader interface {
	// Columns names some of the format's own columns, which help to find the header.
	Columns() []string
	// Recognizes reports whether a header is this format's.
	Recognizes(Header) bool
	// Import stores the file's rows. The problems that it leaves in the file refuse the whole import.
	Import(*File) (*model.ImportCounts, error)
}

// Summer is a Reader that keeps sums and not rows. Its memory does not grow with a file, so it may read up to
// sheet.MostUnpackedBytes, where other readers are held to the size of an upload.
type Summer interface {
	Reader
	SumsRows()
}

// Screener is a Reader that refuses some files by their first bytes, since no one header can be found in them.
type Screener interface {
	Reader
	Screen(head []byte) error
}

// Lister passes on the cells of some fields for all of a resource's records, in the order that its export has them.
type Lister func(tx *operation.Tx, fields []*schema.Field, visit func(cells []string) error) error

// Formats holds what particular resources add to plain CSV, by their names. The zero value adds nothing.
type Formats struct {
	// Readers are asked in order. A file that none of them recognizes has a record in each row.
	Readers map[string][]Reader
	// Listers replace the order by id.
	Listers map[string]Lister
}

// Kinds are the plural names of the resources that move as CSV.
func Kinds(s *schema.Schema) (kinds []string) {
	for _, r := range s.Resources {
		if r.CSV {
			kinds = append(kinds, r.Plural)
		}
	}
	return kinds
}

// ResourceOf finds a kind by its plural or singular name.
func ResourceOf(s *schema.Schema, kind string) (*schema.Resource, error) {
	for _, r := range s.Resources {
		if r.CSV && (Fold(kind) == Fold(r.Plural) || Fold(kind) == Fold(r.Name)) {
			return r, nil
		}
	}
	kinds := Kinds(s)
	return nil, fault.Invalid("$.kind", lang.M("There is no kind %s.", fault.Quoted(kind)), lang.M("Use one of: %s.", strings.Join(kinds, ", "))).OneOf(kinds)
}

// Options say how to read a file.
type Options struct {
	sheet.Options
	// Ignored names columns to leave out.
	Ignored []string
	// HasIgnoreOption lets hints offer ignore_columns.
	HasIgnoreOption bool
	// MatchIDs takes the file's ids for this database's, although it is not an export.
	MatchIDs bool
	// AddUp lets a reader sum the rows that stand for one record.
	AddUp bool
	// CreateMissing makes the records that rows name and that are not there.
	CreateMissing bool
	// SkipUnknown leaves such rows out instead.
	SkipUnknown bool
	// Sheet names the one to read of a workbook's sheets.
	Sheet string
	// Defaults has values by field name, which a reader gives to the rows that have none.
	Defaults record.Values
	// Progress, if set, hears what share of the files has been read.
	Progress func(share float64)
	// Guide, if set, has what a person chose.
	Guide *Guide
}

// AtArgument places a file's problems at the argument that gave it.
func AtArgument(path string, err error) error {
	refusal, ok := errors.AsType[*fault.Error](err)
	if ok && refusal.JSONPath == "" && (refusal.Code == fault.ValidationFailed || refusal.Code == fault.NotFound) {
		refusal.JSONPath = path
		for i := range refusal.Details {
			refusal.Details[i].JSONPath = path
		}
	}
	return err
}

// Check holds a reader's values to a verb's input. Its whole numbers must be the ids of records that were found or created.
// They pass unchecked, since those of a dry run are negative.
func Check(tx *operation.Tx, r *schema.Resource, verb schema.Verb, values record.Values) (*wire.Object, error) {
	var sent, ids wire.Members
	for _, field := range slices.Sorted(maps.Keys(values)) {
		value := values[field]
		if id, isID := value.(int64); isID {
			ids, value = append(ids, wire.Member{Name: field, Value: id}), max(id, -id)
		}
		sent = append(sent, wire.Member{Name: field, Value: value})
	}
	args, err := wire.CheckShape(tx.Engine.Schema.OperationOn(r, verb).Input, sent, wire.Dialect{})
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		args.Set(id.Name, id.Value)
	}
	return args, nil
}
