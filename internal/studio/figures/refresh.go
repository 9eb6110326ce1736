package figures

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// Outdated gathers the days whose rows have changed.
type Outdated map[measure.Subject]measure.Period

// Add marks some of a subject's days.
func (o Outdated) Add(s measure.Subject, p measure.Period) {
	if known, ok := o[s]; ok {
		p = hull(p, known)
	}
	o[s] = p
}

// Refresh makes the rollups of those days again from the rows.
func (o Outdated) Refresh(tx *operation.Tx) error { return refresh(tx, o, nil, nil) }

func refresh(tx *operation.Tx, outdated Outdated, added map[int64][]addedChunk, addedRows []shapedRows) error {
	if tx.DryRun {
		return nil
	}
	shards := map[int64]Outdated{}
	for number := range added {
		shards[number] = Outdated{}
	}
	rowsByShard := groupBy(addedRows, func(rows shapedRows) int64 { return shardOf(rows.track.subject) })
	for number := range rowsByShard {
		shards[number] = Outdated{}
	}
	for s, p := range outdated {
		if shards[shardOf(s)] == nil {
			shards[shardOf(s)] = Outdated{}
		}
		shards[shardOf(s)][s] = common(hull(daysOfBlock(blockOf(p.From)), daysOfBlock(blockOf(p.To))), measure.AllTime)
	}
	for _, number := range slices.Sorted(maps.Keys(shards)) {
		s := shard{tx: tx, number: number, outdated: shards[number], added: added[number], addedRows: rowsByShard[number], rollups: map[rollupKey]*rollupEdit{}}
		if err := s.refresh(); err != nil {
			return err
		}
	}
	return nil
}

func rebuild(tx *operation.Tx) error {
	for _, table := range []any{&rollup{}, &span{}} {
		if err := inWorkspace(tx).Delete(table).Error; err != nil {
			return err
		}
	}
	products, productErr := idsOf(tx, kinds.Product, operation.Condition{})
	apps, appErr := idsOf(tx, kinds.App, operation.Condition{})
	if err := cmp.Or(productErr, appErr); err != nil {
		return err
	}
	all := Outdated{}
	for _, s := range slices.Concat(record.Map(products, measure.Product), record.Map(apps, measure.App)) {
		all.Add(s, measure.AllTime)
	}
	return all.Refresh(tx)
}

// shard refreshes the rollups of some subjects that share them. Their outdated days are whole blocks.
type shard struct {
	tx        *operation.Tx
	number    int64
	outdated  Outdated
	added     []addedChunk
	addedRows []shapedRows
	rollups   map[rollupKey]*rollupEdit
}

type rollupKey struct {
	measure string
	block   int64
}

type rollupEdit struct {
	stored   []byte
	contents map[trackKey][]byte
}

func (s *shard) edit(key rollupKey) *rollupEdit {
	if s.rollups[key] == nil {
		s.rollups[key] = &rollupEdit{contents: map[trackKey][]byte{}}
	}
	return s.rollups[key]
}

func (s *shard) refresh() error {
	if err := s.loadWithoutOutdated(); err != nil {
		return err
	}
	s.add(slices.DeleteFunc(s.added, func(c addedChunk) bool { return s.isOutdated(c.track.subject, c.block) }))
	for _, rows := range s.addedRows {
		if p, isOutdated := s.outdated[rows.track.subject]; isOutdated {
			rows.days = rows.days.minus(days{p})
		}
		s.addRows(rows)
	}
	var found rowDays
	for subject, p := range s.outdated {
		drafts, err := readDrafts(s.tx, subject, p, &found)
		if err != nil {
			return err
		}
		chunks := make([]addedChunk, 0, len(drafts))
		for key, d := range drafts {
			chunks = append(chunks, addedChunk{key, d.encode()})
		}
		s.add(chunks)
	}
	for _, rows := range found.all() {
		s.addRows(rows)
	}
	for key, edit := range s.rollups {
		if err := s.save(key, edit); err != nil {
			return err
		}
	}
	return stampShard(s.tx, s.number)
}

func (s *shard) isOutdated(subject measure.Subject, block int64) bool {
	p, found := s.outdated[subject]
	return found && p.Contains(daysOfBlock(block).From)
}

func (s *shard) loadWithoutOutdated() error {
	var all []period
	for _, p := range s.outdated {
		all = append(all, p)
	}
	for _, c := range s.added {
		all = append(all, daysOfBlock(c.block))
	}
	for _, rows := range s.addedRows { // which may have no figures
		all = append(all, rows.days.span())
	}
	reach := daysOf(all).span()
	// A union, since an OR would keep the databases from narrowing their index by block.
	const ofShard = "SELECT measure, block, entries FROM metric_rollups WHERE workspace_id = ? AND shard = ? AND block BETWEEN ? AND ?"
	args := []any{s.tx.WorkspaceID(), s.number, indexBlock, indexBlock, s.tx.WorkspaceID(), s.number, blockOf(reach.From), blockOf(reach.To)}
	return s.tx.SQL().Each(ofShard+" UNION ALL "+ofShard, args, func(rows *store.Rows) error {
		var key rollupKey
		var stored []byte
		if err := rows.Scan(&key.measure, &key.block, &stored); err != nil {
			return err
		}
		edit := s.edit(key)
		edit.stored = stored
		for track, content := range decodeEntries(stored) {
			if p, isOutdated := s.outdated[track.subject]; isOutdated && key.block == indexBlock {
				content = decodeDays(content).minus(days{p}).encode()
			} else if s.isOutdated(track.subject, key.block) {
				continue
			}
			if len(content) > 0 {
				edit.contents[track] = content
			}
		}
		return nil
	})
}

// add lays chunks over those that the rollups have, and puts their days in the index.
func (s *shard) add(chunks []addedChunk) {
	type measuredTrack struct {
		measure measure.Measure
		track   trackKey
	}
	added := map[measuredTrack][]period{}
	for _, c := range chunks {
		contents := s.edit(rollupKey{c.measure.String(), c.block}).contents
		contents[c.track] = overlaid(contents[c.track], c.encoded)
		present := decodeChunk(c.block, c.encoded).days()
		of := measuredTrack{c.measure, c.track}
		added[of] = append(added[of], present...)
		if of.track.currency != noCurrency {
			of.track.currency = noCurrency
			added[of] = append(added[of], present...)
		}
	}
	for of, runs := range added {
		index := s.edit(rollupKey{of.measure.String(), indexBlock}).contents
		index[of.track] = decodeDays(index[of.track]).union(daysOf(runs)).encode()
	}
}

func (s *shard) save(key rollupKey, edit *rollupEdit) (err error) {
	row := &rollup{s.tx.WorkspaceID(), key.measure, key.block, s.number, encodeEntries(edit.contents)}
	this := inWorkspace(s.tx).Where("measure = ? AND block = ? AND shard = ?", key.measure, key.block, s.number)
	switch {
	case bytes.Equal(row.Entries, edit.stored):
		return nil
	case edit.stored == nil:
		err = s.tx.SQL().Create(row)
	case row.Entries == nil:
		err = this.Delete(&rollup{}).Error
	default:
		err = this.Model(&rollup{}).Update("entries", row.Entries).Error
	}
	if err != nil || key.block != indexBlock {
		return err
	}
	return s.saveSpans(key.measure, spansOf(edit.stored), spansOf(row.Entries))
}

// spansOf gives each source's first and last day in an index.
func spansOf(index []byte) map[int64]period {
	spans := map[int64]period{}
	for track, content := range decodeEntries(index) {
		if track.currency != noCurrency {
			continue
		}
		p := decodeDays(content).span()
		if known, ok := spans[track.source]; ok {
			p = hull(p, known)
		}
		spans[track.source] = p
	}
	return spans
}

func (s *shard) saveSpans(name string, old, now map[int64]period) error {
	for source, p := range old {
		if same, kept := now[source]; kept && same == p {
			delete(now, source)
		} else if err := inWorkspace(s.tx).Delete(&span{}, "measure = ? AND source_id = ? AND shard = ?", name, source, s.number).Error; err != nil {
			return err
		}
	}
	for source, p := range now {
		if err := s.tx.SQL().Create(&span{s.tx.WorkspaceID(), name, source, s.number, p.From, p.To}); err != nil {
			return err
		}
	}
	return nil
}
