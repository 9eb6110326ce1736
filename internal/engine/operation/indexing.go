package operation

import (
	"reflect"
	"slices"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/search"
)

// indexer keeps a record's search entry.
type indexer struct{ reader }

// indexed reports whether records have search entries of their own. Children are found through their root.
func (t *table) indexed() bool {
	return !t.Raw && t.Parent == nil && slices.ContainsFunc(t.content, func(f *schema.Field) bool { return f.Search })
}

// reindex replaces a record's search entry, or removes it when the record is nil. Its children must be loaded.
func (x indexer) reindex(id int64, hadEntry bool, r record.Record) error {
	if !x.indexed() || x.tx.DryRun {
		return nil
	}
	key := search.Key(x.kind, id)
	var d *search.Document
	if r != nil {
		d = new(x.document(r))
	}
	if s := x.tx.staged(); s != nil {
		return s.search.Replace(x.tx.conn.Snapshot(), key, hadEntry, d)
	}
	return search.Replace(x.tx.SQL(), key, hadEntry, d)
}

// document gathers the text of a record whose children are loaded.
func (x indexer) document(r record.Record) search.Document {
	d := x.words(r, nil)
	if x.HasSlug {
		d.Body = append(d.Body, record.Text(r, schema.Slug))
	}
	return d
}

// words is a document without the slug. Holders, if set, gets the record that each text of the body is from.
func (x indexer) words(root record.Record, holders *[]record.Record) search.Document {
	d := search.Document{WorkspaceID: x.tx.WorkspaceID()}
	for r := range x.tx.Engine.withChildren(root) {
		t := x.tx.Engine.table(r.Resource())
		for _, f := range t.searchable.fields {
			switch {
			case !f.Search:
			case f.Name == t.TitleField && f.Type == schema.String && t.Parent == nil:
				d.Title = record.Text(r, f.Name)
			case f.Name != schema.Slug:
				d.Body = appendTexts(d.Body, reflect.ValueOf(record.Get(r, f.Name)))
			}
		}
		for holders != nil && len(*holders) < len(d.Body) {
			*holders = append(*holders, r)
		}
	}
	return d
}

func appendTexts(texts []string, value reflect.Value) []string {
	switch value = reflect.Indirect(value); value.Kind() {
	case reflect.String:
		if value.Len() > 0 {
			return append(texts, value.String())
		}
	case reflect.Slice:
		for i := range value.Len() {
			texts = appendTexts(texts, value.Index(i))
		}
	case reflect.Struct:
		for _, field := range value.Fields() {
			texts = appendTexts(texts, field)
		}
	default:
	}
	return texts
}
