package codegen

import (
	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// reportKey is a field of record.Report, which a write's REST answer has beside its own.
type reportKey struct {
	name, goType, doc string
	schema            func(*openAPI) object
}

var reportKeys = []reportKey{
	{"also_changed", "[]record.Effect", "The other records that the write changed, each counted once.", (*openAPI).effectsSchema},
	{"replaced", "[]record.Replaced", "What a bulk write, or a create that matched a stored record, overwrote.", (*openAPI).replacedSchema},
	{"replayed", "bool", "True when this write was seen before, and was not repeated.", booleanSchema},
	{"reverted_by", "int64", "In a replayed answer, the change that has since reverted the write or deleted its record.", integerSchema},
	{schema.DryRun, "bool", "True in the answer to a dry run, which stores nothing. The ids that it would have made are 0.", booleanSchema},
}

func reportKeyNames() []string {
	return record.Map(reportKeys, func(key reportKey) string { return key.name })
}

func (d *openAPI) withReport(properties object) object {
	for _, key := range reportKeys {
		properties = with(properties, naming.Camel(key.name), withDoc(key.schema(d), key.doc))
	}
	return properties
}

func booleanSchema(*openAPI) object { return fields("type", "boolean") }

func integerSchema(*openAPI) object { return fields("type", "integer", "format", "int64") }

func listSchema(items object) object { return fields("type", "array", "items", items) }

func (d *openAPI) effectsSchema() object {
	text := fields("type", "string")
	return listSchema(d.component("schemas", "WriteEffect", func() object {
		return fields("type", "object", "description", "Records of one kind that a write changed in the same way.",
			"required", []string{"kind", "action", "count"}, "properties", fields(
				"kind", text,
				"action", with(text, "enum", []string{history.Create, history.Update, history.Delete}),
				"fields", withDoc(listSchema(text), "Those that an update changed."),
				"count", integerSchema(d),
			))
	}))
}

func (d *openAPI) replacedSchema() object {
	return listSchema(d.component("schemas", "WriteReplacement", func() object {
		return fields("type", "object", "description", "Records that had the same values before a write. Long values are cut; history has them whole.",
			"required", []string{"ids", "previous"}, "properties", fields(
				"ids", listSchema(integerSchema(d)),
				"previous", fields("type", "object", "additionalProperties", true),
			))
	}))
}
