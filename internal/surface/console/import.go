package console

import (
	"fmt"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

const importPath = "/import"

func (v *visit) importOperation() *schema.Operation { return v.schema.Operation("import_metrics") }

// importing is the link to the import form, with a stored file chosen if one is named.
func (v *visit) importing(fileID string) []action {
	if !v.mayRun(v.importOperation()) {
		return nil
	}
	return []action{{Label: "Import metrics", Icon: "metric", URL: withQuery(importPath, "file_id", fileID)}}
}

func (v *visit) showImport() error {
	return v.importPage("Paste CSV, or choose an uploaded file. Its columns are date, product_slug or mobile_app_slug, and the measures.")
}

func (v *visit) importPage(about string) (err error) {
	op, all := v.importOperation(), listLink(v.schema.Resource("metric"))
	if err := v.caller.Permit(op); err != nil {
		return err
	}
	page := editPage{Action: importPath, Submit: "Import", Cancel: all.URL}
	if page.Controls, err = v.controls(op, nil, v.entered(op)); err != nil {
		return err
	}
	return v.render("edit", heading{Title: "Import metrics", Trail: []*link{all}, About: about}, page)
}

func (v *visit) runImport() error {
	op := v.importOperation()
	sent, err := v.argumentsOf(op, v.entered(op), nil)
	if err != nil {
		return err
	}
	result, err := v.run(op, sent)
	if err != nil {
		v.refused(err)
		return v.showImport()
	}
	// History does not keep the note, so the page after a redirect could not show it.
	if counts, ok := result.Value.(*model.ImportCounts); ok && counts.Note != "" {
		return v.importPage(fmt.Sprintf("Rows created: %d, updated: %d, unchanged: %d. %s", counts.Created, counts.Updated, counts.Unchanged, counts.Note))
	}
	return v.finish("/metrics", result.ChangeID)
}
