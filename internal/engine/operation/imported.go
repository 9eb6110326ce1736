package operation

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// OutsideAuthor names the author of a record that came from another system, so that it cannot pass for a member's.
func OutsideAuthor(name, system string) string { return fmt.Sprintf("%s (in %s)", name, system) }

// outsideAuthor matches no email, and only members write.
var outsideAuthor = regexp.MustCompile(` \(in \w+\)$`)

func isOutsideAuthor(author string) bool { return outsideAuthor.MatchString(author) }

// ChangeID is the id that the transaction has in history, or 0 while it has changed nothing.
// A long write takes its lock to get one.
func (tx *Tx) ChangeID() int64 {
	_ = tx.land() // the write reports a failure
	return tx.changeID
}

// InsertForChange inserts rows of a rule's own table, each with ChangeID in its column change_id. The write must not read them,
// and may do this once for a table. Unlike ChangeID, it does not make a long write take its lock.
func (tx *Tx) InsertForChange(table string, columns []string, count int, row func(i int) []any) error {
	if count == 0 || tx.DryRun {
		return nil
	}
	addAll := func(to *store.Bulk) error {
		for i := range count {
			if err := to.Add(row(i)); err != nil {
				return err
			}
		}
		return to.Flush()
	}
	if tx.staged() == nil || !tx.changed {
		return addAll(tx.conn.Bulk(table, append(slices.Clip(columns), "change_id"), tx.ChangeID()))
	}
	waiting, err := tx.conn.Stage().SetAside(table, columns)
	if err != nil {
		return err
	}
	if err := addAll(waiting.Bulk); err != nil {
		return err
	}
	return tx.WhenLocked(func(*store.Conn) error { return waiting.Store([]string{"change_id"}, tx.changeID) })
}

func (tx *Tx) isPast(at time.Time) bool { return at.Unix() > 0 && at.Before(tx.Now) }

// CreateDated is CreateFrom for a record that was first made elsewhere, at a time. It disregards a time that cannot be that.
func (r Resource[M]) CreateDated(tx *Tx, args *wire.Object, at time.Time) (M, error) {
	w := writer{tx.Records(string(r)).reader}
	blank := w.newRecord()
	if tx.isPast(at) {
		blank.RecordMeta().CreatedAt = record.TimeOf(at)
	}
	d, err := w.createFrom(blank, args, nil)
	return one[M](d.New, err)
}

// Backdate does for a record that was just created what CreateDated would have, at the cost of a second write.
func (rs Records) Backdate(created record.Record, at time.Time) error {
	if !rs.reader.tx.isPast(at) {
		return nil
	}
	meta := created.RecordMeta()
	meta.CreatedAt = record.TimeOf(at)
	return rs.reader.tx.SQL().UpdateChecked(rs.reader.Table, created, meta.ID, "created_at")
}
