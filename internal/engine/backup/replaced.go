package backup

import (
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"gorm.io/gorm"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// Replaced is what a restore remembers of the data that it replaces, to compare the backup's rows with once they are loaded.
// It is kept in temporary tables, since it need not fit in memory.
type Replaced struct {
	*store.Conn
	remembered map[string]rememberedTable
	// lastChangeID is the highest id that history gave out, and latest the newest entry that it still held.
	lastChangeID int64
	latest       change
	versionFloor int64
}

type rememberedTable struct {
	columns []string
	lastID  int64
}

type change struct {
	ID        int64
	CreatedAt record.Time
}

const historyTable = "changes"

// NoteReplaced starts to remember the data in a transaction. Call Forget before the transaction ends.
func NoteReplaced(c *store.Conn) (*Replaced, error) {
	r := &Replaced{Conn: c, remembered: map[string]rememberedTable{}}
	history, err := describe(c, historyTable)
	if err != nil {
		return nil, err
	}
	r.lastChangeID = history.LastID
	if r.versionFloor, err = c.VersionFloor(); err != nil {
		return nil, err
	}
	return r, c.ORM().Table(historyTable).Select("id", "created_at").Order("id DESC").Limit(1).Find(&r.latest).Error
}

func copyOf(table string) string { return quote("replaced_" + table) }

// Remember keeps some columns of a table's rows. The first column must identify a row.
func (r *Replaced) Remember(table string, columns ...string) error {
	described, err := describe(r.Conn, table)
	if err != nil {
		return err
	}
	r.remembered[table] = rememberedTable{columns, described.LastID}
	return execAll(r.Conn,
		fmt.Sprintf("CREATE TEMP TABLE %s AS SELECT %s FROM %s", copyOf(table), quoteAll(columns), quote(table)),
		fmt.Sprintf("CREATE INDEX %s ON %s (%s)", copyOf(table+"_key"), copyOf(table), quote(columns[0])))
}

// Differing selects the rows of a remembered table that the replaced data lacked, or had with other values.
func (r *Replaced) Differing(table string) *gorm.DB {
	var same []string
	for at, column := range r.remembered[table].columns {
		comparison := "IS NOT DISTINCT FROM"
		if at == 0 {
			comparison = "=" // which PostgreSQL can look up
		}
		same = append(same, fmt.Sprintf("replaced.%s %s %s.%[1]s", quote(column), comparison, quote(table)))
	}
	return r.ORM().Table(table).Where("NOT EXISTS (SELECT 1 FROM " + copyOf(table) + " replaced WHERE " + strings.Join(same, " AND ") + ")")
}

// BackupIsAhead reports whether the loaded history goes on from where the replaced one stopped,
// as when a standby copy is brought up to date. The backup then knows all that the replaced data did.
func (r *Replaced) BackupIsAhead() (ahead bool, err error) {
	err = r.Row("SELECT EXISTS (SELECT 1 FROM changes WHERE id > ?) FROM changes WHERE id = ? AND created_at = ?",
		r.lastChangeID, r.latest.ID, string(r.latest.CreatedAt)).Scan(&ahead)
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return ahead, err
}

// RememberVersions prepares the tables of records for RaiseVersions.
func (r *Replaced) RememberVersions(tables []string) error {
	for _, table := range tables {
		if err := r.Remember(table, "id", "version", "updated_at"); err != nil {
			return err
		}
	}
	return nil
}

// RaiseVersions gives each record that the restore changed a version which no record has had, so that no earlier read passes for a current one.
func (r *Replaced) RaiseVersions(tables []string) error {
	loadedFloor, err := r.VersionFloor()
	if err != nil {
		return err
	}
	history, err := describe(r.Conn, historyTable)
	if err != nil {
		return err
	}
	// A version starts at 1 or at the floor, and each step up makes an entry in history. So this is above them all, deleted records' included.
	floor := max(r.versionFloor, loadedFloor, 1) + history.LastID + 1
	for _, table := range tables {
		if err := r.Differing(table).Where("id <= ?", r.remembered[table].lastID).Update("version", floor).Error; err != nil {
			return err
		}
	}
	return r.SetVersionFloor(floor)
}

// Forget drops the temporary tables.
func (r *Replaced) Forget() error {
	for table := range r.remembered {
		if _, err := r.Exec("DROP TABLE " + copyOf(table)); err != nil {
			return err
		}
	}
	return nil
}
