package figures

import (
	"database/sql"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
)

// blockDays is how many days share a stored row. It is part of the stored format.
const blockDays = 32

func (d day) block() int64 { return int64(d / blockDays) }

// appendDay adds to a block: the day's place, the size of what follows, and each measure's rows and sum.
func appendDay(block []byte, d day, cells dayCells) []byte {
	if cells == (dayCells{}) {
		return block
	}
	block = append(block, byte(d%blockDays), 0)
	start := len(block)
	for _, c := range cells {
		if block = binary.AppendUvarint(block, uint64(c.rows)); c.rows > 0 {
			block = binary.AppendVarint(block, c.sum)
		}
	}
	block[start-1] = byte(len(block) - start)
	return block
}

func (cells *dayCells) decode(encoded []byte) {
	for m := range cells {
		rows, size := binary.Uvarint(encoded)
		cells[m], encoded = cell{rows: int64(rows)}, encoded[size:]
		if rows > 0 {
			cells[m].sum, size = binary.Varint(encoded)
			encoded = encoded[size:]
		}
	}
}

// selection is some products and apps.
type selection struct {
	allProducts    bool
	products, apps []int64
}

// visitor takes a subject's days. The cells are valid only during the call.
type visitor func(day, *dayCells)

// read passes on the days of a period that have a figure, in no fixed order. It may ask for a subject's
// visitor more than once.
func (s selection) read(tx *operation.Tx, p period, visitorOf func(Subject) visitor) error {
	if s.allProducts || len(s.products) > 0 {
		if err := readRollups(tx, Subject{}, s.products, p, visitorOf); err != nil {
			return err
		}
	}
	if len(s.apps) == 0 {
		return nil
	}
	return readRollups(tx, Subject{IsApp: true}, s.apps, p, visitorOf)
}

// readRollups reads the subjects of one kind that have the ids, or all of them when there are no ids.
func readRollups(tx *operation.Tx, subject Subject, ids []int64, p period, visitorOf func(Subject) visitor) error {
	var cells dayCells
	return readBlocks(tx, subject.rollupKind(), ids, p, func(id int64, start day, encoded []byte) {
		subject.ID = id
		cells.visitDays(encoded, start, p, visitorOf(subject))
	})
}

// visitDays decodes each of a block's days that lie in the period into the cells.
func (cells *dayCells) visitDays(encoded []byte, start day, p period, visit visitor) {
	for rest := encoded; len(rest) > 0; rest = rest[2+rest[1]:] {
		if d := start + day(rest[0]); p.contains(d) {
			cells.decode(rest[2:])
			visit(d, cells)
		}
	}
}

func readBlocks(tx *operation.Tx, kind string, ids []int64, p period, visit func(id int64, start day, encoded []byte)) error {
	query := "SELECT subject_id, block, days FROM metric_rollups WHERE workspace_id = ? AND kind = ? AND block BETWEEN ? AND ?"
	args := []any{tx.WorkspaceID(), kind, p.from.block(), p.to.block()}
	if len(ids) > 0 {
		condition, arg := tx.SQL().In("subject_id", ids)
		query, args = query+" AND "+condition, append(args, arg)
	}
	var id, block int64
	var encoded sql.RawBytes
	return tx.SQL().Each(query, args, func(rows *sql.Rows) error {
		err := rows.Scan(&id, &block, &encoded)
		if err == nil {
			visit(id, day(block*blockDays), encoded)
		}
		return err
	})
}

// outdated gathers the days whose rollups must be counted again.
type outdated map[Subject]period

func (o outdated) add(s Subject, p period) {
	if known, ok := o[s]; ok {
		p = period{min(p.from, known.from), max(p.to, known.to)}
	}
	o[s] = p
}

// refresh counts the subjects again, and the products of those that are apps.
func (o outdated) refresh(tx *operation.Tx) error {
	if tx.DryRun {
		return nil
	}
	tops := outdated{}
	for s, p := range o {
		if s.IsApp {
			app, err := kinds.App.Find(tx, s.ID, "")
			if err != nil {
				return err
			} else if app.ProductID != nil {
				s = Product(*app.ProductID)
			}
		}
		tops.add(s, p)
	}
	for top, p := range tops {
		wholeBlocks := period{p.from - p.from%blockDays, min(p.to-p.to%blockDays+blockDays-1, allTime.to)}
		if err := recount(tx, top, wholeBlocks); err != nil {
			return err
		}
	}
	return nil
}

// recount rewrites the rollups of a product and its apps, or of an app that has no product.
func recount(tx *operation.Tx, top Subject, p period) error {
	var all []report
	if !top.IsApp {
		apps, err := idsOf(tx, kinds.App, kinds.App.ProductID.Is(top.ID))
		if err != nil {
			return err
		}
		for _, id := range apps {
			reports, err := readReports(tx, App(id), p)
			if err == nil {
				err = writeRollups(tx, App(id), p, reports)
			}
			if err != nil {
				return err
			}
			all = append(all, reports...)
		}
	}
	own, err := readReports(tx, top, p)
	if err != nil {
		return err
	}
	return writeRollups(tx, top, p, append(all, own...))
}

func readReports(tx *operation.Tx, s Subject, p period) (reports []report, err error) {
	// Starting from the sources lets the natural key's index find the dates; CROSS JOIN holds SQLite to that.
	query := fmt.Sprintf("SELECT s.id, s.%s, m.%s, %s FROM %s s CROSS JOIN %s m", kinds.Source.Kind, kinds.Metric.Date, measureColumns,
		kinds.Source.TableName(), kinds.Metric.TableName()) +
		fmt.Sprintf(" WHERE s.workspace_id = ? AND m.%s = s.id AND m.%s = ? AND m.%s BETWEEN ? AND ?", kinds.Metric.SourceID, s.column(), kinds.Metric.Date)
	var r report
	if s.IsApp {
		r.app = s.ID
	}
	var kind string
	scanner := newRowScanner(&r.source, &kind)
	err = tx.SQL().Each(query, []any{tx.WorkspaceID(), s.ID, string(p.from.date()), string(p.to.date())}, func(rows *sql.Rows) (err error) {
		r.day, r.figures, err = scanner.scan(rows)
		r.precedence = precedenceOf[kind]
		reports = append(reports, r)
		return err
	})
	return reports, err
}

func writeRollups(tx *operation.Tx, s Subject, p period, reports []report) error {
	slices.SortFunc(reports, report.compare)
	err := writeBlocks(tx, s.rollupKind(), s.ID, p, reports, func(ofBlock []report) (encoded []byte) {
		for d, ofDay := range runs(ofBlock, func(r report) day { return r.day }) {
			encoded = appendDay(encoded, d, count(ofDay))
		}
		return encoded
	})
	if err != nil || s.IsApp {
		return err
	}
	return writeBlocks(tx, streamsKind, s.ID, p, reports, encodeStreams)
}

func writeBlocks(tx *operation.Tx, kind string, id int64, p period, reports []report, encode func(ofBlock []report) []byte) error {
	_, err := tx.SQL().Exec("DELETE FROM metric_rollups WHERE subject_id = ? AND kind = ? AND block BETWEEN ? AND ?", id, kind, p.from.block(), p.to.block())
	if err != nil {
		return err
	}
	for block, ofBlock := range runs(reports, func(r report) int64 { return r.day.block() }) {
		encoded := encode(ofBlock)
		if len(encoded) == 0 {
			continue
		}
		_, err := tx.SQL().Exec("INSERT INTO metric_rollups (workspace_id, kind, block, subject_id, days) VALUES (?, ?, ?, ?, ?)",
			tx.WorkspaceID(), kind, block, id, encoded)
		if err != nil {
			return err
		}
	}
	return tx.Ctx.Err()
}

// runs yields each stretch of items that have the same key.
func runs[Item any, Key comparable](items []Item, keyOf func(Item) Key) iter.Seq2[Key, []Item] {
	return func(yield func(Key, []Item) bool) {
		for rest := items; len(rest) > 0; {
			key, end := keyOf(rest[0]), 1
			for end < len(rest) && keyOf(rest[end]) == key {
				end++
			}
			if !yield(key, rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

// rowScanner reads queries that end in a row's date and measureColumns.
type rowScanner struct {
	date    record.Date
	values  [measures]any
	targets []any
}

func newRowScanner(leading ...any) *rowScanner {
	s := &rowScanner{targets: leading}
	s.targets = append(s.targets, &s.date)
	for m := range s.values {
		s.targets = append(s.targets, &s.values[m])
	}
	return s
}

func (s *rowScanner) scan(rows *sql.Rows) (_ day, f figures, err error) {
	err = rows.Scan(s.targets...)
	for m := range measures {
		f.set(m, s.values[m])
	}
	return dayOf(s.date), f, err
}
