package codegen

import (
	"strconv"
	"strings"
	"text/template"

	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// runtimePackage is where the hand-written code that generated code calls lives.
const runtimePackage = "github.com/project-apps/project-apps/internal"

var functions = template.FuncMap{
	"goName":   naming.Go,
	"camel":    naming.Camel,
	"words":    naming.Words,
	"sentence": naming.Sentence,
	"quote":    strconv.Quote,
	"join":     strings.Join,
	"oneLine":  func(text string) string { return strings.Join(strings.Fields(text), " ") },
	"runtime":  func(name string) string { return strconv.Quote(runtimePackage + "/" + name) },
}

var scalarGoTypes = map[schema.Type]string{
	schema.String: "string", schema.Text: "string", schema.Enum: "string",
	schema.Int: "int64", schema.Float: "float64", schema.Decimal: "record.Decimal", schema.Bool: "bool",
	schema.Date: "record.Date", schema.Time: "record.Time",
	schema.JSON: "json.RawMessage", schema.Values: "record.Values", schema.Record: "record.Record", schema.Bytes: "wire.Content",
}

// goType is a field's Go type, given the name of the struct behind a shape. A value is a pointer only
// where its zero could not stand for "empty".
func goType(f *schema.Field, structName func(*schema.Shape) string) string {
	lists := strings.Repeat("[]", f.List)
	if f.Type == schema.Object {
		return lists + "*" + structName(f.Shape)
	}
	pointer := false
	switch f.Type {
	case schema.JSON, schema.Values, schema.Record, schema.Bytes:
	case schema.Int, schema.Float, schema.Decimal:
		pointer = !f.Required
	default:
		pointer = f.Nullable
	}
	if pointer && f.List == 0 {
		return "*" + scalarGoTypes[f.Type]
	}
	return lists + scalarGoTypes[f.Type]
}

// modelName is the struct in gen/model that stands behind a shape.
func modelName(shape *schema.Shape) string {
	if shape.Resource != "" {
		return naming.Go(shape.Resource)
	}
	return naming.Go(shape.Name)
}

func modelType(f *schema.Field) string { return goType(f, modelName) }

// valueType is the type of a pipeline result's Value, from outside gen/model.
func valueType(shape *schema.Shape) string {
	switch shape.Kind {
	case schema.Listing:
		return "*record.List"
	case schema.Batch:
		return "*record.Batch"
	default:
		return "*model." + modelName(shape)
	}
}
