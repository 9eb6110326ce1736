package erase

import (
	"cmp"
	"maps"
	"slices"

	"gorm.io/gorm"

	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// idsPerQuery stays far below either database's limit on arguments.
const idsPerQuery = 500

// addRecords makes subjects of some records, and of all that belongs to them.
func (e *Erasure) addRecords(r *schema.Resource, ids []int64) error {
	ids = slices.DeleteFunc(ids, func(id int64) bool { return e.Covers(r.Name, id) })
	if len(ids) == 0 {
		return nil
	}
	if err := e.Tx.Caller.Require(true, r.Scopes...); err != nil {
		return err
	}
	slugs, err := e.liveSlugs(r, ids)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if id <= 0 { // to a filter, 0 would mean every record
			return notFound(r.Name, id)
		}
		s := &subject{kind: r.Name, id: id}
		if s.slug, s.live = slugs[id]; s.live {
			s.family = r.Scopes[0] // for a record that was written in bulk, and so has no entry to say
		}
		if err := cmp.Or(e.add(s), e.Tx.Ctx.Err()); err != nil {
			return err
		}
	}
	for _, ref := range r.Referrers {
		belonging, err := e.belonging(ref, ids)
		if err == nil {
			err = e.addRecords(ref.Source, belonging)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// belonging finds the records whose past goes with that of some targets of a reference: the records that a
// target owns, live or deleted, and its deleted raw rows. A live target keeps the raw rows that it is optional to.
func (e *Erasure) belonging(ref *schema.Ref, targets []int64) ([]int64, error) {
	if !ref.Owner && !ref.Source.Raw {
		return nil, nil
	}
	covered := e.CoversDeleted
	if ref.Owner || ref.Required {
		covered = e.Covers
	}
	// A record may have been deleted, brought back and moved, so only its last deletion counts.
	deletions, wasOurs := e.History(ref.Source.Name, 0), map[int64]bool{}
	deletions.Action = history.Delete
	for entry, err := range deletions.All(e.Tx.SQL()) {
		if err != nil {
			return nil, err
		}
		delete(wasOurs, entry.RecordID)
		if _, target := history.ValueOf(entry.Old, ref.Source.Record.Field(ref.IDField())); covered(ref.TargetName, target.Int()) {
			wasOurs[entry.RecordID] = true
		}
	}
	found, err := e.withoutLive(ref.Source, slices.Sorted(maps.Keys(wasOurs)))
	if err != nil || !ref.Owner {
		return found, err
	}
	for some := range slices.Chunk(targets, idsPerQuery) {
		var live []int64
		if err := e.table(ref.Source).Where(map[string]any{ref.IDField(): some}).Order("id").Pluck("id", &live).Error; err != nil {
			return nil, err
		}
		found = append(found, live...)
	}
	return found, nil
}

func (e *Erasure) table(r *schema.Resource) *gorm.DB {
	return e.Tx.SQL().ORM().Table(r.Table).Where("workspace_id = ?", e.Tx.WorkspaceID())
}

// liveSlugs has a key for each of the records that exists. The values are empty for a resource without slugs.
func (e *Erasure) liveSlugs(r *schema.Resource, ids []int64) (map[int64]string, error) {
	columns, slugs := []string{"id"}, map[int64]string{}
	if r.HasSlug {
		columns = append(columns, schema.Slug)
	}
	for some := range slices.Chunk(ids, idsPerQuery) {
		var rows []struct {
			ID   int64
			Slug string
		}
		if err := e.table(r).Select(columns).Where("id IN ?", some).Find(&rows).Error; err != nil {
			return nil, err
		}
		for _, row := range rows {
			slugs[row.ID] = row.Slug
		}
	}
	return slugs, nil
}

func (e *Erasure) withoutLive(r *schema.Resource, ids []int64) ([]int64, error) {
	slugs, err := e.liveSlugs(r, ids)
	return slices.DeleteFunc(ids, func(id int64) bool { _, live := slugs[id]; return live }), err
}
