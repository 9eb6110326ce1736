package metrics

import (
	"crypto/rand"
	"encoding/json"
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// batchAction is a batch's entry in its source's history. It shows counts, never figures.
const batchAction = "metrics-written"

// journal is what a batch did to one source's rows.
type journal struct {
	source                    int64
	batch                     string
	parts                     int
	days                      measure.Period
	created, updated, deleted int
}

func (e *editor) journalOf(source int64) *journal {
	at := slices.IndexFunc(e.journals, func(j *journal) bool { return j.source == source })
	if at < 0 {
		at, e.journals = len(e.journals), append(e.journals, &journal{source: source, batch: rand.Text(), days: measure.Period{From: measure.AllTime.To}})
	}
	return e.journals[at]
}

// record keeps edits, which are in the order of their sources, for a revert.
func (e *editor) record(all []edit) error {
	for source, edits := range runs(all, func(change edit) int64 { return change.key.Source }) {
		j := e.journalOf(source)
		if j.count(edits); e.undoesByShares {
			continue
		}
		j.parts++
		if err := writePart(e.tx, j.batch, j.parts, edits); err != nil {
			return err
		}
	}
	return nil
}

func (j *journal) count(edits []edit) {
	for _, change := range edits {
		j.days.From, j.days.To = min(j.days.From, change.key.Day), max(j.days.To, change.key.Day)
		switch {
		case change.old == nil:
			j.created++
		case change.now == nil:
			j.deleted++
		default:
			j.updated++
		}
	}
}

func (j *journal) note(tx *operation.Tx) error {
	source, err := kinds.Source.Find(tx, j.source, "")
	if err != nil {
		return err
	}
	shown, err := json.Marshal(record.Values{
		"created": j.created, "updated": j.updated, "deleted": j.deleted, "from": j.days.From.Date(), "to": j.days.To.Date(),
	})
	if err != nil {
		return err
	}
	return tx.Note(history.Entry{
		Kind: kinds.Source.String(), Family: Family(tx.Engine), RecordID: j.source, Title: tx.Engine.LinkTo(source).Title,
		Action: batchAction, New: string(shown), Undo: j.batch,
	})
}

// undoBatch is a batch itself, so it can be reverted in turn.
func undoBatch(tx *operation.Tx, entry history.Entry) error {
	if _, err := kinds.Source.Find(tx, entry.RecordID, ""); err != nil {
		return err
	}
	if _, ofShares := batchOfShares(entry.Undo); ofShares {
		return undoShares(tx, entry)
	}
	var numbers []int
	if err := tx.SQL().ORM().Model(&undoPart{}).Where("batch = ?", entry.Undo).Order("part DESC").Pluck("part", &numbers).Error; err != nil {
		return err
	}
	e := newEditor(tx)
	for _, number := range numbers {
		edits, err := readPart(tx, entry.Undo, number, everyStream)
		if err != nil {
			return err
		}
		if err := e.reverse(edits); err != nil {
			return err
		}
	}
	return e.finish()
}

// reverse turns edits into their opposites, in place, and applies them.
func (e *editor) reverse(all []edit) error {
	for stream, ofStream := range runs(all, func(change edit) Stream { return change.key.Stream }) {
		subject, err := e.tx.Records(stream.Subject.Kind()).Find(stream.Subject.ID, "")
		if err != nil {
			return err
		}
		stored, err := e.load(stream, record.Map(ofStream, func(change edit) measure.Day { return change.key.Day }))
		if err != nil {
			return err
		}
		for k, edits := range runs(ofStream, func(change edit) key { return change.key }) {
			if !reverseDay(edits, stored[k.Day]) {
				return changedSince(k, e.tx.Engine.LinkTo(subject).Slug)
			}
		}
	}
	// An edit of nothing but measures that the spec has lost has no opposite.
	all = slices.DeleteFunc(all, edit.changesNothing)
	for _, change := range all {
		change.report(e.tx)
	}
	return e.apply(all)
}

func reverseDay(edits []edit, stored dayRows) (possible bool) {
	after := slices.DeleteFunc(slices.Clone(stored), func(row state) bool {
		return slices.ContainsFunc(edits, func(change edit) bool { return change.currency() == row.currency })
	})
	for i, change := range edits {
		if edits[i], possible = change.opposite(stored.in(change.currency())); !possible {
			return false
		}
		if row := edits[i].now; row != nil {
			if after.alsoHave(row.values.has) != 0 {
				return false
			}
			after = append(after, *row)
		}
	}
	return true
}

// opposite is possible while the row still has what the edit gave it. Other measures may have changed,
// unless the row is to go, or would be left with none.
func (e edit) opposite(current *state) (_ edit, possible bool) {
	undo := edit{key: e.key, old: current}
	switch {
	case e.now == nil:
		undo.now = e.old
		return undo, current == nil
	case current == nil:
		return undo, false
	case e.old == nil:
		return undo, current.values == e.now.values
	}
	changed := e.old.values.differing(e.now.values)
	undo.now = &state{currency: current.currency, values: current.values.with(e.old.values, changed)}
	return undo, current.values.differing(e.now.values)&changed == 0 && (undo.now.values.has != 0 || e.old.values.has == 0)
}
