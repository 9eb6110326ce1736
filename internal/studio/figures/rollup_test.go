package figures_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/wire"
	"github.com/project-apps/project-apps/internal/studio/figures"
	"github.com/project-apps/project-apps/internal/studio/metrics"
)

// plainRevenue counts one day's rows straight from the rules' wording, with no rollups.
func plainRevenue(rows []*model.Metric, kinds map[int64]string) (sum float64, known bool) {
	covered := map[int64]bool{} // by app id, with 0 for the whole product
	for _, wanted := range [][]string{{"app-store", "google-play", "ads"}, {"manual"}, {"analytics"}} {
		for _, source := range slices.Sorted(maps.Keys(kinds)) {
			usable := map[int64]float64{}
			for _, row := range rows {
				app := record.Int(row, "mobile_app_id")
				taken := covered[0] || covered[app] || app == 0 && len(covered) > 0
				if row.SourceID == source && slices.Contains(wanted, kinds[source]) && (len(wanted) > 1 || !taken) {
					usable[app] = row.Revenue.Float()
				}
			}
			if own, has := usable[0]; has {
				usable = map[int64]float64{0: own}
			}
			for app, amount := range usable {
				sum, covered[app] = sum+amount, true
			}
		}
	}
	return sum, len(covered) > 0
}

// stored reads every row, the kind of each source and the product of each app.
func (s studio) stored() (rows []*model.Metric, kinds map[int64]string, productOf map[int64]int64) {
	kinds, productOf = map[int64]string{}, map[int64]int64{}
	s.read(func(tx *operation.Tx) error {
		for _, kind := range []string{"source", "app", "metric"} {
			all, err := tx.Records(kind).Select(operation.Condition{}, operation.NoLimit)
			if err != nil {
				return err
			}
			for _, r := range all {
				switch r := r.(type) {
				case *model.Source:
					kinds[r.ID] = r.Kind
				case *model.App:
					productOf[r.ID] = record.Int(r, "product_id")
				case *model.Metric:
					rows = append(rows, r)
				}
			}
		}
		return nil
	})
	return rows, kinds, productOf
}

// checkRollups compares every product's and app's revenue with the plain count.
func checkRollups(t *rapid.T, s studio, dates []record.Date) {
	rows, kinds, productOf := s.stored()
	for _, grouping := range []string{"product", "app"} {
		groups := map[string][]*model.Metric{}
		for _, row := range slices.DeleteFunc(slices.Clone(rows), func(row *model.Metric) bool { return row.Revenue == nil }) {
			app, product := record.Int(row, "mobile_app_id"), record.Int(row, "product_id")
			if product += productOf[app]; grouping == "product" && product != 0 {
				groups[fmt.Sprint("product", product)] = append(groups[fmt.Sprint("product", product)], row)
			} else if app != 0 {
				groups[fmt.Sprint("app", app)] = append(groups[fmt.Sprint("app", app)], row)
			}
		}
		want, got := map[string][2]float64{}, map[string][2]float64{}
		for name, group := range groups {
			for _, date := range dates {
				if sum, known := plainRevenue(slices.DeleteFunc(slices.Clone(group), func(row *model.Metric) bool { return row.Date != date }), kinds); known {
					want[name] = [2]float64{want[name][0] + sum, want[name][1] + 1}
				}
			}
		}
		summary, _ := s.summary("group_by", grouping, "from", slices.Min(dates)).(*model.MetricsSummary)
		for _, item := range summary.Items {
			if item.Revenue != nil {
				got[fmt.Sprint(item.Record.Kind, item.Record.ID)] = [2]float64{item.Revenue.Current.Float(), float64(item.Revenue.Days)}
			}
		}
		if !maps.Equal(got, want) {
			t.Fatalf("by %s, the rollups give %v and the rows %v", grouping, got, want)
		}
	}
}

// Runs share one database, so each starts from whatever the last one left.
func TestRollupsMatchThePlainCountAfterAnyWrite(t *testing.T) {
	s := newStudio(t)
	dates := []record.Date{today, today.AddDays(-1), today.AddDays(-40)}
	var changes []int64
	rapid.Check(t, func(t *rapid.T) {
		upTo := func(most int) int64 { return int64(rapid.IntRange(1, most).Draw(t, "number")) }
		row := func() *model.Metric {
			m := &model.Metric{SourceID: upTo(len(sourceKinds)), Date: dates[upTo(len(dates))-1], Revenue: new(record.Decimal((upTo(1000) - 100) * 1e6))}
			if subject := upTo(6); subject <= 4 {
				m.MobileAppID = &subject
			} else {
				m.ProductID = new(subject - 4)
			}
			return m
		}
		for range 2 {
			m, result, err := row(), &operation.Result{}, error(nil)
			fields := []any{"source_id", m.SourceID, "date", m.Date, "product_id", record.Get(m, "product_id"), "mobile_app_id", record.Get(m, "mobile_app_id")}
			switch rapid.SampledFrom([]string{"create", "batch", "rekey", "clear", "delete", "move", "kind", "revert", "revert"}).Draw(t, "write") {
			case "create":
				result, err = s.try("create_metric", append(fields, "revenue", *m.Revenue)...)
			case "batch":
				result.ChangeID, err = s.store([]*model.Metric{m, row(), row()})
			case "rekey":
				result, err = s.try("update_metric", append(fields, "metric_id", upTo(40))...)
			case "clear":
				result, err = s.try("update_metric", "metric_id", upTo(40), "revenue", nil)
			case "delete":
				result, err = s.try("delete_metric", "metric_id", upTo(40))
			case "move":
				result, err = s.try("update_app", "mobile_app_id", upTo(4), "product_id", record.Get(m, "product_id"))
			case "kind":
				result, err = s.try("update_source", "source_id", m.SourceID, "kind", rapid.SampledFrom(sourceKinds).Draw(t, "kind"))
			case "revert":
				if back := int(upTo(3)); back <= len(changes) {
					result, err = s.try("revert_changes", "change_ids", []any{changes[len(changes)-back]})
				}
			}
			if err != nil && fault.From(err).Code == fault.InternalError {
				t.Fatal(err)
			} else if err == nil && result.ChangeID != 0 {
				changes = append(changes, result.ChangeID)
			}
			checkRollups(t, s, dates)
		}
	})
}

// BenchmarkPortfolio reads 1,000 products with 1,000,000 rows, as overview and a list of products do.
func BenchmarkPortfolio(b *testing.B) {
	s := newStudio(b)
	var ids []int64
	_, err := s.engine.Write(b.Context(), s.origin, func(tx *operation.Tx) error {
		for i := range int64(1000) {
			product, err := tx.Records("product").Create(wire.Of("name", fmt.Sprint("p", i), "direction_id", int64(1)))
			if err != nil {
				return err
			}
			ids = append(ids, product.RecordMeta().ID)
			var rows []*model.Metric
			for j := range int64(1000) {
				rows = append(rows, &model.Metric{
					ProductID: &product.RecordMeta().ID, SourceID: 1 + j%5, Date: today.AddDays(-int(j / 5)), Installs: new(i + j), ActiveUsers: new(9*i + j),
					Revenue: new(record.Decimal(j * 1e6)), Rating: new(4.5), CrashFree: new(99.5),
				})
			}
			if err := metrics.Store(tx, rows); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		b.Fatal(err)
	}
	for name, read := range map[string]func(*operation.Tx) error{
		"growth":    func(tx *operation.Tx) error { _, err := figures.Growth(tx, nil); return err },
		"falls":     func(tx *operation.Tx) error { _, err := figures.Falls(tx, nil); return err },
		"50 briefs": func(tx *operation.Tx) error { _, err := figures.Briefs(tx, ids[:50]); return err },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s.read(read)
			}
		})
	}
}
