package transfer

import (
	"slices"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/sheet"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/wire"
	"github.com/project-apps/project-apps/internal/studio/metrics"
)

// packageField lets a row name an app as Android does.
var packageField = &schema.Field{Name: "package_id", Type: schema.String}

type metricImport struct {
	*fieldTable
	shape  *schema.Shape
	batch  *metrics.Batch
	play   bool
	source int64
	apps   map[string]int64
}

func importMetrics(tx *operation.Tx, r *schema.Resource, text string, options Options) (*model.ImportCounts, error) {
	names := vocabularyOf(tx.Engine.Schema, r)
	names.add(packageField, packageField.Name, playPackageColumn)
	t, err := sheet.Read(text, options.Options, names.knows)
	if err != nil {
		return nil, err
	}
	run := &metricImport{shape: tx.Engine.Schema.OperationOn(r, schema.Create).Input, apps: map[string]int64{}}
	if run.play, err = learnPlayReport(t, names); err != nil {
		return nil, err
	}
	if run.fieldTable, err = newFieldTable(tx, t, names, options); err != nil {
		return nil, err
	}
	if run.play && !slices.ContainsFunc(metrics.Measures[:], func(name string) bool { return run.indexOf(name) >= 0 }) {
		return run.skipCrashReport()
	}
	if err := run.checkHeader(); err != nil {
		return nil, err
	}
	run.batch, err = metrics.NewBatch(tx, func(row int, field string, problem *fault.Error) error {
		return run.refuse(row, problem.At("$."+field))
	})
	if err == nil {
		err = run.each(run.add)
	}
	if err = run.result(err); err != nil {
		return nil, err
	}
	counts, err := run.batch.Finish()
	if err = run.result(err); err != nil {
		return nil, err
	}
	return run.report(counts), nil
}

func (run *metricImport) checkHeader() error {
	if err := run.chooseSource(); err != nil {
		return err
	}
	if run.source == 0 {
		option := "source_slug"
		if run.options.Flags {
			option = "--source"
		}
		run.require("Add the column, or name the source of the whole file with "+option+".", "source_slug", "source_id")
	}
	run.require("Add the column.", "date")
	run.require("Add a column that names each row's product or app.", "product_slug", "product_id", "mobile_app_slug", "mobile_app_id", packageField.Name)
	run.require("Add a column for at least one measure.", metrics.Measures[:]...)
	return run.problems.Err()
}

// chooseSource takes the one that was named or, for a report from Google Play, the only one of that kind.
func (run *metricImport) chooseSource() error {
	if run.options.SourceID != 0 || run.options.SourceSlug != "" {
		source, err := run.tx.Records("source").Find(run.options.SourceID, run.options.SourceSlug)
		if err == nil {
			run.source = source.Base().ID
		}
		return err
	}
	if !run.play {
		return nil
	}
	ids, err := store.Column[int64](run.tx.SQL(), "SELECT id FROM sources WHERE workspace_id = ? AND kind = 'google-play'", run.tx.WorkspaceID())
	if len(ids) == 1 {
		run.source = ids[0]
	}
	return err
}

// add takes an empty cell for a figure that the file does not give, so it erases nothing.
func (run *metricImport) add(row int, values wire.Members) error {
	packageID, values := take(slices.DeleteFunc(values, isEmpty), packageField.Name)
	if name, given := packageID.(string); given {
		app, err := run.appOf(name)
		if err != nil {
			return err
		}
		values = append(values, wire.Member{Name: "mobile_app_id", Value: app})
	}
	if run.play {
		values = slices.DeleteFunc(values, isUnrated)
	}
	if run.source != 0 && !slices.ContainsFunc(values, func(m wire.Member) bool { return m.Name == "source_id" || m.Name == "source_slug" }) {
		values = append(values, wire.Member{Name: "source_id", Value: run.source})
	}
	args, err := wire.CheckShape(run.shape, values, wire.Dialect{})
	if err != nil {
		return err
	}
	return run.batch.Add(args, row)
}

func (run *metricImport) appOf(packageID string) (int64, error) {
	if id, known := run.apps[packageID]; known {
		return id, nil
	}
	query := "SELECT id FROM apps WHERE workspace_id = ? AND package_id = ?"
	ids, err := store.Column[int64](run.tx.SQL(), query+" AND platform = 'Android'", run.tx.WorkspaceID(), packageID)
	if err == nil && len(ids) == 0 {
		ids, err = store.Column[int64](run.tx.SQL(), query, run.tx.WorkspaceID(), packageID)
	}
	switch path := "$." + packageField.Name; {
	case err != nil:
		return 0, err
	case len(ids) == 0:
		return 0, fault.New(fault.NotFound, "No app has the package_id "+fault.Quote(packageID)+".", "Set package_id on the app, or create the app first.").At(path)
	case len(ids) > 1:
		return 0, fault.Invalid(path, "Several apps have the package_id "+fault.Quote(packageID)+".", "Leave it on one Android app.")
	}
	run.apps[packageID] = ids[0]
	return ids[0], nil
}
