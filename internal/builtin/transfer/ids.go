package transfer

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/sheet"
)

// Every database, and many a spreadsheet, has a record 1. An export therefore gives each record's time of creation
// beside its id, and the two together say which record a row is about.
const (
	idField   = "id"
	createdAt = "created_at"
)

// identity is which record a row says it is.
type identity struct {
	id int64
	// created is zero when the row has no time.
	created time.Time
	// isExported is set when the time is written as an export writes it.
	isExported bool
}

func (f *File) identityOf(row sheet.Row) (who identity) {
	if number, err := f.table.Number(row.Cell(f.placeOf(idField)), sheet.Quantity{Whole: true}); err == nil {
		id, _ := strconv.ParseFloat(number, 64) // a spreadsheet may write 7 as 7.0
		if who.id = int64(id); float64(who.id) != id {
			who.id = 0
		}
	}
	cell := row.Cell(f.placeOf(createdAt))
	if created, err := time.Parse(time.RFC3339, strings.Replace(cell, " ", "T", 1)); err == nil {
		who.created, who.isExported = created, cell == string(record.TimeOf(created))
	}
	return who
}

// isOf reports whether the time is a record's own. A spreadsheet may have dropped the milliseconds.
func (who identity) isOf(r record.Record) bool {
	stored := r.RecordMeta().CreatedAt.Instant()
	return who.created.Equal(stored) || !who.isExported && who.created.Equal(stored.Truncate(time.Second))
}

// findBySlug gives nil when no record has it.
func (f *File) findBySlug(slug string) (found record.Record, err error) {
	all, err := f.Tx.Records(f.resource.Name).Select(operation.Where("t.slug = ?", slug), 1)
	if len(all) > 0 {
		found = all[0]
	}
	return found, err
}

// checkIDs refuses ids that may be another system's. A row's own id needs its time of creation. The ids of other
// records have none, so they need a row that shows the file to be this database's own export, unless they are ids of its rows.
func (f *File) checkIDs() error {
	own := f.placeOf(idField)
	links := slices.DeleteFunc(slices.Clone(f.columns), func(c column) bool { return c.Ref == "" || c.Type != schema.Int || c.index == own })
	if f.Options.MatchIDs || own < 0 && len(links) == 0 {
		return nil
	}
	var isOwnExport bool
	var unprovenLink error
	var toOwnKind []idCell
	exportedIDs := map[int64]bool{}
	err := f.table.Skim(func(row sheet.Row) error {
		for _, c := range links {
			id, err := strconv.ParseInt(row.Cell(c.index), 10, 64)
			switch {
			case sheet.IsMissing(row.Cell(c.index)):
			case c.Ref == f.resource.Name && err == nil:
				toOwnKind = append(toOwnKind, idCell{id, row.Number, c.index})
			case unprovenLink == nil:
				unprovenLink = f.foreignID(row.Number, c.index, row.Cell(c.index), lang.M("an export of this database"))
			}
		}
		who := f.identityOf(row)
		if who.id > 0 && who.isExported {
			exportedIDs[who.id] = true
		}
		if sheet.IsMissing(row.Cell(own)) || who.id > 0 && who.isExported && (isOwnExport || len(links) == 0) {
			return nil
		}
		stored, err := f.byID.Find(who.id)
		if stored != nil && who.isOf(stored) {
			isOwnExport = true
		} else if err == nil && (who.id <= 0 || !who.isExported) {
			err = f.foreignID(row.Number, own, row.Cell(own), lang.M("an export, which has %s beside each id", createdAt))
		}
		return err
	})
	if err != nil || isOwnExport {
		return err
	}
	for _, link := range toOwnKind {
		if f.exportedIDs = exportedIDs; !exportedIDs[link.id] {
			return f.foreignID(link.row, link.column, strconv.FormatInt(link.id, 10), lang.M("an export of this database"))
		}
	}
	return unprovenLink
}

type idCell struct {
	id          int64
	row, column int
}

func (f *File) foreignID(row, index int, id string, origin lang.Message) error {
	return f.table.Locate(row, index, fault.New(fault.ValidationFailed,
		lang.M("The id %s may be another system's: the row is not from %s.", fault.Quoted(id), origin),
		lang.M("If the column holds this workspace's ids, say so with %s. Otherwise %s.", f.Options.Spell("match_ids"), f.howToLeaveOut())))
}
