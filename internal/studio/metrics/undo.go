package metrics

import (
	"bytes"
	"crypto/rand"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/engine/fault"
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

// undoPart is some of a batch's edits, in gob.
type undoPart struct {
	Batch string
	Part  int
	Edits []byte
}

func (undoPart) TableName() string { return "metric_undo" }

func readEdits(tx *operation.Tx, batch string, part int) (edits []edit, err error) {
	var stored undoPart
	if err := tx.SQL().ORM().Take(&stored, &undoPart{Batch: batch, Part: part}).Error; err != nil {
		return nil, err
	}
	err = gob.NewDecoder(bytes.NewReader(stored.Edits)).Decode(&edits)
	return edits, err
}

// record keeps edits, which are in the order of their sources, for a revert.
func (e *editor) record(all []edit) error {
	for source, edits := range runs(all, func(change edit) int64 { return change.Key.Source }) {
		at := slices.IndexFunc(e.journals, func(j *journal) bool { return j.source == source })
		if at < 0 {
			at, e.journals = len(e.journals), append(e.journals, &journal{source: source, batch: rand.Text(), days: measure.Period{From: measure.AllTime.To, To: 0}})
		}
		if err := e.journals[at].add(e.tx, edits); err != nil {
			return err
		}
	}
	return nil
}

func (j *journal) add(tx *operation.Tx, edits []edit) error {
	for _, change := range edits {
		j.days = measure.Period{From: min(j.days.From, change.Key.Day), To: max(j.days.To, change.Key.Day)}
		switch {
		case change.Old == nil:
			j.created++
		case change.New == nil:
			j.deleted++
		default:
			j.updated++
		}
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(edits); err != nil {
		return err
	}
	j.parts++
	return tx.SQL().Create(&undoPart{j.batch, j.parts, encoded.Bytes()})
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
	var parts []int
	if err := tx.SQL().ORM().Model(&undoPart{}).Where("batch = ?", entry.Undo).Order("part DESC").Pluck("part", &parts).Error; err != nil {
		return err
	}
	e := newEditor(tx)
	for _, part := range parts {
		edits, err := readEdits(tx, entry.Undo, part)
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
	for stream, edits := range runs(all, func(change edit) Stream { return change.Key.Stream }) {
		subject, err := e.tx.Records(stream.Subject.Kind()).Find(stream.Subject.ID, "")
		if err != nil {
			return err
		}
		stored, err := e.load(stream, record.Map(edits, func(change edit) measure.Day { return change.Key.Day }))
		if err != nil {
			return err
		}
		for i, change := range edits {
			var possible bool
			if edits[i], possible = change.opposite(stored[change.Key.Day]); !possible {
				return fault.New(fault.Conflict, fmt.Sprintf("The figures of the %s %s for %s have changed since.",
					stream.Subject.Kind(), e.tx.Engine.LinkTo(subject).Slug, change.Key.Day.Date()), "Revert the later change first.")
			}
			e.tx.Count(edits[i].effect())
		}
	}
	return e.apply(all)
}

// effect is how a revert's answer counts the edit.
func (e edit) effect() record.Effect {
	effect := record.Effect{Kind: kinds.Metric.String(), Action: history.Update, Count: 1}
	switch {
	case e.Old == nil:
		effect.Action = history.Create
	case e.New == nil:
		effect.Action = history.Delete
	default:
		changed := e.Old.Figures.differing(e.New.Figures)
		for m := range measures {
			if changed.has(m) {
				effect.Fields = append(effect.Fields, Measures[m])
			}
		}
		slices.Sort(effect.Fields)
	}
	return effect
}

// opposite is possible while the row still has what the edit gave it. Other measures may have changed,
// unless the row is to go.
func (e edit) opposite(current *state) (_ edit, possible bool) {
	undo := edit{Key: e.Key, Old: current}
	switch {
	case e.New == nil:
		undo.New = e.Old
		return undo, current == nil
	case current == nil:
		return undo, false
	case e.Old == nil:
		return undo, current.Figures == e.New.Figures
	}
	changed := e.Old.Figures.differing(e.New.Figures)
	undo.New = &state{Figures: current.Figures.with(e.Old.Figures, changed)}
	return undo, current.Figures.differing(e.New.Figures)&changed == 0
}
