package figures

import (
	"slices"

	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// Up to so many shards, reading all measures of a block takes PostgreSQL less time than a round trip for each.
const fewShards = 8

// rollupsOf gives the entries of a measure's block in some shards or, given nil, in all.
func (r *Reader) rollupsOf(m measure.Measure, block int64, shards []int64) [][]byte {
	c := r.tx.SQL()
	const ofMeasure = "SELECT entries FROM metric_rollups WHERE workspace_id = ? AND measure = ? AND block = ?"
	query, args := ofMeasure, []any{r.tx.WorkspaceID(), m.String(), block}
	switch {
	case shards == nil:
	case len(shards) == 0:
		return nil
	case c.Dialect == store.Postgres && len(shards) <= fewShards && slices.Equal(shards, r.members().shards):
		return r.wholeBlock(block)[m.String()]
	default:
		among, arg := c.In("shard", shards)
		query, args = query+" AND "+among, append(args, arg)
	}
	found, err := store.Column[[]byte](c, query, args...)
	if r.keep(err); err != nil {
		return nil
	}
	return found
}

// wholeBlock gives the selection's entries of a block by measure.
func (r *Reader) wholeBlock(block int64) map[string][][]byte {
	if r.blocks[block] != nil {
		return r.blocks[block]
	}
	byMeasure := map[string][][]byte{}
	among, shards := r.tx.SQL().InFew("shard", r.members().shards)
	query := "SELECT measure, entries FROM metric_rollups WHERE workspace_id = ? AND block = ? AND " + among
	r.keep(r.tx.SQL().Each(query, []any{r.tx.WorkspaceID(), block, shards}, func(rows *store.Rows) error {
		var name string
		var entries []byte
		err := rows.Scan(&name, &entries)
		byMeasure[name] = append(byMeasure[name], entries)
		return err
	}))
	if r.blocks == nil {
		r.blocks = map[int64]map[string][][]byte{}
	}
	r.blocks[block] = byMeasure
	return byMeasure
}
