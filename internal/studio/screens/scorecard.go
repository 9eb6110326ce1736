package screens

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/figures"
	"github.com/project-apps/project-apps/internal/studio/measure"
	"github.com/project-apps/project-apps/internal/studio/portfolio"
	"github.com/project-apps/project-apps/internal/surface/console"
)

// byName is the one order of a scorecard that a summary does not have.
const byName = "name"

const scorecardAnchor = "#scorecard"

// scorecard has every measure of every product in a scope, or of every app in a product.
type scorecard struct {
	Count, FileURL string
	Columns        []scoreColumn
	Rows           []scoreRow
	// Total is nil where it would repeat the only row.
	Total  *scoreRow
	Paging console.Paging
}

type scoreColumn struct {
	Label, Note string
	// SortURL sorts by the column, and Sorted says how it is sorted now, as aria-sort does.
	SortURL, Sorted string
}

type scoreRow struct {
	Link  *console.Link
	Cells []scoreCell
}

type scoreCell struct {
	Digits, Missing string
	Change          console.Value
}

// rowKind is what the scorecard has a row for.
func (c figuresChoice) rowKind() operation.Kind {
	switch c.scope.Record.(type) {
	case *model.Product, *model.App:
		return kinds.App
	}
	return kinds.Product
}

func (c figuresChoice) order() string { return cmp.Or(c.sort, "-"+c.measure) }

func (c figuresChoice) isByName() bool { return strings.TrimPrefix(c.sort, "-") == byName }

func (c figuresChoice) summarySort() string {
	if c.isByName() {
		return ""
	}
	return c.order()
}

// scoreEntry is a row of the scorecard before its figures are counted.
type scoreEntry struct {
	link       model.RecordLink
	subject    measure.Subject
	hasFigures bool
}

// readScores puts the league's subjects first, and after them those without figures. It counts only the rows that are shown.
func (f *findings) readScores(r *console.Request, tx *operation.Tx, league figures.League, most int) {
	ranked, places := league.Subjects(), map[measure.Subject]int{}
	for place, subject := range ranked {
		places[subject] = place
	}
	f.entries = make([]scoreEntry, len(ranked))
	for _, member := range f.scope.members(f.offered) {
		link := model.RecordLink(tx.Engine.LinkTo(member))
		subject := measure.Subject{IsApp: link.Kind == kinds.App.String(), ID: link.ID}
		if place, isRanked := places[subject]; isRanked {
			f.entries[place] = scoreEntry{link, subject, true}
		} else {
			link.Title = r.Links.To(member).Title
			f.entries = append(f.entries, scoreEntry{link: link})
		}
	}
	if f.isByName() {
		slices.SortStableFunc(f.entries, func(a, b scoreEntry) int {
			return cmp.Compare(strings.ToLower(a.link.Title), strings.ToLower(b.link.Title))
		})
		if f.sort != byName {
			slices.Reverse(f.entries)
		}
	}
	if f.firstRow >= len(f.entries) {
		f.firstRow = 0
	}
	rest := f.entries[f.firstRow:]
	f.rows = record.Map(rest[:min(most, len(rest))], func(entry scoreEntry) *model.MetricsRow {
		row := &model.MetricsRow{}
		if entry.hasFigures {
			row = league.Row(entry.subject)
		}
		row.Record = &entry.link
		return row
	})
}

// scoreMeasures has the chosen measure first.
func (f *findings) scoreMeasures() []string {
	others := slices.DeleteFunc(withProfitPlaced(measuresIn(f.summary)), func(name string) bool { return name == f.measure })
	return append([]string{f.measure}, others...)
}

func (f *findings) scorecard(r *console.Request) *scorecard {
	rows, names, resource := f.rows, f.scoreMeasures(), r.Resource(f.rowKind())
	if len(rows) == 0 {
		return nil
	}
	card := &scorecard{FileURL: fileURL(r, scorecardFilePath), Count: countsOf(r, f.entries), Paging: f.scorePaging(r)}
	card.Columns = []scoreColumn{f.column(r, resource.Noun().Title(r.Language), "", byName)}
	for i, name := range names {
		notes := []string{strings.TrimSpace(unitOf(r, name).sign())}
		if now, _ := periodsOf(f.summary, name); *now != *f.now {
			notes = append(notes, shortPeriod(r.Language, now))
		}
		note := strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), ", ")
		if card.Columns = append(card.Columns, f.column(r, r.Schema.Console.Label(name), note, "-"+name)); i == 0 {
			card.Columns = append(card.Columns, f.column(r, r.T("Change##figure"), note, "-"+name+figures.ChangeSuffix))
		}
	}
	card.Rows = record.Map(rows, func(row *model.MetricsRow) scoreRow {
		return scoreRow{drillLink(r, row.Record.Title, scopeKey(row.Record.Kind, row.Record.Slug)), cellsOf(r, row, names)}
	})
	if total := cellsOf(r, f.summary.Total, names); len(f.entries) > 1 || !reflect.DeepEqual(total, card.Rows[0].Cells) {
		card.Total = &scoreRow{&console.Link{Title: r.T("All together")}, total}
	}
	return card
}

func (f *findings) scorePaging(r *console.Request) (p console.Paging) {
	if f.firstRow > 0 {
		p.First = r.Here(rowParameter, "") + scorecardAnchor
	}
	if next := f.firstRow + len(f.rows); next < len(f.entries) {
		p.Next = r.Here(rowParameter, strconv.Itoa(next)) + scorecardAnchor
	}
	return p
}

// countsOf says how many rows there are of each kind.
func countsOf(r *console.Request, entries []scoreEntry) string {
	counts := map[string]int64{}
	for _, entry := range entries {
		counts[entry.link.Kind]++
	}
	var said []string
	for _, kind := range []string{kinds.Product.String(), kinds.App.String()} {
		if counts[kind] > 0 {
			said = append(said, r.Schema.Noun(kind).Counted(counts[kind]).In(r.Language))
		}
	}
	return strings.Join(said, ", ")
}

// column sorts in its first order, and the other way round when it is asked again.
func (f *findings) column(r *console.Request, label, note, first string) scoreColumn {
	c, key, next := scoreColumn{Label: label, Note: note}, strings.TrimPrefix(first, "-"), first
	switch f.order() {
	case key:
		c.Sorted, next = "ascending", "-"+key
	case "-" + key:
		c.Sorted, next = "descending", key
	}
	c.SortURL = r.Here(sortParameter, next, rowParameter, "") + scorecardAnchor
	return c
}

// cellsOf follows the first measure with its change in amount. Like the percentage, that is withheld where a gap would make it false.
func cellsOf(r *console.Request, row *model.MetricsRow, names []string) (cells []scoreCell) {
	for i, name := range names {
		u, trend := unitOf(r, name), record.OrZero(figures.TrendOf(row, name))
		cell := scoreCell{
			Change: growthOf(r.Language, name, trend.ChangePercent), Missing: lang.Capital(portfolio.Gaps(r.Language, trend.Gaps, trend.GapsLeftOut)),
		}
		if trend.Current != nil {
			cell.Digits = u.digits(*trend.Current)
		}
		if cells = append(cells, cell); i > 0 {
			continue
		}
		var change scoreCell
		if trend.Current != nil && trend.Previous != nil && (trend.ChangePercent != nil || trend.Gaps == nil) {
			const million = 1e6
			amount := math.Round((*trend.Current-*trend.Previous)*million) / million
			if change.Digits = u.digits(cmp.Or(amount, 0)); amount > 0 {
				change.Digits = "+" + change.Digits
			}
		}
		cells = append(cells, change)
	}
	return cells
}
