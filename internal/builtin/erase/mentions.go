package erase

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// erasedName stands in other records' entries where an erased slug or name was. Reverting goes by ids, so those entries still revert.
const erasedName = "[erased]"

// period is when a record had a name, by the ids of two entries. At other times the name may have been another's.
type period struct{ since, until int64 }

// eraseMentions takes the subjects' former slugs and names out of the entries of the records that linked to them.
func (e *Erasure) eraseMentions() error {
	for _, r := range e.Tx.Engine.Schema.Resources {
		for _, ref := range r.Refs {
			var err error
			switch {
			case len(e.byKind[ref.TargetName]) == 0:
			case e.Tx.DryRun: // these mentions are not counted, and finding them reads other records' history
			case ref.JoinTable != "":
				err = e.eraseNames(ref)
			case ref.Target.HasSlug:
				err = e.eraseSlugs(ref)
			}
			if err != nil {
				return err
			}
		}
	}
	return e.eraseEmail()
}

func (e *Erasure) eraseSlugs(ref *schema.Ref) error {
	f, entries := ref.Source.Record.Field(ref.IDField()), e.History(ref.Source.Name, 0)
	if ids := e.IDs(ref.TargetName); len(ids) == 1 {
		entries.Holding = `_id":` + strconv.FormatInt(ids[0], 10) // spares reading most entries
	}
	return e.rewrite(entries, func(_ history.Entry, values string) string {
		idKey, id := history.ValueOf(values, f)
		slugKey := strings.TrimSuffix(idKey, "_id") + "_slug"
		if target := e.byKind[ref.TargetName][id.Int()]; target != nil && gjson.Get(values, slugKey).Str != target.slug {
			return history.WithValue(values, slugKey, strconv.Quote(erasedName))
		}
		return values
	})
}

func (e *Erasure) eraseNames(ref *schema.Ref) error {
	former, err := e.formerNames(ref.Target)
	if err != nil || len(former) == 0 {
		return err
	}
	f, entries := ref.Source.Record.Field(ref.Name), e.History(ref.Source.Name, 0)
	entries.Holding = `":["`
	return e.rewrite(entries, func(entry history.Entry, values string) string {
		key, list := history.ValueOf(values, f)
		names := record.Map(list.Array(), gjson.Result.String)
		for i, name := range names {
			if slices.ContainsFunc(former[name], func(held period) bool { return held.since <= entry.ID && entry.ID <= held.until }) {
				names[i] = erasedName
			}
		}
		if !slices.Contains(names, erasedName) {
			return values
		}
		encoded, _ := json.Marshal(names) // texts always encode
		return history.WithValue(values, key, string(encoded))
	})
}

// formerNames finds the names that the subjects of a kind have lost, by renaming or deletion, and when they had them.
func (e *Erasure) formerNames(r *schema.Resource) (map[string][]period, error) {
	former := map[string][]period{}
	for id := range e.byKind[r.Name] {
		var since int64
		for entry, err := range e.History(r.Name, id).All(e.Tx.SQL()) {
			if err != nil {
				return nil, err
			}
			if _, name := history.ValueOf(entry.Old, r.Record.Field(r.TitleField)); name.Exists() {
				former[name.Str], since = append(former[name.Str], period{since, entry.ID}), entry.ID
			} else if since == 0 || entry.Action == history.Create && !entry.Erased {
				since = entry.ID
			}
		}
	}
	e.lostNames[r.Name] = former
	return former, nil
}

// rewrite passes the old and the new values of some entries through an edit, and stores those that it changes.
func (e *Erasure) rewrite(entries history.Filter, edit func(entry history.Entry, values string) string) error {
	for entry, err := range entries.All(e.Tx.SQL()) {
		if err != nil {
			return err
		}
		if old, now := edit(entry, entry.Old), edit(entry, entry.New); old != entry.Old || now != entry.New {
			entry.Old, entry.New = old, now
			err = history.Rewrite(e.Tx.SQL(), entry)
		}
		if err := cmp.Or(err, e.Tx.Ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}
