package transfer

import (
	"fmt"
	"strings"
	"time"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

const createdAt = "created_at"

// identity is which record a row says it is. Every database has a task 1, so an export gives the time of creation too.
type identity struct {
	id      int64
	created string
}

func (run *recordImport) takeIdentity(values wire.Members) (who identity, rest wire.Members, err error) {
	id, values := take(values, "id")
	created, values := take(values, createdAt)
	if id != nil {
		id, err = wire.Read(run.resource.Record.Field("id"), id)
	}
	who.id, _ = id.(int64)
	who.created, _ = created.(string)
	return who, values, err
}

func (who identity) instant() (time.Time, error) {
	return time.Parse(time.RFC3339, strings.Replace(who.created, " ", "T", 1))
}

// fits reports whether the record that has the row's id is the row's own.
func (who identity) fits(r record.Record) (bool, error) {
	if who.created == "" {
		return true, nil
	}
	sent, err := who.instant()
	if err != nil {
		return false, fault.Invalid("$."+createdAt, fault.Quote(who.created)+" is not a time as an export writes it, so the row may be about another database's record.",
			"Keep the column as it was exported. Delete it to match by id alone, or delete the id column to create new records.")
	}
	stored := r.Base().CreatedAt.Instant()
	return sent.Equal(stored) || sent.Equal(stored.Truncate(time.Second)), nil
}

// keepIdentity dates a copy like its original if it was given the same id, as in an empty database. Under
// another id it must not be: records made in one write share their time, and it would pass for its neighbour.
func (run *recordImport) keepIdentity(copied record.Record, who identity) (err error) {
	if sent, unread := who.instant(); unread == nil && copied.Base().ID == who.id && sent.Unix() > 0 && sent.Before(run.tx.Now) {
		_, err = run.tx.SQL().Exec(fmt.Sprintf("UPDATE %q SET created_at = ? WHERE id = ?", run.resource.Table), string(record.TimeOf(sent)), who.id)
	}
	return err
}
