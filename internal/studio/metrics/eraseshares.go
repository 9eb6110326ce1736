package metrics

import (
	"maps"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/builtin/erase"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

type sourceDay struct {
	source int64
	day    measure.Day
}

// eraseShares leaves, of each day that has an erased source's, app's or row's past, only the shares that today's rows rest on.
// It gives the batches that had such a day, which can no longer be reverted.
func eraseShares(e *erase.Erasure, rows traces) (batches map[string]bool, err error) {
	batches = map[string]bool{}
	if len(rows.heldUntil)+len(e.IDs(kinds.Source.String())) == 0 && !e.CoversAnyDeleted(kinds.App.String()) {
		return batches, nil
	}
	var days []struct{ SourceID, Day int64 }
	err = e.Tx.SQL().ORM().Model(&shareRow{}).Where("workspace_id = ?", e.Tx.WorkspaceID()).Distinct("source_id", "day").Find(&days).Error
	if err != nil {
		return nil, err
	}
	for _, d := range days {
		if err := eraseDay(e, rows, sourceDay{d.SourceID, measure.Day(d.Day)}, batches); err != nil {
			return nil, err
		}
	}
	return batches, nil
}

func eraseDay(e *erase.Erasure, rows traces, at sourceDay, batches map[string]bool) error {
	l := newLedger(e.Tx, at.source)
	ofSource := e.Covers(kinds.Source.String(), at.source)
	isErased := func(f Figure) bool {
		_, hadRow := rows.heldUntil[l.key(f.App, at.day)]
		return ofSource || hadRow || e.CoversDeleted(kinds.App.String(), f.App)
	}
	var stored []shareRow
	if err := sharesOf(e.Tx, at.source).Where("day = ?", int64(at.day)).Order("id").Find(&stored).Error; err != nil {
		return err
	}
	state, touched := replay(), ofSource
	for _, row := range stored {
		share, err := row.share()
		if err != nil {
			return err
		}
		if touched = touched || slices.ContainsFunc(share.Figures, isErased); !row.Withdrawn {
			state.take(share)
		}
	}
	if !touched {
		return nil
	}
	for _, row := range stored {
		batches[row.Batch] = true
	}
	err := sharesOf(e.Tx, at.source).Where("day = ?", int64(at.day)).Delete(&shareRow{}).Error
	if err != nil || e.CoversDeleted(kinds.Source.String(), at.source) {
		return err
	}
	return l.keepPresent(at.day, state, isErased)
}

// keepPresent writes a day's shares anew, without those of the erased figures that no row holds any more.
func (l *ledger) keepPresent(day measure.Day, state *reportedDay, isErased func(Figure) bool) error {
	maps.DeleteFunc(state.listed[byHand], func(_ cell, figures []Figure) bool { return isErased(figures[0]) })
	shares, reported := state.shares(day), state.cells()
	if err := l.loadRows([]measure.Day{day}, map[measure.Day][]Share{day: shares}); err != nil {
		return err
	}
	for _, share := range shares {
		share.Figures = slices.DeleteFunc(slices.Clone(share.Figures), func(f Figure) bool {
			isOutranked := share.Rule == StandIn && state.answersFor(f.cell())
			return isErased(f) && (isOutranked || !slices.Equal(l.held(day, f.cell()), reported[f.cell()]))
		})
		if err := writeShare(l.tx, l.source, "", share); err != nil {
			return err
		}
	}
	return nil
}

// batchOfShares is the batch that an entry of history withdraws or brings back, if it does either.
func batchOfShares(undo string) (batch string, found bool) {
	if batch, found = strings.CutPrefix(undo, withdrawShares); found {
		return batch, true
	}
	return strings.CutPrefix(undo, reinstateShares)
}
