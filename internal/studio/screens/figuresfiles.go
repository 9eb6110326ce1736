package screens

import (
	"bufio"
	"cmp"
	"fmt"
	"mime"
	"slices"
	"strconv"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/sheet"
	"github.com/project-apps/project-apps/internal/studio/figures"
	"github.com/project-apps/project-apps/internal/studio/portfolio"
	"github.com/project-apps/project-apps/internal/surface/console"
)

// The files of the figures screen take its parameters. Like an export, they have the API's names and its spelling of numbers and dates.
const (
	seriesFilePath    = figuresPath + "/series.csv"
	scorecardFilePath = figuresPath + "/scorecard.csv"
)

func fileURL(r *console.Request, path string) string {
	return console.WithQuery(path+"?"+r.HTTP.URL.RawQuery, skipParameter, "", rowParameter, "")
}

func findForFile(r *console.Request, mostLines, mostRows int) (*findings, error) {
	choice, err := readFiguresChoice(r)
	if err != nil {
		return nil, err
	}
	choice.firstRow = 0
	return choice.find(r, mostLines, mostRows)
}

// downloadSeries has a row for each period and a column for each group, also those that the chart shows on later pages.
func downloadSeries(r *console.Request) error {
	f, err := findForFile(r, operation.NoLimit, 0)
	if err != nil {
		return err
	}
	names := record.Map(f.lineNames(r), func(name *console.Link) string { return name.Title })
	if f.group == "" {
		names = []string{f.measure}[:len(f.timeline.Lines)]
	}
	currency := ""
	if portfolio.IsMoney(f.measure) {
		currency = f.summary.Currency
	}
	rows := [][]string{slices.Concat([]string{"from", "to"}, record.Map(names, sheet.Guard), []string{"currency", "incomplete", "gaps"})}
	for i, span := range f.timeline.Spans {
		row, incomplete := []string{string(span.Days.From.Date()), string(span.Days.To.Date())}, span.Partial
		var gaps []string
		for _, line := range f.timeline.Lines {
			point := line.Points[i]
			if row, incomplete = append(row, plainNumber(point.Value)), incomplete || point.Incomplete; point.Gaps != nil {
				gaps = append(gaps, portfolio.Gaps(r.Language, point.Gaps, point.GapsLeftOut))
			}
		}
		rows = append(rows, append(row, currency, strconv.FormatBool(incomplete), sheet.Guard(strings.Join(gaps, "; "))))
	}
	return f.send(r, f.measure, rows)
}

func downloadScorecard(r *console.Request) error {
	f, err := findForFile(r, 0, operation.NoLimit)
	if err != nil {
		return err
	}
	names, header := f.scoreMeasures(), []string{"name", "kind", "slug", "currency"}
	for _, name := range names {
		header = append(header, name, name+"_previous", name+"_change_percent", name+"_from", name+"_to", name+"_gaps")
	}
	rows := [][]string{header}
	for _, item := range f.rows {
		row := []string{sheet.Guard(item.Record.Title), item.Record.Kind, sheet.Guard(item.Record.Slug), f.summary.Currency}
		for _, name := range names {
			trend := record.OrZero(figures.TrendOf(item, name))
			now, _ := periodsOf(f.summary, name)
			row = append(row, plainNumber(trend.Current), plainNumber(trend.Previous), plainNumber(trend.ChangePercent), string(now.From), string(now.To),
				sheet.Guard(portfolio.Gaps(r.Language, trend.Gaps, trend.GapsLeftOut)))
		}
		rows = append(rows, row)
	}
	return f.send(r, "scorecard", rows)
}

func (f *findings) send(r *console.Request, what string, rows [][]string) error {
	_, slug, _ := strings.Cut(f.scope.key(), ".")
	name := fmt.Sprintf("%s-%s-%s-%s.csv", cmp.Or(slug, r.Caller.Workspace.Slug), what, f.now.From, f.now.To)
	header := r.Writer.Header()
	header.Set("Content-Type", "text/csv; charset=utf-8")
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	// The byte order mark tells Excel that the file is UTF-8. A client that has gone cannot be told of an error.
	out := bufio.NewWriter(r.Writer)
	_, _ = out.WriteString("\ufeff")
	for _, row := range rows {
		_, _ = out.WriteString(sheet.Line(row) + "\r\n")
	}
	_ = out.Flush()
	return nil
}
