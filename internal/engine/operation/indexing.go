package operation

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/search"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// indexed reports whether records have search entries of their own. Children are found through their root.
func (t *table) indexed() bool {
	return !t.Raw && t.Parent == nil && slices.ContainsFunc(t.content, func(f *schema.Field) bool { return f.Search })
}

// reindex replaces a record's search entry, or removes it when the record is nil.
func (tx *Tx) reindex(t *table, id int64, hadEntry bool, r record.Record) error {
	if !t.indexed() || tx.DryRun {
		return nil
	}
	key := search.Key(t.kind, id)
	if hadEntry {
		if err := search.Remove(tx.SQL(), key); err != nil {
			return err
		}
	}
	if r == nil {
		return nil
	}
	if err := tx.loadChildren(t, []record.Record{r}); err != nil {
		return err
	}
	return search.Add(tx.SQL(), key, tx.document(t, r))
}

// document gathers the text of a record whose children are loaded.
func (tx *Tx) document(t *table, r record.Record) search.Document {
	d := search.Document{WorkspaceID: tx.WorkspaceID()}
	for _, f := range t.searchable.fields {
		switch {
		case !f.Search:
		case f.Name == t.TitleField && f.Type == schema.String && t.Parent == nil:
			d.Title = record.Text(r, f.Name)
		case f.Name != schema.Slug:
			d.Body = appendTexts(d.Body, reflect.ValueOf(record.Get(r, f.Name)))
		}
	}
	for _, ref := range t.Children {
		for _, child := range record.Children(r, ref.ChildList) {
			d.Body = append(d.Body, tx.document(tx.Engine.table(ref.Source.Name), child).Body...)
		}
	}
	if t.HasSlug {
		d.Body = append(d.Body, record.Text(r, schema.Slug)) // last, since it makes the poorest snippet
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

const searchLayoutSetting = "search_layout"

// searchLayout describes all that decides a record's place and terms in the index.
func (e *Engine) searchLayout() string {
	layout := []string{fmt.Sprint(search.Analyzer)}
	for _, r := range e.Schema.Resources {
		layout = append(layout, r.Name+":"+r.TitleField)
		for _, f := range r.Record.Fields {
			if f.Search {
				layout = append(layout, f.Name)
			}
		}
	}
	return strings.Join(layout, " ")
}

// EnsureSearch rebuilds the search index if another spec or release made it. Call it after migrating.
func (e *Engine) EnsureSearch(ctx context.Context) error {
	var built string
	err := e.DB.ReadOnce(ctx, func(c *store.Conn) error {
		return c.Row("SELECT value FROM settings WHERE name = ?", searchLayoutSetting).Scan(&built)
	})
	if err != nil && !errors.Is(err, sql.ErrNoRows) || built == e.searchLayout() {
		return err
	}
	return e.DB.Write(ctx, 0, func(c *store.Conn) error { return e.RebuildSearch(ctx, c) })
}

// RebuildSearch indexes every record of every workspace afresh.
func (e *Engine) RebuildSearch(ctx context.Context, c *store.Conn) error {
	if err := search.Clear(c); err != nil {
		return err
	}
	workspaces, err := store.Column[int64](c, "SELECT id FROM workspaces")
	if err != nil {
		return err
	}
	for _, id := range workspaces {
		tx := e.newTx(ctx, c, Origin{Caller: &access.Principal{Workspace: access.Workspace{ID: id}}})
		// In the order of the index's keys, which is the order that it takes them fastest in.
		for _, r := range slices.Backward(e.Schema.Resources) {
			if t := e.table(r.Name); t.indexed() {
				err = errors.Join(err, tx.eachBatch(t, "TRUE", nil, each(func(r record.Record) error { return tx.reindex(t, r.Base().ID, false, r) })))
			}
		}
	}
	if err != nil {
		return err
	}
	_, err = c.Exec("INSERT INTO settings (name, value) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value", searchLayoutSetting, e.searchLayout())
	return err
}
