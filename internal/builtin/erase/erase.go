// Package erase removes a record's past for good: a live record's earlier values, or all of a deleted one.
package erase

import (
	"cmp"
	"maps"
	"slices"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/builtin/lookup"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/search"
)

// Hook erases what a package keeps of records in tables of its own. It runs while history still has their values.
type Hook func(*Erasure) error

// Eraser implements ops.ErasureHandlers.
type Eraser struct{ Hooks []Hook }

// EraseRecord erases one record's past, with that of the records that belong to it.
func (er Eraser) EraseRecord(tx *operation.Tx, in ops.EraseRecordInput) (*model.Erased, error) {
	kind, err := lookup.KindInHistory(tx.Engine.Schema, in.Kind)
	if err != nil {
		return nil, err
	}
	e := newErasure(tx)
	if resource := tx.Engine.Schema.Resource(kind); resource != nil {
		err = e.addRecords(resource, []int64{in.ID})
	} else {
		err = e.addPerson(kind, in.ID)
	}
	if err != nil {
		return nil, err
	}
	e.asked = e.subjects[0]
	return e.carryOut(er.Hooks)
}

// EraseDeleted erases every record that was deleted before a time and has not come back.
func (er Eraser) EraseDeleted(tx *operation.Tx, before record.Time) (*model.Erased, error) {
	e := newErasure(tx)
	for _, resource := range tx.Engine.Schema.Resources {
		ids, err := history.DeletedBefore(tx.SQL(), tx.WorkspaceID(), resource.Name, before)
		if err == nil {
			ids, err = e.withoutLive(resource, ids)
		}
		if err == nil {
			err = e.addRecords(resource, ids)
		}
		if err != nil {
			return nil, err
		}
	}
	return e.carryOut(er.Hooks)
}

// Erasure is one erasure under way.
type Erasure struct {
	Tx *operation.Tx

	subjects []*subject
	byKind   map[string]map[int64]*subject
	// asked is the record that the caller named, if they named one.
	asked *subject
	// email is set when a person is erased.
	email string
	// lostNames has, by kind, the names that subjects once had in other records' lists of names.
	lostNames map[string]map[string][]period
	// entries counts those that have lost their values.
	entries int64
}

// subject is a record whose past is erased.
type subject struct {
	kind, family string
	id           int64
	live         bool
	// slug is a live record's present slug, which other records' entries may keep.
	slug string
}

func newErasure(tx *operation.Tx) *Erasure {
	return &Erasure{Tx: tx, byKind: map[string]map[int64]*subject{}, lostNames: map[string]map[string][]period{}}
}

// Covers reports whether a record's past is being erased.
func (e *Erasure) Covers(kind string, id int64) bool { return e.byKind[kind][id] != nil }

// CoversDeleted is Covers for a record that no longer exists.
func (e *Erasure) CoversDeleted(kind string, id int64) bool {
	return e.Covers(kind, id) && !e.byKind[kind][id].live
}

// CoversAnyDeleted reports whether CoversDeleted holds for any record of a kind.
func (e *Erasure) CoversAnyDeleted(kind string) bool {
	return slices.ContainsFunc(e.subjects, func(s *subject) bool { return s.kind == kind && !s.live })
}

// IDs lists the records of a kind whose past is being erased.
func (e *Erasure) IDs(kind string) []int64 { return slices.Sorted(maps.Keys(e.byKind[kind])) }

// History selects the entries of one record, or with the id 0 those of a whole kind.
func (e *Erasure) History(kind string, id int64) history.Filter {
	return history.Filter{WorkspaceID: e.Tx.WorkspaceID(), Kind: kind, RecordID: id}
}

// EraseEntry erases an entry that stands for many records, one of which is being erased.
func (e *Erasure) EraseEntry(entry history.Entry) error {
	count, err := history.EraseEntry(e.Tx.SQL(), entry)
	e.entries += count
	return err
}

func (e *Erasure) add(s *subject) error {
	last, err := e.History(s.kind, s.id).Last(e.Tx.SQL())
	if err != nil {
		return err
	}
	s.family = cmp.Or(last.Family, s.family)
	if e.byKind[s.kind] == nil {
		e.byKind[s.kind] = map[int64]*subject{}
	}
	e.subjects, e.byKind[s.kind][s.id] = append(e.subjects, s), s
	if s.family == "" {
		return notFound(s.kind, s.id)
	}
	return e.Tx.Caller.Require(true, s.family)
}

func notFound(kind string, id int64) error {
	return fault.New(fault.NotFound, lang.M("There is no %s with the id %d, now or in history.", naming.Words(kind), id),
		"Take the kind and the record's id from the list of changes.").At("$.id")
}

func (e *Erasure) carryOut(hooks []Hook) (*model.Erased, error) {
	for _, step := range append(slices.Clip(hooks), (*Erasure).eraseMentions) {
		if err := step(e); err != nil {
			return nil, err
		}
	}
	answer, err := e.eraseEntries()
	if err != nil || e.Tx.DryRun {
		return answer, err
	}
	if err := e.eraseAnswers(); err != nil {
		return nil, err
	}
	// Even when nothing was left to erase, so that a second call finishes one that failed at this point.
	e.Tx.AfterCommit(e.Tx.Engine.DB.Scrub)
	return answer, search.Purge(e.Tx.SQL())
}

// eraseEntries empties each subject's own entries, and adds one that says who did so.
func (e *Erasure) eraseEntries() (*model.Erased, error) {
	const mostNamed = 50
	answer := &model.Erased{Records: []*model.RecordLink{}}
	counts := make([]int64, len(e.subjects))
	for i, s := range e.subjects {
		var err error
		if counts[i], err = history.EraseRecord(e.Tx.SQL(), e.Tx.WorkspaceID(), s.kind, s.id); err != nil {
			return nil, err
		}
		e.entries += counts[i]
	}
	for i, s := range e.subjects {
		if counts[i] == 0 && (s != e.asked || e.entries == 0) {
			continue
		}
		if answer.RecordCount++; answer.RecordCount <= mostNamed {
			answer.Records = append(answer.Records, &model.RecordLink{Kind: s.kind, ID: s.id})
		}
		if err := e.Tx.Note(history.Entry{Kind: s.kind, Family: s.family, RecordID: s.id, Action: history.Erase}); err != nil {
			return nil, err
		}
	}
	answer.EntryCount = e.entries
	return answer, nil
}
