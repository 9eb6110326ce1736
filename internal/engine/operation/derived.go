package operation

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"gorm.io/gorm"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/search"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// The search index and the folded names are made from the records, in Go. A setting says how each was last made,
// so that another spec or release makes them again.

const searchSetting = "search_layout"

type derived struct {
	setting, layout string
	rebuild         func(*Tx) error
}

func (e *Engine) derived() []derived {
	searched, folded := []string{fmt.Sprint(search.Analyzer)}, []string{unicode.Version}
	for _, r := range e.Schema.Resources {
		searched = append(searched, r.Name+":"+r.TitleField)
		for _, f := range r.Record.Fields {
			if f.Search {
				searched = append(searched, f.Name)
			}
			if f.Folded {
				folded = append(folded, r.Name+"."+f.Name)
			}
		}
	}
	return append([]derived{
		{searchSetting, strings.Join(searched, " "), rebuildSearch},
		{"folded_names", strings.Join(folded, " "), rebuildFoldedNames},
	}, e.added...)
}

// AddDerived registers data that rules make from the records. EnsureDerived rebuilds it when its layout, any text
// that says how it is made, is not the stored one. Rebuild runs once for each workspace.
func (e *Engine) AddDerived(name, layout string, rebuild func(*Tx) error) {
	e.added = append(e.added, derived{name, layout, func(tx *Tx) error { return inEachWorkspace(tx, rebuild) }})
}

func inEachWorkspace(all *Tx, work func(*Tx) error) error {
	var workspaces []access.Workspace
	if err := all.SQL().ORM().Order("id").Find(&workspaces).Error; err != nil {
		return err
	}
	return each(workspaces, func(w access.Workspace) error {
		server := &access.Principal{Workspace: w, Role: access.Owner, Scopes: access.Scopes{access.Everything}}
		return work(all.Engine.newTx(all.Ctx, all.SQL(), Origin{Caller: server}))
	})
}

// EnsureDerived rebuilds the derived data that is out of date. Call it after migrating, and after AddDerived.
func (e *Engine) EnsureDerived(ctx context.Context) error {
	return each(e.derived(), func(d derived) error {
		var built string
		err := e.DB.ReadOnce(ctx, func(c *store.Conn) (err error) {
			built, err = c.Setting(d.setting)
			return err
		})
		if err != nil || built == d.layout {
			return err
		}
		return e.DB.Write(ctx, 0, func(c *store.Conn) error { return e.rebuild(ctx, c, d) })
	})
}

// RestoreDerived follows the loading of a backup. That has all derived data but the search index, so the rest is made
// again only if it is out of date.
func (e *Engine) RestoreDerived(ctx context.Context, c *store.Conn) error {
	return each(e.derived(), func(d derived) error {
		if built, err := c.Setting(d.setting); err != nil || built == d.layout && d.setting != searchSetting {
			return err
		}
		return e.rebuild(ctx, c, d)
	})
}

func (e *Engine) rebuild(ctx context.Context, c *store.Conn, d derived) error {
	if err := c.VoidStages(); err != nil {
		return err
	}
	if err := d.rebuild(e.newTx(ctx, c, Origin{})); err != nil {
		return err
	}
	return c.SetSetting(d.setting, d.layout)
}

func rebuildSearch(tx *Tx) error {
	if err := search.Clear(tx.SQL()); err != nil {
		return err
	}
	// In the order of the index's keys, which is the order that it takes them fastest in.
	resources := slices.Clone(tx.Engine.Schema.Resources)
	slices.Reverse(resources)
	return inEachWorkspace(tx, func(tx *Tx) error {
		return each(resources, func(resource *schema.Resource) error {
			x := indexer{tx.reader(resource.Name)}
			if !x.indexed() {
				return nil
			}
			return x.each(Condition{}, func(r record.Record) error {
				root := record.Clone(r) // so that the batch does not keep every tree in memory
				if err := x.loadChildren([]record.Record{root}); err != nil {
					return err
				}
				return x.reindex(root.RecordMeta().ID, false, root)
			})
		})
	})
}

// foldNames fills the columns that lists filter and sort by, for the names among some fields.
func foldNames(r record.Record, fields []*schema.Field) error {
	return each(fields, func(f *schema.Field) error {
		if !f.Folded {
			return nil
		}
		return record.Set(r, f.FoldedColumn(), sortValue(f, record.Get(r, f.Name)))
	})
}

func rebuildFoldedNames(tx *Tx) error {
	return each(tx.Engine.Schema.Resources, func(r *schema.Resource) error {
		return each(r.Record.Fields, func(f *schema.Field) error {
			if !f.Folded {
				return nil
			}
			var rows []struct {
				ID     int64 `gorm:"primaryKey"`
				Name   string
				Folded *string
			}
			columns := fmt.Sprintf("id, %q AS name, %q AS folded", f.Name, f.FoldedColumn())
			named := tx.SQL().ORM().Table(r.Table).Select(columns).Where(fmt.Sprintf("%q IS NOT NULL", f.Name))
			return named.FindInBatches(&rows, 1000, func(*gorm.DB, int) error {
				for _, row := range rows {
					if folded := naming.Fold(row.Name); row.Folded == nil || *row.Folded != folded {
						if err := tx.SQL().ORM().Table(r.Table).Where("id = ?", row.ID).Update(f.FoldedColumn(), folded).Error; err != nil {
							return err
						}
					}
				}
				return nil
			}).Error
		})
	})
}
