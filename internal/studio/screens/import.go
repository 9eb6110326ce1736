package screens

import (
	"fmt"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/measure"
	"github.com/project-apps/project-apps/internal/surface/console"
)

const importPath = "/import"

// importAction is the link to the import form, with a stored file chosen if one is named.
func importAction(r *console.Request, fileID string) []console.Action {
	if !r.Ops.MayRun(ops.ImportMetrics) {
		return nil
	}
	return []console.Action{{Label: "Import metrics", Icon: kinds.Metric.String(), URL: console.WithQuery(importPath, idArgument(r, kinds.File), fileID)}}
}

func showImport(r *console.Request) error {
	return renderImport(r, "Paste CSV, or choose an uploaded file. Its columns are date, product_slug or mobile_app_slug, the measures, and currency for money.")
}

func renderImport(r *console.Request, about string) error {
	all := console.ListLink(r.Resource(kinds.Metric))
	top := console.Heading{Title: "Import metrics", Trail: []*console.Link{all}, About: about}
	return console.FormOf(r, ops.ImportMetrics).Show(top, console.FormPage{Action: importPath, Submit: "Import", Cancel: all.URL})
}

func runImport(r *console.Request) error {
	result, err := console.FormOf(r, ops.ImportMetrics).Send()
	if err != nil {
		r.Refuse(err)
		return showImport(r)
	}
	// History does not keep the note, which may be too long for an address.
	if counts, ok := result.Value.(*model.ImportCounts); ok && counts.Note+counts.NotCounted != "" {
		rows := fmt.Sprintf("Rows created: %d, updated: %d, unchanged: %d.", counts.Created, counts.Updated, counts.Unchanged)
		return renderImport(r, strings.Join([]string{rows, counts.NotCounted, counts.Note, r.NoteOf(result)}, " "))
	}
	return r.Finish(console.ListPath(r.Resource(kinds.Metric)), result)
}

// addCurrency puts a row's currency beside each of its amounts.
func addCurrency(shown *console.Value, row *model.Metric, field string, _ record.Date) {
	if m, isMeasure := measure.Find(field); isMeasure && m.IsMoney() && shown.Text != "" {
		shown.Text += " " + record.OrZero(row.Currency)
	}
}
