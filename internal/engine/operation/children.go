package operation

import (
	"fmt"
	"maps"
	"slices"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// A tree is a record, its root, with its ordered children and theirs. It has one version to guard a
// save, and one search entry.

type recordKey struct {
	t  *table
	id int64
}

// treeChanges is what finish has left to do for the trees that a transaction touched.
type treeChanges struct {
	// lists holds the child table and the parent's id of each list that may need numbering again.
	lists []recordKey
	roots []recordKey
	// written holds the roots that already have a new version.
	written map[recordKey]bool
}

// treeSave is one save of a tree. Children left out of a list are deleted only at its end, because they
// may turn up in another list.
type treeSave struct {
	root      recordKey
	claimed   map[recordKey]bool
	leftovers []recordKey
}

func (tx *Tx) loadChildren(t *table, parents []record.Record) error {
	for _, ref := range t.Children {
		childTable := tx.Engine.table(ref.Source.Name)
		condition, ids := tx.SQL().In(column(ref.IDField()), record.IDs(parents))
		children, err := tx.load(childTable, childTable.whole, condition+" ORDER BY t.position, t.id", ids)
		if err != nil {
			return err
		}
		if err := tx.loadChildren(childTable, children); err != nil {
			return err
		}
		byParent := map[int64][]record.Record{}
		for _, child := range children {
			id := record.Int(child, ref.IDField())
			byParent[id] = append(byParent[id], child)
		}
		for _, parent := range parents {
			record.SetChildren(parent, ref.ChildList, byParent[parent.Base().ID])
		}
	}
	return nil
}

func (tx *Tx) childrenOf(t *table, parentID int64) ([]record.Record, error) {
	return tx.load(t, t.whole, column(t.Parent.IDField())+" = ? ORDER BY t.position, t.id", parentID)
}

func (tx *Tx) rootOf(t *table, r record.Record) (recordKey, error) {
	for t.Parent != nil {
		parentID := record.Int(r, t.Parent.IDField())
		if t = tx.Engine.table(t.Parent.TargetName); t.Parent == nil {
			return recordKey{t, parentID}, nil
		}
		var err error
		if r, err = tx.Find(t.Name, parentID, ""); err != nil {
			return recordKey{}, err
		}
	}
	return recordKey{t, r.Base().ID}, nil
}

// saveChildren applies the child lists among a draft's arguments.
func (tx *Tx) saveChildren(t *table, d Draft, save *treeSave) (err error) {
	outermost := save == nil
	for _, ref := range t.Children {
		if !d.Args.Has(ref.ChildList) {
			continue
		}
		if save == nil {
			save = &treeSave{claimed: map[recordKey]bool{}}
			if save.root, err = tx.rootOf(t, d.New); err != nil {
				return err
			}
		}
		if err := tx.saveList(tx.Engine.table(ref.Source.Name), d, save); err != nil {
			return err
		}
	}
	if save == nil || !outermost {
		return nil
	}
	for _, key := range save.leftovers {
		leftover, err := tx.target(key.t, key.id)
		if err == nil && leftover != nil && !save.claimed[key] {
			err = tx.Delete(leftover)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) saveList(t *table, parent Draft, save *treeSave) error {
	parentID := parent.New.Base().ID
	existing, err := tx.childrenOf(t, parentID)
	if err != nil {
		return err
	}
	for _, id := range record.IDs(existing) {
		save.leftovers = append(save.leftovers, recordKey{t, id})
	}
	var problems fault.List
	for i, item := range wire.Items[*wire.Object](parent.Args, t.Parent.ChildList) {
		item = item.With(t.Parent.IDField(), parentID).With(schema.Position, int64(i+1))
		if err := gather(&problems, tx.saveChild(t, item, save)); err != nil {
			return err
		}
	}
	return problems.Err()
}

func (tx *Tx) saveChild(t *table, item *wire.Object, save *treeSave) error {
	if !item.Has("id") {
		_, err := tx.create(t, item, save)
		return err
	}
	key := recordKey{t, wire.Value[int64](item, "id")}
	if save.claimed[key] {
		return fault.Invalid(item.Path("id"), fmt.Sprintf("The %s %d is listed twice.", t.Label(), key.id), "List it once; leave id out to make a copy.")
	}
	save.claimed[key] = true
	old, err := tx.target(t, key.id)
	var root recordKey
	if err == nil && old != nil {
		root, err = tx.rootOf(t, old)
	}
	if err != nil {
		return err
	}
	if root != save.root {
		return fault.New(fault.NotFound, fmt.Sprintf("This %s has no %s with the id %d.", save.root.t.Label(), t.Label(), key.id),
			"Use an id that reading it gave, or leave id out to create a new one.").At(item.Path("id"))
	}
	_, err = tx.update(t, old, item, save)
	return err
}

// place gives a child its position, last by default, and moves its siblings to make room.
func (tx *Tx) place(t *table, d Draft) error {
	parentID := record.Int(d.New, t.Parent.IDField())
	if d.Old != nil && !d.Args.Has(schema.Position) && parentID == record.Int(d.Old, t.Parent.IDField()) {
		return nil
	}
	siblings, err := tx.childrenOf(t, parentID)
	if err != nil {
		return err
	}
	siblings = slices.DeleteFunc(siblings, func(r record.Record) bool { return r.Base().ID == d.New.Base().ID })
	position := int64(len(siblings) + 1)
	if d.Args.Has(schema.Position) {
		position = min(position, wire.Value[int64](d.Args, schema.Position))
	}
	if err := tx.number(t, slices.Insert(siblings, int(position-1), nil)); err != nil {
		return err
	}
	return record.Set(d.New, schema.Position, position)
}

// number stores each child's place in the list. A nil entry keeps a place free.
func (tx *Tx) number(t *table, children []record.Record) error {
	for i, child := range children {
		if child == nil {
			continue
		}
		moved := record.Clone(child)
		if err := record.Set(moved, schema.Position, int64(i+1)); err != nil {
			return err
		}
		if err := tx.persist(t, child, moved, sideEffect); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) noteTreeChange(t *table, states ...record.Record) error {
	if tx.trees.written == nil {
		tx.trees.written = map[recordKey]bool{}
	}
	for _, r := range states {
		if r == nil {
			continue
		}
		root, err := tx.rootOf(t, r)
		if err != nil {
			return err
		}
		if _, known := tx.trees.written[root]; !known {
			tx.trees.roots = append(tx.trees.roots, root)
		}
		tx.trees.written[root] = tx.trees.written[root] || t.Parent == nil
		if t.Parent != nil {
			tx.trees.lists = append(tx.trees.lists, recordKey{t, record.Int(r, t.Parent.IDField())})
		}
	}
	return nil
}

// finish closes the gaps in child lists, and gives each touched tree a new version and search entry.
func (tx *Tx) finish() error {
	if len(tx.trees.roots) == 0 {
		return nil
	}
	numbered := map[recordKey]bool{}
	for _, list := range tx.trees.lists {
		if numbered[list] {
			continue
		}
		numbered[list] = true
		children, err := tx.childrenOf(list.t, list.id)
		if err == nil {
			err = tx.number(list.t, children)
		}
		if err != nil {
			return err
		}
	}
	roots, written := tx.trees.roots, maps.Clone(tx.trees.written)
	tx.trees = treeChanges{}
	for _, root := range roots {
		if err := tx.finishTree(root, written[root]); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) finishTree(key recordKey, hasNewVersion bool) error {
	root, err := tx.loadOne(key.t, "t.id = ?", key.id)
	if err != nil {
		return err
	}
	if root != nil && !hasNewVersion {
		root.Base().Version, root.Base().UpdatedAt = root.Base().Version+1, record.TimeOf(tx.Now)
		if err := tx.updateRow(root, nil); err != nil {
			return err
		}
		tx.forget(key.t, history.Update)
		entry := history.Entry{Kind: key.t.Name, Family: key.t.familyOf(root), RecordID: key.id, Title: tx.Engine.LinkTo(root).Title, Action: history.ChildrenChanged}
		if err := tx.Note(entry); err != nil {
			return err
		}
	}
	return tx.reindex(key.t, key.id, true, root)
}
