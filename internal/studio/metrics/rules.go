package metrics

import (
	"fmt"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// Register gives the engine the summary, and the rules that keep rollups in step with every write.
func Register(engine *operation.Engine) {
	ops.HandleMetrics(engine, handlers{})
	engine.AddUndo(batchAction, undoBatch)
	operation.Resource[record.Record](metricKind).AddRules(engine, operation.Rules[record.Record]{
		Check: func(tx *operation.Tx, d operation.Draft[record.Record]) error {
			m, _ := d.New.(*model.Metric)
			return settleSubject(tx, m, d.Args)
		},
		After: func(tx *operation.Tx, d operation.Draft[record.Record]) error {
			m, _ := d.New.(*model.Metric)
			if old, ok := d.Old.(*model.Metric); ok && old.Date == m.Date && old.SourceID == m.SourceID && figuresOf(old) == figuresOf(m) {
				return nil
			}
			return markReceived(tx, m.SourceID)
		},
		Stored: metricStored,
	})
	operation.Resource[record.Record](appKind).AddRules(engine, operation.Rules[record.Record]{Stored: appStored})
	operation.Resource[record.Record](sourceKind).AddRules(engine, operation.Rules[record.Record]{Stored: sourceStored})
}

// settleSubject keeps an app's row free of its product, so that the row goes wherever the app moves.
func settleSubject(tx *operation.Tx, m *model.Metric, args *wire.Object) error {
	if m.MobileAppID == nil || m.ProductID == nil {
		return nil
	}
	app, err := kinds.App.Find(tx, *m.MobileAppID, "")
	if err != nil {
		return err
	}
	if app.ProductID == nil || *app.ProductID != *m.ProductID {
		return fault.Invalid(referencePath(args, "product"),
			fmt.Sprintf("The app %s does not belong to the product %s.", app.Slug, record.Text(m, "product_slug")),
			"A row is about a product or about one app. Give one of them, and leave the other empty.")
	}
	m.ProductID, m.ProductSlug = nil, nil
	return nil
}

func referencePath(args *wire.Object, name string) string {
	if args.Has(name+"_id") && !args.Has(name+"_slug") {
		return args.Path(name + "_id")
	}
	return args.Path(name + "_slug")
}

// markReceived goes round the pipeline: a delivery is no edit, so the source keeps its version and history.
// It is only for figures that are new, since sending old ones again does not make a source fresh.
func markReceived(tx *operation.Tx, sourceID int64) error {
	_, err := tx.SQL().Exec("UPDATE sources SET last_received_at = ? WHERE id = ?", string(record.TimeOf(tx.Now)), sourceID)
	return err
}

func metricStored(tx *operation.Tx, old, now record.Record) error {
	days := outdated{}
	for _, r := range []record.Record{old, now} {
		if m, ok := r.(*model.Metric); ok {
			days.add(subjectOf(m), period{dayOf(m.Date), dayOf(m.Date)})
		}
	}
	return days.refresh(tx)
}

// appStored ignores creation and deletion, since an app has no rows at either.
func appStored(tx *operation.Tx, old, now record.Record) error {
	if old == nil || now == nil || record.Int(old, "product_id") == record.Int(now, "product_id") {
		return nil
	}
	days := outdated{}
	for _, app := range []record.Record{old, now} {
		if id := record.Int(app, "product_id"); id != 0 {
			days.add(Product(id), allTime)
		}
	}
	return days.refresh(tx)
}

func sourceStored(tx *operation.Tx, old, now record.Record) error {
	if old == nil || now == nil || standings[record.Text(old, "kind")] == standings[record.Text(now, "kind")] {
		return nil
	}
	days := outdated{}
	for _, subject := range []func(int64) Subject{Product, App} {
		ids, err := store.Column[int64](tx.SQL(),
			fmt.Sprintf("SELECT DISTINCT %[1]s FROM metrics WHERE source_id = ? AND %[1]s IS NOT NULL", subject(0).column()), now.Base().ID)
		if err != nil {
			return err
		}
		for _, id := range ids {
			days.add(subject(id), allTime)
		}
	}
	return days.refresh(tx)
}
