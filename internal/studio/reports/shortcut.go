package reports

import (
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/builtin/transfer"
	"github.com/project-apps/project-apps/internal/engine/fieldtype"
	"github.com/project-apps/project-apps/internal/engine/sheet"
	"github.com/project-apps/project-apps/internal/studio/measure"
	"github.com/project-apps/project-apps/internal/studio/metrics"
)

// mostRemembered bounds the memory that a shortcut's headings take, and its days.
const mostRemembered = 50_000

// shortcut takes the rows of a plain sheet whose links, currency and date have all been accepted in earlier rows, so that only
// their numbers are left to read. It refuses nothing: any other row goes the long way, which teaches the shortcut or names the problem.
type shortcut struct {
	table *sheet.Table
	batch *metrics.Batch

	figures []figureColumn
	date    int
	// others are the rest of the columns that are stored.
	others []int

	headings map[string]*metrics.Heading
	days     map[string]measure.Day
	// key is the present row's among the headings. It is empty if a figure is more than a number.
	key []byte
}

type figureColumn struct {
	transfer.BoundColumn
	measure measure.Measure
	kind    *fieldtype.Type
}

func newShortcut(f *transfer.File, batch *metrics.Batch) *shortcut {
	s := &shortcut{table: f.Table(), batch: batch, headings: map[string]*metrics.Heading{}, days: map[string]measure.Day{}}
	for _, c := range f.BoundColumns() {
		if m, isMeasure := measure.Find(c.Field.Name); isMeasure {
			s.figures = append(s.figures, figureColumn{c, m, fieldtype.Of(c.Field.Type)})
		} else if c.Field.Name == kinds.Metric.Date.String() {
			s.date = c.Index
		} else {
			s.others = append(s.others, c.Index)
		}
	}
	return s
}

// take reports whether it has added the row to the batch.
func (s *shortcut) take(row sheet.Row) bool {
	s.makeKey(row)
	heading := s.headings[string(s.key)]
	day, isKnown := s.days[row.Cell(s.date)]
	if heading == nil || !isKnown {
		return false
	}
	var given metrics.RowFigures
	for _, c := range s.figures {
		cell := row.Cell(c.Index)
		if cell == "" {
			continue
		}
		number, err := s.table.Number(cell, c.Quantity)
		if err != nil {
			return false
		}
		value, problem := c.kind.Read(c.Field, number)
		if problem != nil {
			return false
		}
		given.Set(c.measure, value)
	}
	s.batch.AddUnder(heading, day, row.Number, given)
	return true
}

// makeKey notes which amounts the row has too, since the currency of each is settled only in a row that has it.
func (s *shortcut) makeKey(row sheet.Row) {
	s.key = append(s.key[:0], 0)
	for _, c := range s.figures {
		if cell := row.Cell(c.Index); !isBareNumber(cell) {
			s.key = s.key[:0]
			return
		} else if cell != "" && c.measure.IsMoney() {
			s.key = append(s.key, byte(c.measure)+1)
		}
	}
	for _, at := range s.others {
		s.key = append(append(s.key, endOfCell), row.Cell(at)...)
	}
}

// endOfCell is in no text, since UTF-8 never uses it.
const endOfCell = 0xff

// isBareNumber holds for an empty cell too.
func isBareNumber(cell string) bool {
	hasDigit := false
	for _, c := range []byte(cell) {
		if '0' <= c && c <= '9' {
			hasDigit = true
		} else if c != '.' && c != ',' && c != '-' {
			return false
		}
	}
	return hasDigit || cell == ""
}

// learn follows the long way of the row that take has last left.
func (s *shortcut) learn(row sheet.Row, heading *metrics.Heading, day measure.Day) {
	if len(s.key) > 0 && len(s.headings) < mostRemembered {
		s.headings[string(s.key)] = heading
	}
	if len(s.days) < mostRemembered {
		s.days[strings.Clone(row.Cell(s.date))] = day // a cell holds on to its part of the file
	}
}
